//! Queries to a Prometheus: at the operator's URL, or behind a Service through the API server.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Duration,
};

use http::{Request, StatusCode};
use reqwest::Url;
use rollcall_model::{problem::Problem, usage::Span};
use serde_json::Value;

use crate::{
    api::segment,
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
    /// For people.
    pub(super) name: String,
    way: Way,
}

#[derive(Clone)]
enum Way {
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
            way: Way::Direct { client, base, token: token.map(Into::into) },
        })
    }

    pub(super) fn behind(client: kube::Client, namespace: &str, service: &str, port: i32) -> Self {
        let base =
            format!("/api/v1/namespaces/{}/services/{}:{port}/proxy", segment(namespace), segment(service));
        Self { name: format!("{namespace}/{service}"), way: Way::Proxied { client, base } }
    }

    /// The present values, by their `label`.
    pub(super) async fn instant(&self, query: &str, label: &str) -> Result<HashMap<String, f64>, Problem> {
        let read = |series: &Value| {
            Some((series["metric"][label].as_str().unwrap_or_default().into(), sample(&series["value"])?.1))
        };
        Ok(self.ask(&format!("query?query={}", segment(query))).await?.iter().filter_map(read).collect())
    }

    /// The values of the first series, with `None` at each time that has none.
    pub(super) async fn range(&self, query: &str, span: Span) -> Result<Vec<Option<f32>>, Problem> {
        let Span { start, end, step } = span;
        let all = self
            .ask(&format!("query_range?start={start}&end={end}&step={step}&query={}", segment(query)))
            .await?;
        let samples = all.first().and_then(|series| series["values"].as_array()).into_iter().flatten();
        let known: HashMap<_, _> = samples.filter_map(sample).collect();
        Ok(span.times().iter().map(|time| known.get(time).map(|value| *value as f32)).collect())
    }

    async fn ask(&self, call: &str) -> Result<Vec<Value>, Problem> {
        let blame = |detail| Problem::Prometheus { source: self.name.clone(), detail };
        let late = |_| blame(format!("no answer within {} s", DEADLINE.as_secs()));
        let (status, body) =
            tokio::time::timeout(DEADLINE, self.get(call)).await.map_err(late)?.map_err(blame)?;
        let mut body = body.unwrap_or_default();
        match body.pointer_mut("/data/result").map(Value::take) {
            Some(Value::Array(series)) if status.is_success() => Ok(series),
            _ if status.is_success() => Err(blame("not a Prometheus answer of at most 16 MiB".into())),
            // The first is Prometheus's own wording, and the second the API server's.
            _ => Err(blame(
                body["error"].as_str().or(body["message"].as_str()).map_or(status.to_string(), Into::into),
            )),
        }
    }

    async fn get(&self, call: &str) -> Result<(StatusCode, Option<Value>), String> {
        match &self.way {
            Way::Direct { client, base, token } => {
                let mut request = client.get(format!("{base}/api/v1/{call}"));
                if let Some(file) = token {
                    let token = web::read(file).map_err(|error| error.to_string())?;
                    request = request.bearer_auth(String::from_utf8_lossy(&token).trim());
                }
                let response = request.send().await.map_err(|error| root_cause(&error))?;
                Ok((response.status(), web::json(reqwest::Body::from(response), MAX_ANSWER_BYTES).await))
            }
            Way::Proxied { client, base } => {
                let request = Request::get(format!("{base}/api/v1/{call}")).body(kube::client::Body::empty());
                let response = client
                    .send(request.map_err(|error| error.to_string())?)
                    .await
                    .map_err(|error| root_cause(&error))?;
                Ok((response.status(), web::json(response.into_body(), MAX_ANSWER_BYTES).await))
            }
        }
    }
}

/// A time and a value, which comes as text and may be NaN.
fn sample(pair: &Value) -> Option<(i64, f64)> {
    let value = pair[1].as_str()?.parse().ok().filter(|value: &f64| value.is_finite())?;
    Some((pair[0].as_f64()? as i64, value))
}
