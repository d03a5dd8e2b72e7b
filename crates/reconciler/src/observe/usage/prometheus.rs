//! Queries to a Prometheus: at the operator's URL, or behind a Service through the API server.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Duration,
};

use http::{Request, StatusCode};
use reqwest::Url;
use rollcall_model::{api::Problem, view::usage::Span};
use serde_json::Value;

use crate::client::{
    paths::escape,
    web::{self, WebError, root_cause},
};

const DEADLINE: Duration = Duration::from_secs(30);
const MAX_ANSWER_BYTES: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PrometheusError {
    #[error("--prometheus-url: expected an http or https URL without credentials or a query")]
    Address,
    #[error(transparent)]
    Web(#[from] WebError),
}

#[derive(Clone)]
pub struct Prometheus {
    /// The pages show this name as the source of the figures.
    pub(super) name: String,
    transport: Transport,
}

#[derive(Clone)]
enum Transport {
    Direct { client: reqwest::Client, base: String, token: Option<PathBuf> },
    Proxied { client: kube::Client, base: String },
}

impl Prometheus {
    /// The token's file is read for each query, so it can be rotated. `authority` holds further certificates to trust.
    pub fn at(url: &str, token: Option<&Path>, authority: Option<&Path>) -> Result<Self, PrometheusError> {
        let is_usable = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && !url.authority().contains('@')
                && url.query().or(url.fragment()).is_none()
        };
        let url = Url::parse(url).ok().filter(is_usable).ok_or(PrometheusError::Address)?;
        token.map(web::read).transpose()?;
        let (client, base) = (web::client(authority)?, url.as_str().trim_end_matches('/').into());
        Ok(Self {
            name: url.authority().into(),
            transport: Transport::Direct { client, base, token: token.map(Into::into) },
        })
    }

    pub(super) fn behind_service(client: kube::Client, namespace: &str, service: &str, port: i32) -> Self {
        let base =
            format!("/api/v1/namespaces/{}/services/{}:{port}/proxy", escape(namespace), escape(service));
        Self { name: format!("{namespace}/{service}"), transport: Transport::Proxied { client, base } }
    }

    /// Returns the present values, by their `label`.
    pub(super) async fn instant(&self, query: &str, label: &str) -> Result<HashMap<String, f64>, Problem> {
        let read = |series: &Value| {
            Some((series["metric"][label].as_str().unwrap_or_default().into(), sample(&series["value"])?.1))
        };
        Ok(self
            .query_series(&format!("query?query={}", escape(query)))
            .await?
            .iter()
            .filter_map(read)
            .collect())
    }

    /// Returns the value of the first series at this time.
    pub(super) async fn value_at(&self, query: &str, time: i64) -> Result<Option<f64>, Problem> {
        let all = self.query_series(&format!("query?time={time}&query={}", escape(query))).await?;
        Ok(all.first().and_then(|series| sample(&series["value"])).map(|(_, value)| value))
    }

    /// Returns the values of the first series, with `None` at each time that has none.
    pub(super) async fn range(&self, query: &str, span: Span) -> Result<Vec<Option<f32>>, Problem> {
        let Span { start, end, step } = span;
        let all = self
            .query_series(&format!("query_range?start={start}&end={end}&step={step}&query={}", escape(query)))
            .await?;
        let samples = all.first().and_then(|series| series["values"].as_array()).into_iter().flatten();
        let known: HashMap<_, _> = samples.filter_map(sample).collect();
        Ok(span.times().iter().map(|time| known.get(time).map(|value| *value as f32)).collect())
    }

    async fn query_series(&self, path_and_query: &str) -> Result<Vec<Value>, Problem> {
        let problem = |detail| Problem::Prometheus { source: self.name.clone(), detail };
        let timed_out = |_| problem(format!("no answer within {} s", DEADLINE.as_secs()));
        let (status, body) = tokio::time::timeout(DEADLINE, self.get(path_and_query))
            .await
            .map_err(timed_out)?
            .map_err(problem)?;
        let mut body = body.unwrap_or_default();
        match body.pointer_mut("/data/result").map(Value::take) {
            Some(Value::Array(series)) if status.is_success() => Ok(series),
            _ if status.is_success() => Err(problem("not a Prometheus answer of at most 16 MiB".into())),
            // Prometheus explains a failure in `error`, and the API server's proxy in `message`.
            _ => Err(problem(
                body["error"].as_str().or(body["message"].as_str()).map_or(status.to_string(), Into::into),
            )),
        }
    }

    async fn get(&self, path_and_query: &str) -> Result<(StatusCode, Option<Value>), String> {
        match &self.transport {
            Transport::Direct { client, base, token } => {
                let mut request = client.get(format!("{base}/api/v1/{path_and_query}"));
                if let Some(file) = token {
                    let token = web::read(file).map_err(|error| error.to_string())?;
                    request = request.bearer_auth(String::from_utf8_lossy(&token).trim());
                }
                let response = request.send().await.map_err(|error| root_cause(&error))?;
                Ok((response.status(), web::json(reqwest::Body::from(response), MAX_ANSWER_BYTES).await))
            }
            Transport::Proxied { client, base } => {
                let request =
                    Request::get(format!("{base}/api/v1/{path_and_query}")).body(kube::client::Body::empty());
                let response = client
                    .send(request.map_err(|error| error.to_string())?)
                    .await
                    .map_err(|error| root_cause(&error))?;
                Ok((response.status(), web::json(response.into_body(), MAX_ANSWER_BYTES).await))
            }
        }
    }
}

/// Reads a time and a value. The value comes as text, and may be NaN.
fn sample(pair: &Value) -> Option<(i64, f64)> {
    let value = pair[1].as_str()?.parse().ok().filter(|value: &f64| value.is_finite())?;
    Some((pair[0].as_f64()? as i64, value))
}
