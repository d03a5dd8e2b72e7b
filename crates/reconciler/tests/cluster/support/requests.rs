//! Plain requests to the API server, for setting up and for polling.
//!
//! Starting kubectl costs as much CPU time as dozens of requests, so it is kept for what a test compares with it.
//! An object is named as for kubectl, as in `daemonset/agent`, and a subresource can follow.

use http::{Method, Request, header::CONTENT_TYPE};
use serde_json::{Value, json};

use super::{scope::Scope, wait::until_ok};

impl Scope {
    fn path(&self, object: &str) -> String {
        let (kind, name) = object.split_at(object.find('/').unwrap_or(object.len()));
        let kind = kind.to_lowercase();
        let root = match kind.as_str() {
            "node" | "namespace" => return format!("/api/v1/{kind}s{name}"),
            "controllerrevision" | "daemonset" | "deployment" | "replicaset" | "statefulset" => {
                "/apis/apps/v1"
            }
            "lease" => "/apis/coordination.k8s.io/v1",
            "poddisruptionbudget" => "/apis/policy/v1",
            _ => "/api/v1",
        };
        format!("{root}/namespaces/{}/{kind}s{name}", self.namespace)
    }

    async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> kube::Result<Value> {
        let format = if method == Method::PATCH {
            "application/strategic-merge-patch+json"
        } else {
            "application/json"
        };
        let request = Request::builder().method(method).uri(path).header(CONTENT_TYPE, format);
        let body = body.map(Value::to_string).unwrap_or_default();
        self.sandbox.client().request(request.body(body.into_bytes()).unwrap()).await
    }

    /// Returns the object as `kubectl get` prints it, which is without its managed fields.
    pub async fn get(&self, object: &str) -> Value {
        let mut found = self.send(Method::GET, &self.path(object), None).await.unwrap();
        found["metadata"].as_object_mut().unwrap().shift_remove("managedFields");
        found
    }

    pub async fn list(&self, kind: &str) -> Vec<Value> {
        self.list_at(&self.path(kind)).await
    }

    pub(super) async fn list_at(&self, path: &str) -> Vec<Value> {
        let mut list = self.send(Method::GET, path, None).await.unwrap();
        let Value::Array(mut items) = list["items"].take() else { return Vec::new() };
        // The API server leaves the type out of a list's items.
        for item in &mut items {
            item["apiVersion"] = list["apiVersion"].clone();
            item["kind"] = list["kind"].as_str().unwrap().trim_end_matches("List").into();
        }
        items
    }

    /// Creates the object, or replaces the one that has its name.
    pub async fn put(&self, object: &Value) {
        let collection = self.path(object["kind"].as_str().unwrap());
        let name = object["metadata"]["name"].as_str().unwrap();
        match self.send(Method::POST, &format!("{collection}?fieldValidation=Strict"), Some(object)).await {
            Err(kube::Error::Api(status)) if status.code == 409 => {
                self.send(Method::PUT, &format!("{collection}/{name}"), Some(object)).await.unwrap()
            }
            created => created.unwrap(),
        };
    }

    pub async fn patch(&self, object: &str, patch: Value) {
        self.send(Method::PATCH, &self.path(object), Some(&patch)).await.unwrap();
    }

    pub async fn delete(&self, object: &str) {
        self.send(Method::DELETE, &self.path(object), None).await.unwrap();
    }

    /// Returns how many objects there were.
    pub(super) async fn delete_all(&self, kind: &str) -> usize {
        let deleted = self.send(Method::DELETE, &self.path(kind), None).await.unwrap();
        deleted["items"].as_array().map_or(0, Vec::len)
    }

    /// Waits until the object exists and `check` accepts it.
    pub async fn until_object(&self, object: &str, check: impl Fn(&Value) -> bool) {
        until_ok(async || match self.send(Method::GET, &self.path(object), None).await {
            Ok(found) if check(&found) => Ok(()),
            Ok(found) => Err(format!("{object} stayed at {found}")),
            Err(error) => Err(format!("{object}: {error}")),
        })
        .await;
    }

    /// Waits until a pod is ready, or until all of a workload's pods are up to date and ready.
    pub async fn until_ready(&self, object: &str) {
        self.until_object(object, is_ready).await;
    }

    /// Waits for an Event with this reason and these words, and returns the messages of all with the reason.
    pub async fn until_event(&self, reason: &str, words: &str) -> String {
        let path = format!("{}?fieldSelector=reason%3D{reason}", self.path("event"));
        until_ok(async || {
            let events = self.list_at(&path).await;
            let messages =
                Vec::from_iter(events.iter().filter_map(|event| event["message"].as_str())).join(" ");
            if !events.is_empty() && messages.contains(words) {
                Ok(messages)
            } else {
                Err(format!("no {reason} event says {words:?}: {messages}"))
            }
        })
        .await
    }
}

fn is_ready(object: &Value) -> bool {
    let status = &object["status"];
    let (wanted, counts) = match object["kind"].as_str().unwrap() {
        "Pod" => {
            let mut conditions = status["conditions"].as_array().into_iter().flatten();
            return conditions.any(|found| found["type"] == "Ready" && found["status"] == "True");
        }
        "DaemonSet" => {
            (&status["desiredNumberScheduled"], &["updatedNumberScheduled", "numberAvailable"][..])
        }
        _ => (&object["spec"]["replicas"], &["replicas", "updatedReplicas", "readyReplicas"][..]),
    };
    // A count of zero is left out of a status.
    let is_reached = |count: &&str| status.get(*count).unwrap_or(&json!(0)) == wanted;
    status["observedGeneration"] == object["metadata"]["generation"] && counts.iter().all(is_reached)
}
