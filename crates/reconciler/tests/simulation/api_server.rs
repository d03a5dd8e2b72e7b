//! The part of an API server that the controllers use: objects with resourceVersions, and the history of changes.

use std::collections::BTreeMap;

use bytes::Bytes;
use rollcall_model::api::{Selector, keys::TEMPLATE_GENERATION};
use serde_json::{Value, json};
use tokio::{sync::watch, time::Instant};

use super::{
    rules,
    workloads::{NAMESPACE, Release},
};
use crate::util::timestamp;

/// What a request is about.
#[derive(Clone)]
pub struct Address {
    pub resource: String,
    namespace: Option<String>,
    name: Option<String>,
    pub query: BTreeMap<String, String>,
}

pub struct ApiServer {
    pub release: Release,
    /// The key is a resource and a name. Every namespaced object is in [`NAMESPACE`].
    objects: BTreeMap<(String, String), Value>,
    /// Holds each change's resource and its watch event. Its position is one less than its resourceVersion.
    history: Vec<(String, Bytes)>,
    changed: BTreeMap<String, watch::Sender<()>>,
    started: Instant,
    pub log: Vec<String>,
    pub broken_rules: Vec<String>,
    /// Holds each config and version that the Deployment has been reloaded for.
    pub reloads: Vec<(String, String)>,
}

impl Address {
    pub fn of(uri: &http::Uri) -> Self {
        let url = reqwest::Url::parse(&format!("http://localhost{uri}")).unwrap();
        let segments: Vec<_> = url.path_segments().unwrap().map(String::from).collect();
        let rest = segments
            .iter()
            .position(|segment| segment == "v1")
            .map_or(&segments[..], |at| &segments[at + 1..]);
        let (namespace, rest) =
            if rest.len() > 2 { (Some(rest[1].clone()), &rest[2..]) } else { (None, rest) };
        let query = url.query_pairs().into_owned().collect();
        Self { resource: rest[0].clone(), namespace, name: rest.get(1).cloned(), query }
    }

    fn is_elsewhere(&self) -> bool {
        self.namespace.as_ref().is_some_and(|namespace| namespace != NAMESPACE)
    }

    fn selects(&self, object: &Value) -> bool {
        let metadata = &object["metadata"];
        let field = self.query.get("fieldSelector").map(|selector| selector.split_once('=').unwrap());
        let value = |path: &str| path.split('.').fold(object, |value, key| &value[key]).clone();
        let labels = || serde_json::from_value(metadata["labels"].clone()).unwrap_or_default();
        field.is_none_or(|(path, wanted)| value(path) == wanted)
            && self
                .query
                .get("labelSelector")
                .is_none_or(|text| Selector::parse(text).unwrap().matches(&labels()))
    }
}

pub fn status(code: u16) -> (u16, Value) {
    let reason = if code == 404 { "NotFound" } else { "" };
    (
        code,
        json!({ "kind": "Status", "status": "Failure", "code": code, "reason": reason, "message": "scripted" }),
    )
}

impl ApiServer {
    pub fn new(release: Release) -> Self {
        Self {
            release,
            objects: BTreeMap::new(),
            history: Vec::new(),
            changed: BTreeMap::new(),
            started: Instant::now(),
            log: Vec::new(),
            broken_rules: Vec::new(),
            reloads: Vec::new(),
        }
    }

    pub fn get(&self, resource: &str, name: &str) -> Option<&Value> {
        self.objects.get(&(resource.into(), name.into()))
    }

    pub fn all(&self, resource: &str) -> impl Iterator<Item = &Value> {
        self.objects.iter().filter(move |((found, _), _)| found == resource).map(|(_, object)| object)
    }

    /// Creates or replaces an object, whatever its resourceVersion.
    pub fn store(&mut self, resource: &str, mut object: Value) -> Value {
        let name = object["metadata"]["name"].as_str().unwrap().to_owned();
        let before = self.get(resource, &name);
        if let Some(before) = before {
            let generation = before["metadata"]["generation"].as_u64().unwrap();
            let is_new_spec = before["spec"] != object["spec"];
            object["metadata"]["generation"] = (generation + u64::from(is_new_spec)).into();
            for field in ["uid", "creationTimestamp"] {
                object["metadata"][field] = before["metadata"][field].clone();
            }
        } else {
            object["metadata"]["generation"] = 1.into();
            object["metadata"]["uid"] = format!("uid-{}", self.history.len()).into();
            object["metadata"]["creationTimestamp"] = json!(timestamp());
        }
        if resource == "daemonsets" {
            object["metadata"]["annotations"][TEMPLATE_GENERATION] =
                object["metadata"]["generation"].to_string().into();
        }
        if !matches!(resource, "nodes" | "namespaces") {
            object["metadata"]["namespace"] = NAMESPACE.into();
        }
        if let Some(Value::Object(texts)) = object.as_object_mut().unwrap().remove("stringData") {
            let encode = |text: Value| json!(rollcall_model::api::Bytes(text.as_str().unwrap().into()));
            object["data"] = texts.into_iter().map(|(key, text)| (key, encode(text))).collect();
        }
        self.announce(resource, if before.is_some() { "MODIFIED" } else { "ADDED" }, &mut object);
        self.objects.insert((resource.into(), name), object.clone());
        object
    }

    pub fn note(&mut self, what: impl std::fmt::Display) {
        self.log.push(format!("{:?} {what}", self.started.elapsed()));
    }

    pub fn note_broken(&mut self, rule: String) {
        self.note(format!("BROKEN: {rule}"));
        self.broken_rules.push(rule);
    }

    /// Answers any request but a watch.
    pub fn answer(&mut self, client: &str, method: &str, address: &Address, body: Value) -> (u16, Value) {
        let resource = address.resource.as_str();
        let name = address.name.as_deref().or(body["metadata"]["name"].as_str()).map(String::from);
        let live =
            name.as_ref().and_then(|name| self.get(resource, name)).filter(|_| !address.is_elsewhere());
        let has =
            |field: &str, expected: &Value| live.is_some_and(|live| live["metadata"][field] == *expected);
        match (method, live) {
            _ if resource == "version" => return (200, json!({ "gitVersion": "v1.34.0" })),
            ("GET", _) if name.is_none() => return (200, self.list(address)),
            ("GET", Some(live)) => return (200, live.clone()),
            // No rule is about Events, or about what is stored in another namespace.
            ("POST", _) if resource == "events" || address.is_elsewhere() => return (201, body),
            ("POST", None) => {}
            ("PUT", _) if has("resourceVersion", &body["metadata"]["resourceVersion"]) => {}
            ("DELETE", _) if has("uid", &body["preconditions"]["uid"]) => {}
            (_, Some(_)) => return status(409),
            (_, None) => return status(404),
        }
        let (name, before) = (name.unwrap(), live.cloned().unwrap_or_default());
        let state = &body["metadata"]["annotations"]["rollcall.internal/rollout"];
        let detail = state.as_str().or(body["spec"]["holderIdentity"].as_str()).unwrap_or_default();
        self.note(format!("{client}: {method} {resource}/{name} {detail}"));
        let stored = if method == "DELETE" {
            let mut deleted = self.objects.remove(&(resource.into(), name)).unwrap();
            self.announce(resource, "DELETED", &mut deleted);
            deleted
        } else {
            self.store(resource, body)
        };
        if let Err(rule) = rules::check_write(self, resource, &before) {
            self.note_broken(rule);
        }
        (200, stored)
    }

    /// Returns the watch events after `version`, and moves that on.
    pub fn events_since(&self, address: &Address, version: &mut usize) -> Bytes {
        let later = &self.history[std::mem::replace(version, self.history.len())..];
        let wanted =
            later.iter().filter(|(resource, _)| *resource == address.resource && !address.is_elsewhere());
        Vec::from_iter(wanted.map(|(_, event)| &event[..])).concat().into()
    }

    pub fn changes(&mut self, resource: &str) -> watch::Receiver<()> {
        self.changed.entry(resource.into()).or_default().subscribe()
    }

    fn list(&self, address: &Address) -> Value {
        let selected =
            self.all(&address.resource).filter(|object| !address.is_elsewhere() && address.selects(object));
        let items: Value = selected.cloned().collect();
        json!({ "metadata": { "resourceVersion": self.history.len().to_string() }, "items": items })
    }

    fn announce(&mut self, resource: &str, change: &str, object: &mut Value) {
        object["metadata"]["resourceVersion"] = (self.history.len() + 1).to_string().into();
        self.history
            .push((resource.into(), format!("{{\"type\":\"{change}\",\"object\":{object}}}\n").into()));
        self.changed.entry(resource.into()).or_default().send_replace(());
    }
}
