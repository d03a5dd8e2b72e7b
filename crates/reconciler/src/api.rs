//! Untyped requests to the API server, each with a deadline, made as one caller.

use std::{collections::HashMap, sync::Arc, time::Duration};

use http::{Method, Request, header};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResource;
use kube::{Client, core::Status};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rollcall_model::{document::ObjectId, problem::Problem};
use serde_json::Value;

/// An admission webhook may take 30 seconds.
pub const DEADLINE: Duration = Duration::from_secs(35);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

#[derive(Debug)]
pub enum Failure {
    /// The API server's own verdict.
    Status(Box<Status>),
    Other(Problem),
}

impl Failure {
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Status(status) => Some(status.code),
            Self::Other(_) => None,
        }
    }

    /// Whether a write that ended like this may have been stored all the same.
    pub fn is_inconclusive(&self) -> bool {
        matches!(self, Self::Other(Problem::Unreachable { .. } | Problem::TimedOut { .. }))
            || matches!(self.code(), Some(502 | 504))
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        if let kube::Error::Api(status) = error {
            return Self::Status(status);
        }
        Self::Other(Problem::Unreachable { detail: crate::web::root_cause(&error) })
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Other(problem) => problem,
            Failure::Status(status) => match status.code {
                401 => Self::Unauthorized,
                403 => Self::Forbidden { detail: status.message },
                _ => Self::Refused { detail: status.message },
            },
        }
    }
}

pub async fn within<T>(
    deadline: Duration,
    request: impl Future<Output = kube::Result<T>>,
) -> Result<T, Failure> {
    let late = |_| Failure::Other(Problem::TimedOut { seconds: deadline.as_secs() });
    Ok(tokio::time::timeout(deadline, request).await.map_err(late)??)
}

pub fn segment(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// The collection of a kind in `apps/v1`, which needs no discovery.
pub fn apps(kind: &str, namespace: &str) -> String {
    format!("/apis/apps/v1/namespaces/{}/{}s", segment(namespace), kind.to_lowercase())
}

/// Where the objects of one kind are served.
#[derive(Clone)]
pub struct Resource {
    pub plural: String,
    pub namespaced: bool,
}

impl Resource {
    pub fn collection(&self, id: &ObjectId) -> String {
        let scope = id.namespace.as_deref().map(|namespace| format!("/namespaces/{}", segment(namespace)));
        format!("{}{}/{}", root(id), scope.unwrap_or_default(), segment(&self.plural))
    }

    pub fn object(&self, id: &ObjectId) -> String {
        format!("{}/{}", self.collection(id), segment(&id.name))
    }
}

pub fn root(id: &ObjectId) -> String {
    match id.api_version.split_once('/') {
        Some((group, version)) => format!("/apis/{}/{}", segment(group), segment(version)),
        None => format!("/api/{}", segment(&id.api_version)),
    }
}

pub struct Answer {
    pub body: Value,
    pub warnings: Vec<String>,
}

/// Lives for one operation, so that what it has discovered is never old.
#[derive(Clone)]
pub struct Api {
    client: Client,
    /// For the audit log.
    cluster: Arc<str>,
    user: Arc<str>,
    discovered: HashMap<String, Vec<APIResource>>,
}

impl Api {
    pub fn new(client: Client, cluster: &str, user: &str) -> Self {
        Self { client, cluster: cluster.into(), user: user.into(), discovered: HashMap::new() }
    }

    /// The one line that a write leaves. `result` is a word, since a refusal's message can quote a secret value.
    pub fn audit(&self, action: &str, object: &str, result: &str) {
        tracing::info!(target: "audit", user = &*self.user, cluster = &*self.cluster, action, object, result, "audit");
    }

    /// With its audit line, unless it is refused in a way that is tried again.
    pub async fn write(&self, method: Method, path: &str, body: &Value) -> Result<Answer, Failure> {
        let answer = self.send(method.clone(), path, Some(body)).await;
        let result = match &answer {
            Ok(_) => "done",
            Err(failure) if matches!(failure.code(), Some(409 | 429)) => return answer,
            Err(failure) if failure.is_inconclusive() => "unknown",
            Err(_) => "failed",
        };
        self.audit(method.as_str(), path.split('?').next().unwrap_or(path), result);
        answer
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    pub async fn resource(&mut self, id: &ObjectId) -> Result<Resource, Failure> {
        if !self.discovered.contains_key(&id.api_version) {
            let mut list = self.fetch(&root(id)).await?.unwrap_or_default();
            let served =
                list.get_mut("resources").and_then(|served| serde_json::from_value(served.take()).ok());
            self.discovered.insert(id.api_version.clone(), served.unwrap_or_default());
        }
        let mut served = self.discovered.get(&id.api_version).into_iter().flatten();
        let found = served.find(|resource| resource.kind == id.kind && !resource.name.contains('/'));
        let unknown = || {
            Failure::Other(Problem::UnknownKind { version: id.api_version.clone(), kind: id.kind.clone() })
        };
        found
            .map(|found| Resource { plural: found.name.clone(), namespaced: found.namespaced })
            .ok_or_else(unknown)
    }

    pub fn forget_discovery(&mut self) {
        self.discovered.clear();
    }

    pub async fn get(&self, resource: &Resource, id: &ObjectId) -> Result<Option<Value>, Failure> {
        self.fetch(&resource.object(id)).await
    }

    pub async fn fetch(&self, path: &str) -> Result<Option<Value>, Failure> {
        match self.send(Method::GET, path, None).await {
            Err(failure) if failure.code() == Some(404) => Ok(None),
            answer => Ok(Some(answer?.body)),
        }
    }

    /// For a controller's write with a precondition. If the object has gone or changed, the cache will say so.
    pub async fn send_unless_stale(&self, method: Method, path: &str, body: &Value) -> Result<(), Problem> {
        match self.write(method, path, body).await {
            Err(failure) if !matches!(failure.code(), Some(404 | 409)) => Err(failure.into()),
            _ => Ok(()),
        }
    }

    pub async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Answer, Failure> {
        let request =
            Request::builder().method(method).uri(path).header(header::CONTENT_TYPE, "application/json");
        let request = request.body(body.map(Value::to_string).unwrap_or_default().into_bytes().into());
        within(DEADLINE, async {
            let (head, body) = self.client.send(request.map_err(kube::Error::HttpError)?).await?.into_parts();
            let bytes = body.collect_bytes().await?;
            if !head.status.is_success() {
                // A proxy's error page is no Status.
                let status = serde_json::from_slice::<Status>(&bytes).ok().filter(|status| status.code != 0);
                let bare = || Status::failure(&head.status.to_string(), "").with_code(head.status.as_u16());
                return Err(kube::Error::Api(status.unwrap_or_else(bare).boxed()));
            }
            let warnings = head.headers.get_all(header::WARNING).iter().filter_map(warning_text).collect();
            Ok(Answer { body: serde_json::from_slice(&bytes).map_err(kube::Error::SerdeError)?, warnings })
        })
        .await
    }
}

/// The header reads `299 - "text"`, with JSON's escapes for quotes and backslashes.
fn warning_text(header: &header::HeaderValue) -> Option<String> {
    let header = String::from_utf8_lossy(header.as_bytes());
    serde_json::from_str(&header[header.find('"')?..]).ok()
}
