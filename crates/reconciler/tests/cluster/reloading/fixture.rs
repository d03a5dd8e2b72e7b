//! A reload controller for one namespace, and ways to see what it did.

use std::path::PathBuf;

use rollcall_model::object::reload::Options;
use rollcall_reconciler::Cluster;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::support::{Scope, eventually, workload};

pub struct ReloadFixture {
    pub scope: Scope,
    pub kubeconfig: PathBuf,
    pub options: Options,
    console: JoinSet<()>,
}

pub fn config(kind: &str, name: &str, data: Value) -> Value {
    let field = if kind == "Secret" { "stringData" } else { "data" };
    json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": name }, field: data })
}

/// Each of `pairs` is a key without Reloader's domain, as in `configmap./reload`, and its value.
pub fn annotations(pairs: &[(&str, &str)]) -> Value {
    pairs.iter().map(|(key, value)| (key.replacen('/', "reloader.stakater.com/", 1), *value)).collect()
}

/// A workload that takes its variables from these configs, each named `ConfigMap/name` or `Secret/name`.
pub fn workload_using(kind: &str, name: &str, pairs: &[(&str, &str)], configs: &[&str]) -> Value {
    let source = |config: &&str| match config.split_once('/').unwrap() {
        ("Secret", name) => json!({ "secretRef": { "name": name } }),
        (_, name) => json!({ "configMapRef": { "name": name } }),
    };
    let mut object = workload(kind, name, json!({}));
    object["spec"]["template"]["spec"]["containers"][0]["envFrom"] = configs.iter().map(source).collect();
    object["metadata"]["annotations"] = annotations(pairs);
    object
}

pub const AUTO: &[(&str, &str)] = &[("/auto", "true")];

impl ReloadFixture {
    /// Adds a DaemonSet named `marker`, which reloads on a ConfigMap of that name, to the objects. No pod is made.
    pub async fn new(scope: Scope, objects: &[Value]) -> Self {
        scope.forbid_pods().await;
        let options =
            Options { window_ms: 300, namespaces: vec![scope.namespace.into()], ..Options::default() };
        let reloader =
            Self { scope, kubeconfig: scope.sandbox.kubeconfig().into(), options, console: JoinSet::new() };
        let mut marker = config("ConfigMap", "marker", json!({}));
        marker["metadata"]["labels"]["watched"] = "yes".into();
        reloader
            .apply(
                &[objects, &[marker, workload_using("DaemonSet", "marker", AUTO, &["ConfigMap/marker"])]]
                    .concat(),
            )
            .await;
        reloader
    }

    pub async fn apply(&self, objects: &[Value]) {
        for object in objects {
            self.scope.put(object).await;
        }
    }

    /// Starts a console, beside any that runs.
    pub async fn connect(&mut self, identity: &str) {
        let cluster = Cluster::connect(Some(&self.kubeconfig), None).await.unwrap();
        self.console.spawn(cluster.watch());
        self.console.spawn(cluster.reload(identity, self.options.clone()));
        eventually("the caches", async || cluster.is_filled().then_some(())).await;
    }

    /// Does the same, and waits until the console has a baseline.
    pub async fn start(&mut self, identity: &str) {
        self.connect(identity).await;
        self.scope.until_object("configmap/rollcall-reload", |_| true).await;
        self.settle().await;
    }

    pub async fn stop(&mut self) {
        self.console.shutdown().await;
    }

    /// Returns once the controller has done all that was due. The first reload of the marker can be written together
    /// with the others, and so a second one follows it.
    pub async fn settle(&self) {
        self.reload_marker().await;
        self.reload_marker().await;
    }

    async fn reload_marker(&self) {
        let before = self.generation("daemonset/marker").await;
        self.change("configmap/marker", &format!("at={}", jiff::Timestamp::now().as_nanosecond())).await;
        self.scope
            .until_object("daemonset/marker", |marker| marker["metadata"]["generation"] != before)
            .await;
        if self.options.strategy == Default::default() {
            let hash =
                self.variables("daemonset/marker").await[0].split_off("STAKATER_MARKER_CONFIGMAP=".len());
            let has_hash = |baseline: &Value| baseline["data"].to_string().contains(&hash[..12]);
            self.scope.until_object("configmap/rollcall-reload", has_hash).await;
        }
    }

    /// Counts the namespace's ReplicaSets, once the controller of this Deployment has seen its latest change.
    pub async fn replica_sets(&self, deployment: &str) -> usize {
        let is_observed =
            |found: &Value| found["status"]["observedGeneration"] == found["metadata"]["generation"];
        self.scope.until_object(deployment, is_observed).await;
        self.scope.list("replicaset").await.len()
    }

    /// `pair` is `key=value`.
    pub async fn change(&self, object: &str, pair: &str) {
        let ((key, value), field) =
            (pair.split_once('=').unwrap(), if object.starts_with("secret") { "stringData" } else { "data" });
        self.scope.patch(object, json!({ field: { key: value } })).await;
    }

    pub async fn generation(&self, object: &str) -> i64 {
        self.scope.get(object).await["metadata"]["generation"].as_i64().unwrap()
    }

    /// A controller makes no revision of a template that is replaced before it has seen it.
    pub async fn until_revision_exists(&self, object: &str) {
        let live = self.scope.get(object).await;
        let (kind, containers) = match live["kind"].as_str() {
            Some("Deployment") => ("replicaset", "/spec/template/spec/containers"),
            _ => ("controllerrevision", "/data/spec/template/spec/containers"),
        };
        let is_current = |revision: &Value| {
            revision["metadata"]["ownerReferences"][0]["uid"] == live["metadata"]["uid"]
                && revision.pointer(containers) == live.pointer("/spec/template/spec/containers")
        };
        eventually("a revision", async || self.scope.list(kind).await.iter().any(is_current).then_some(()))
            .await;
    }

    /// The first container's variables, as `name=value`.
    pub async fn variables(&self, object: &str) -> Vec<String> {
        let stored = self.scope.get(object).await;
        let all = stored["spec"]["template"]["spec"]["containers"][0]["env"].as_array().into_iter().flatten();
        all.map(|variable| {
            format!("{}={}", variable["name"].as_str().unwrap(), variable["value"].as_str().unwrap())
        })
        .collect()
    }

    /// Every workload but the marker.
    pub async fn workloads(&self) -> Vec<Value> {
        let mut all = Vec::new();
        for kind in ["daemonset", "deployment", "statefulset"] {
            all.extend(self.scope.list(kind).await);
        }
        all.retain(|object| object["metadata"]["name"] != "marker");
        all
    }

    /// The names of the workloads that have been written since they were made.
    pub async fn restarted(&self) -> Vec<String> {
        let written =
            self.workloads().await.into_iter().filter(|object| object["metadata"]["generation"] != 1);
        written.map(|object| object["metadata"]["name"].as_str().unwrap().into()).collect()
    }
}
