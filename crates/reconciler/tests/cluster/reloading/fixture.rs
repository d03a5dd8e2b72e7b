//! A reload controller for one namespace, and ways to see what it did.

use std::path::PathBuf;

use rollcall_model::reload::Options;
use rollcall_reconciler::Cluster;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::support::{Scope, eventually, objects, workload};

pub struct Rig {
    pub scope: Scope,
    pub kubeconfig: PathBuf,
    pub options: Options,
    console: JoinSet<()>,
}

pub fn config(kind: &str, name: &str, data: Value) -> Value {
    let field = if kind == "Secret" { "stringData" } else { "data" };
    json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": name }, field: data })
}

/// Each of `marks` is a key without Reloader's domain, as in `configmap./reload`, and its value.
pub fn annotations(marks: &[(&str, &str)]) -> Value {
    marks.iter().map(|(key, value)| (key.replacen('/', "reloader.stakater.com/", 1), *value)).collect()
}

/// It takes its variables from these, each named `ConfigMap/name` or `Secret/name`.
pub fn user(kind: &str, name: &str, marks: &[(&str, &str)], configs: &[&str]) -> Value {
    let source = |config: &&str| match config.split_once('/').unwrap() {
        ("Secret", name) => json!({ "secretRef": { "name": name } }),
        (_, name) => json!({ "configMapRef": { "name": name } }),
    };
    let mut object = workload(kind, name, json!({}));
    object["spec"]["template"]["spec"]["containers"][0]["envFrom"] = configs.iter().map(source).collect();
    object["metadata"]["annotations"] = annotations(marks);
    object
}

pub const AUTO: &[(&str, &str)] = &[("/auto", "true")];

impl Rig {
    /// Its `witness` is a DaemonSet that reloads on a ConfigMap of that name. No pod is made.
    pub async fn new(scope: Scope, objects: &[Value]) -> Self {
        scope.forbid_pods().await;
        let options =
            Options { window_ms: 300, namespaces: vec![scope.namespace.into()], ..Options::default() };
        let rig =
            Self { scope, kubeconfig: scope.sandbox.kubeconfig().into(), options, console: JoinSet::new() };
        let mut witness = config("ConfigMap", "witness", json!({}));
        witness["metadata"]["labels"]["watched"] = "yes".into();
        rig.apply(
            &[objects, &[witness, user("DaemonSet", "witness", AUTO, &["ConfigMap/witness"])]].concat(),
        )
        .await;
        rig
    }

    pub async fn apply(&self, objects: &[Value]) {
        self.scope.kubectl("apply -f -", &objects.iter().map(Value::to_string).collect::<String>()).await;
    }

    /// Starts a console, beside any that runs, and waits until it has a baseline.
    pub async fn start(&mut self, identity: &str) {
        let cluster = Cluster::connect(Some(&self.kubeconfig), None).await.unwrap();
        self.console.spawn(cluster.watch());
        self.console.spawn(cluster.reload(identity, self.options.clone()));
        eventually("the caches", async || cluster.is_filled().then_some(())).await;
        self.scope.kubectl("wait --for=create configmap/rollcall-reload --timeout=90s", "").await;
        self.settle().await;
    }

    pub async fn stop(&mut self) {
        self.console.shutdown().await;
    }

    /// Whatever was due before has had its turn once a later change has been acted on.
    pub async fn settle(&self) {
        let before = self.generation("daemonset/witness").await;
        self.change("configmap/witness", &format!("at={}", jiff::Timestamp::now().as_nanosecond())).await;
        eventually("the witness", async || {
            (self.generation("daemonset/witness").await > before).then_some(())
        })
        .await;
        let is_stored = async || {
            let hash =
                self.variables("daemonset/witness").await[0].split_off("STAKATER_WITNESS_CONFIGMAP=".len());
            self.scope.get("configmap/rollcall-reload").await["data"]
                .to_string()
                .contains(&hash[..12])
                .then_some(())
        };
        if self.options.strategy == Default::default() {
            eventually("the baseline", is_stored).await;
        }
    }

    /// `pair` is `key=value`.
    pub async fn change(&self, object: &str, pair: &str) {
        let ((key, value), field) =
            (pair.split_once('=').unwrap(), if object.starts_with("secret") { "stringData" } else { "data" });
        self.scope.kubectl(&format!("patch {object} -p {}", json!({ field: { key: value } })), "").await;
    }

    pub async fn generation(&self, object: &str) -> i64 {
        self.scope.get(object).await["metadata"]["generation"].as_i64().unwrap()
    }

    /// Of the first container, as `name=value`.
    pub async fn variables(&self, object: &str) -> Vec<String> {
        let stored = self.scope.get(object).await;
        let all = stored["spec"]["template"]["spec"]["containers"][0]["env"].as_array().into_iter().flatten();
        all.map(|variable| {
            format!("{}={}", variable["name"].as_str().unwrap(), variable["value"].as_str().unwrap())
        })
        .collect()
    }

    /// Every workload but the witness.
    pub async fn workloads(&self) -> Vec<Value> {
        let mut all = objects(
            self.scope.kubectl("get daemonsets,deployments,statefulsets -o json", "").await.as_bytes(),
        );
        all.retain(|object| object["metadata"]["name"] != "witness");
        all
    }

    /// The names of the workloads that have been written since they were made.
    pub async fn restarted(&self) -> Vec<String> {
        let written =
            self.workloads().await.into_iter().filter(|object| object["metadata"]["generation"] != 1);
        written.map(|object| object["metadata"]["name"].as_str().unwrap().into()).collect()
    }

    pub async fn until_event(&self, reason: &str, words: &str) -> String {
        let line = format!("get events --field-selector=reason={reason} -o jsonpath={{.items[*].message}}");
        eventually(reason, async || {
            Some(self.scope.kubectl(&line, "").await).filter(|text| text.contains(words))
        })
        .await
    }
}
