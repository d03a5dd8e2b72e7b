//! Untyped requests to the API server, each with a deadline, made as one caller.

use std::{collections::HashMap, sync::Arc};

use http::{Method, Request, header};
use kube::{Client, core::Status};
use rollcall_model::cache::timeline::WriteId;
use rollcall_model::{
    api::{ObjectId, Problem},
    document::{bytes_in_memory, pointer},
};
use serde_json::Value;

use super::{
    discovery::{Resource, ServedKinds},
    failure::{Failure, await_response},
    paths,
    retry_after::honouring_retry_after,
};
use crate::util::memory::{self, Reservation};

const COPIES_OF_LIVE_OBJECT: usize = 3;

pub struct Response {
    pub body: Value,
    pub warnings: Vec<String>,
}

/// Each operation has one of its own, so what it has discovered is never older than the operation.
#[derive(Clone)]
pub struct Api {
    client: Client,
    /// The names of the cluster and the user go into the audit log.
    cluster: Arc<str>,
    user: Arc<str>,
    /// The key is an `apiVersion`.
    discovered: HashMap<String, ServedKinds>,
    /// The memory for the objects that the operation holds.
    reservation: Arc<Reservation>,
    on_write: Option<WriteListener>,
}

/// This is told of each write that was stored, and of the user who made it.
type WriteListener = Arc<dyn Fn(WriteId, &Arc<str>) + Send + Sync>;

impl Api {
    pub fn new(client: Client, cluster: &str, user: &str) -> Self {
        Self {
            client,
            cluster: cluster.into(),
            user: user.into(),
            discovered: HashMap::new(),
            reservation: memory::REQUESTS.empty_reservation().into(),
            on_write: None,
        }
    }

    pub fn with_write_listener(self, listener: impl Fn(WriteId, &Arc<str>) + Send + Sync + 'static) -> Self {
        Self { on_write: Some(Arc::new(listener)), ..self }
    }

    fn with_client(&self, client: Client) -> Self {
        Self { on_write: self.on_write.clone(), ..Self::new(client, &self.cluster, &self.user) }
    }

    /// Returns a client for one operation. What that reserves is given back when the client is dropped.
    pub fn for_operation(&self) -> Self {
        self.with_client(self.client.clone())
    }

    /// Returns a client for a task that retries by itself, and so must honour Retry-After.
    pub fn for_background_task(&self) -> Self {
        self.with_client(honouring_retry_after(&self.client))
    }

    /// Reserves memory for this many copies of an object, until the operation ends.
    pub fn reserve(&self, copies: usize, object: &Value) -> Result<(), Problem> {
        self.reservation.grow(copies * bytes_in_memory(object))
    }

    /// Logs a write. `result` is one word, because a refusal's message can quote a secret value.
    pub fn audit(&self, action: &str, object: &str, result: &str) {
        tracing::info!(target: "audit", user = &*self.user, cluster = &*self.cluster, action, object, result, "audit");
    }

    /// Sends a write and audits it. A 409 or a 429 is not audited, because the caller tries again.
    pub async fn write(&self, method: Method, path: &str, body: &Value) -> Result<Response, Failure> {
        let response = self.send(method.clone(), path, Some(body)).await;
        let result = match &response {
            Ok(_) => "done",
            Err(failure) if matches!(failure.code(), Some(409 | 429)) => return response,
            Err(failure) if failure.is_inconclusive() => "unknown",
            Err(_) => "failed",
        };
        self.audit(method.as_str(), path.split('?').next().unwrap_or(path), result);
        response
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Finds where the object's kind is served. Each group's version is asked for once.
    pub async fn discover(&mut self, id: &ObjectId) -> Result<Resource, Failure> {
        if !self.discovered.contains_key(&id.api_version) {
            let document = self.fetch(&paths::group_version(&id.api_version)).await?.unwrap_or_default();
            self.discovered.insert(id.api_version.clone(), ServedKinds::parse(&document));
        }
        let found = self.discovered.get(&id.api_version).and_then(|served| served.find(&id.kind));
        found.ok_or_else(|| {
            Failure::Other(Problem::UnknownKind { version: id.api_version.clone(), kind: id.kind.clone() })
        })
    }

    pub fn forget_discovery(&mut self) {
        self.discovered.clear();
    }

    /// Reserves memory for the object, since an operation may keep a thousand, and a dry run's result for each.
    pub async fn get(&self, resource: &Resource, id: &ObjectId) -> Result<Option<Value>, Failure> {
        let mut object = self.fetch(&resource.object_path(id)).await?;
        if let Some(object) = &mut object {
            drop_bulky_node_fields(object);
            self.reserve(COPIES_OF_LIVE_OBJECT, object).map_err(Failure::Other)?;
        }
        Ok(object)
    }

    /// Returns `None` after a 404.
    pub async fn fetch(&self, path: &str) -> Result<Option<Value>, Failure> {
        match self.send(Method::GET, path, None).await {
            Err(failure) if failure.code() == Some(404) => Ok(None),
            response => Ok(Some(response?.body)),
        }
    }

    pub async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Response, Failure> {
        let is_dry_run = path.contains("dryRun=") || body.is_some_and(|body| body.get("dryRun").is_some());
        let response = self.request(method.clone(), path, body).await?;
        if let Some(listener) = self.on_write.as_ref().filter(|_| !is_dry_run)
            && let Some(write) = write_id(&method, &response.body)
        {
            listener(write, &self.user);
        }
        Ok(response)
    }

    async fn request(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Response, Failure> {
        let name = request_name(&method, path);
        // The only patch that Rollcall sends is a server-side apply.
        let format =
            if method == Method::PATCH { "application/apply-patch+yaml" } else { "application/json" };
        let request = Request::builder().method(method).uri(path).header(header::CONTENT_TYPE, format);
        let request = request.body(body.map(Value::to_string).unwrap_or_default().into_bytes().into());
        await_response(&name, async {
            let (head, body) = self.client.send(request.map_err(kube::Error::HttpError)?).await?.into_parts();
            let bytes = body.collect_bytes().await?;
            if !head.status.is_success() {
                // A proxy's error page is no Status.
                let status = serde_json::from_slice::<Status>(&bytes).ok().filter(|status| status.code != 0);
                let from_code =
                    || Status::failure(&head.status.to_string(), "").with_code(head.status.as_u16());
                return Err(kube::Error::Api(status.unwrap_or_else(from_code).boxed()));
            }
            let warnings = head.headers.get_all(header::WARNING).iter().filter_map(warning_text).collect();
            Ok(Response { body: serde_json::from_slice(&bytes).map_err(kube::Error::SerdeError)?, warnings })
        })
        .await
    }
}

/// These fields are most of a node, and a change may hold a thousand nodes. An update without them keeps them.
pub fn drop_bulky_node_fields(object: &mut Value) {
    if ObjectId::of(object).is("", "Node") {
        pointer::remove(object, "/status/images");
        pointer::remove(object, "/metadata/managedFields");
    }
}

fn request_name(method: &Method, path: &str) -> String {
    let (path, query) = path.split_once('?').unwrap_or((path, ""));
    let dry_run = if query.contains("dryRun=All") { " (dry run)" } else { "" };
    format!("{method} {path}{dry_run}")
}

/// The header reads `299 - "text"`, with JSON's escapes for quotes and backslashes.
fn warning_text(header: &header::HeaderValue) -> Option<String> {
    let header = String::from_utf8_lossy(header.as_bytes());
    serde_json::from_str(&header[header.find('"')?..]).ok()
}

/// A delete is answered with the object, or with a Status that has its UID.
fn write_id(method: &Method, answer: &Value) -> Option<WriteId> {
    let uid = answer["metadata"]["uid"].as_str().or(answer["details"]["uid"].as_str())?;
    match *method {
        Method::GET => None,
        Method::DELETE => Some(WriteId::of_deletion(uid)),
        _ => Some(WriteId::of_version(uid, answer["metadata"]["resourceVersion"].as_str()?)),
    }
}
