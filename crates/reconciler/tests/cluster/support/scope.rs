use std::{path::PathBuf, sync::LazyLock, time::Duration};

use rollcall_model::{
    change::{Applied, Change, Namespace, Plan, Target},
    document::ObjectId,
    problem::{Problem, Refusal},
    rollout::Verb,
    view::{Name, Topic, pods, rollout::Rollout},
    workload::WorkloadKind,
};
use rollcall_reconciler::{Caller, Cluster};
use rollcall_sandbox::{Options, Sandbox};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::{
    runtime::Runtime,
    sync::{Mutex, OnceCell},
};

pub use crate::shared::corpus;

pub const WORKERS: usize = 3;
pub const FLEET: usize = 50;
pub const PATIENCE: Duration = Duration::from_secs(90);

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
static SHARED: OnceCell<(Sandbox, Cluster)> = OnceCell::const_new();
static LARGE: OnceCell<(Sandbox, Cluster)> = OnceCell::const_new();
static EXCLUSIVE: OnceCell<(Sandbox, Cluster)> = OnceCell::const_new();
/// It holds the namespace of the last test that had it.
static TURN: Mutex<&str> = Mutex::const_new("default");

#[derive(Clone, Copy)]
pub struct Scope {
    pub sandbox: &'static Sandbox,
    pub cluster: &'static Cluster,
    pub namespace: &'static str,
}

pub fn in_namespace(namespace: &'static str, test: impl AsyncFnOnce(Scope)) {
    sharing(&SHARED, WORKERS, namespace, test);
}

pub fn on_fleet(namespace: &'static str, test: impl AsyncFnOnce(Scope)) {
    sharing(&LARGE, FLEET, namespace, test);
}

fn sharing(
    home: &'static OnceCell<(Sandbox, Cluster)>,
    workers: usize,
    namespace: &'static str,
    test: impl AsyncFnOnce(Scope),
) {
    RUNTIME.block_on(async {
        let (sandbox, cluster) = home.get_or_init(|| start(workers)).await;
        let scope = Scope { sandbox, cluster, namespace };
        scope.create_namespace().await;
        test(scope).await;
    });
}

/// For a test that changes nodes. It finds the workers without pods, taints or cordons.
pub fn with_nodes(namespace: &'static str, test: impl AsyncFnOnce(Scope)) {
    RUNTIME.block_on(async {
        let (mut turn, (sandbox, cluster)) = (TURN.lock().await, EXCLUSIVE.get_or_init(|| start(WORKERS)).await);
        let scope = Scope { sandbox, cluster, namespace };
        let last = Scope { namespace: std::mem::replace(&mut turn, namespace), ..scope };
        scope.report_nodes("worker-1 worker-2 worker-3", true).await;
        let delete = "delete daemonsets,deployments,replicasets,statefulsets,pods --all --wait=false";
        eventually("the last test's pods to go", async || (!last.kubectl(delete, "").await.contains("deleted")).then_some(())).await;
        scope.kubectl(r#"patch node worker-1 worker-2 worker-3 --type=merge -p {"spec":{"taints":null,"unschedulable":null}}"#, "").await;
        scope.create_namespace().await;
        scope.until_cached().await;
        test(scope).await;
    });
}

pub fn on_new_cluster(test: impl AsyncFnOnce(Scope)) {
    RUNTIME.block_on(async {
        let (sandbox, cluster) = Box::leak(Box::new(start(WORKERS).await));
        test(Scope { sandbox, cluster, namespace: "default" }).await;
    });
}

/// Asks until there is an answer.
pub async fn eventually<T>(what: &str, ask: impl AsyncFn() -> Option<T>) -> T {
    until_ok(async || ask().await.ok_or_else(|| format!("gave up waiting for {what}"))).await
}

/// Tries until there is no error, and fails with the last one.
pub async fn until_ok<T>(attempt: impl AsyncFn() -> Result<T, String>) -> T {
    let deadline = tokio::time::Instant::now() + PATIENCE;
    loop {
        match attempt().await {
            Ok(answer) => return answer,
            Err(error) => assert!(tokio::time::Instant::now() < deadline, "{error}"),
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

async fn start(workers: usize) -> (Sandbox, Cluster) {
    let options = Options { context: "it's a test".into(), workers, gpu_nodes: 1, ..Options::default() };
    let sandbox = Sandbox::start(&options).await.unwrap();
    let cluster = Cluster::connect(Some(sandbox.kubeconfig()), None).await.unwrap();
    tokio::spawn(cluster.watch());
    (sandbox, cluster)
}

/// A DaemonSet with one container, which `container` may add lines to. The image is on line 13.
pub fn daemon_set(name: &str, image: &str, container: &str) -> String {
    let extra: String = container.lines().map(|line| format!("          {line}\n")).collect();
    format!(
        "apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {name}
spec:
  selector: {{matchLabels: {{app: {name}}}}}
  template:
    metadata:
      labels: {{app: {name}}}
    spec:
      containers:
        - name: main
          image: {image}
{extra}"
    )
}

/// A pod or a workload of any kind, with one container. `spec` is merged into the pod's.
pub fn workload(kind: &str, name: &str, spec: Value) -> Value {
    let labels = json!({ "app": name });
    let mut pod = json!({ "metadata": { "labels": labels }, "spec": { "containers": [{ "name": "main", "image": "agent:1" }] } });
    json_patch::merge(&mut pod["spec"], &spec);
    match kind {
        "Pod" => {
            json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": name, "labels": labels }, "spec": pod["spec"] })
        }
        _ => {
            json!({ "apiVersion": "apps/v1", "kind": kind, "metadata": { "name": name }, "spec": { "selector": { "matchLabels": labels }, "template": pod } })
        }
    }
}

/// A pod spec whose container has these further fields.
pub fn container(mut fields: Value) -> Value {
    json_patch::merge(&mut fields, &json!({ "name": "main", "image": "agent:1" }));
    json!({ "containers": [fields] })
}

/// The objects in kubectl's `-o json`, which prints either a List or one after the other.
pub fn objects(output: &[u8]) -> Vec<Value> {
    let values = serde_json::Deserializer::from_slice(output).into_iter::<Value>().map(Result::unwrap);
    values.flat_map(|value| value["items"].as_array().cloned().unwrap_or_else(|| vec![value])).collect()
}

/// Waits until `check` accepts the view, and returns that view.
pub async fn until<T: DeserializeOwned + std::fmt::Debug>(
    cluster: &Cluster,
    topic: Topic,
    check: impl Fn(&Result<T, Problem>) -> bool,
) -> Result<T, Problem> {
    let (mut changes, deadline) = (cluster.changes(), tokio::time::Instant::now() + PATIENCE);
    loop {
        let view = serde_json::from_value(cluster.view(&Caller::Local, &topic)).unwrap();
        if check(&view) {
            return view;
        }
        assert!(tokio::time::Instant::now() < deadline, "{topic:?} stayed at {view:#?}");
        _ = tokio::time::timeout(Duration::from_secs(1), changes.changed()).await;
    }
}

pub fn lines_and_problems(refusal: Refusal) -> Vec<(usize, Problem)> {
    refusal.into_iter().map(|finding| (finding.place.map_or(0, |place| place.line), finding.what)).collect()
}

impl Scope {
    pub async fn create_namespace(&self) {
        self.kubectl(&format!("create namespace {}", self.namespace), "").await;
        self.kubectl(&format!("wait --for=create serviceaccount/default --timeout={PATIENCE:?}"), "").await;
    }

    /// Waits until the cache has the cluster's nodes and pods. Only for a cluster that no other test is changing.
    pub async fn until_cached(&self) {
        let is_cached = async || {
            let is_same = |object: &Value| {
                let Target { id, uid } = Target::of(object);
                let Some(namespace) = id.namespace else {
                    let cached = self.cluster.view(&Caller::Local, &Topic::Node(id.name));
                    return cached["Ok"]["resource_version"] == object["metadata"]["resourceVersion"];
                };
                let cached =
                    self.cluster.view(&Caller::Local, &Topic::Pod(Name { namespace, name: id.name }));
                cached["Ok"]["uid"] == uid
                    && cached["Ok"]["row"]["node"] == object["spec"]["nodeName"].as_str().unwrap_or("")
            };
            let all = objects(self.kubectl("get nodes,pods --all-namespaces -o json", "").await.as_bytes());
            let every_pod = Topic::PodList {
                scope: pods::Scope::All { namespace: None, bare: false },
                search: String::new(),
                page: 1,
            };
            let count = self.cluster.view(&Caller::Local, &every_pod)["Ok"]["page"]["total"].take();
            (all.iter().all(is_same) && count == all.iter().filter(|object| object["kind"] == "Pod").count())
                .then_some(())
        };
        eventually("the cache", is_cached).await;
    }

    async fn report_nodes(&self, nodes: &str, is_ready: bool) {
        let status =
            json!({ "conditions": [{ "type": "Ready", "status": if is_ready { "True" } else { "False" } }] });
        self.kubectl(
            &format!("patch node {nodes} --subresource=status -p {}", json!({ "status": status })),
            "",
        )
        .await;
    }

    /// Reports for the simulated kubelet, and waits for the taint that follows.
    pub async fn set_ready(&self, node: &str, is_ready: bool) {
        self.report_nodes(node, is_ready).await;
        let taints = || {
            self.cluster.view(&Caller::Local, &Topic::Node(node.into()))["Ok"]["row"]["taints"].to_string()
        };
        eventually("the taint", async || (taints().contains("not-ready") != is_ready).then_some(())).await;
    }

    pub async fn node(&self, name: &str) -> Target {
        Target::of(&self.get(&format!("node/{name}")).await)
    }

    /// Creates objects, and waits for those that `ready` names, as `kubectl wait` takes them.
    pub async fn create(&self, objects: &[Value], ready: &str) {
        self.kubectl("apply -f -", &objects.iter().map(Value::to_string).collect::<String>()).await;
        for object in ready.split_whitespace() {
            match object.starts_with("pod/") {
                true => {
                    self.kubectl(&format!("wait --for=condition=Ready {object} --timeout={PATIENCE:?}"), "")
                        .await
                }
                false => self.kubectl(&format!("rollout status {object} --timeout={PATIENCE:?}"), "").await,
            };
        }
        self.until_cached().await;
    }

    /// The cluster for a user who has only these rules, cluster-wide.
    pub async fn as_user(&self, rules: &str) -> Cluster {
        let name = self.namespace;
        self.kubectl(&format!("create clusterrole {name} {rules}"), "").await;
        self.kubectl(
            &format!("create clusterrolebinding {name} --clusterrole={name} --serviceaccount={name}:default"),
            "",
        )
        .await;
        self.as_service_account().await
    }

    /// The cluster for the namespace's default service account.
    pub async fn as_service_account(&self) -> Cluster {
        Cluster::connect(Some(&self.service_account_kubeconfig("default").await), None).await.unwrap()
    }

    /// `namespace` is its context's.
    pub async fn service_account_kubeconfig(&self, namespace: &str) -> PathBuf {
        let mut config: Value =
            serde_json::from_slice(&std::fs::read(self.sandbox.kubeconfig()).unwrap()).unwrap();
        config["users"][0]["user"]["token"] = self.kubectl("create token default", "").await.trim().into();
        config["contexts"][0]["context"]["namespace"] = namespace.into();
        let path = self.sandbox.kubeconfig().with_file_name(self.namespace);
        std::fs::write(&path, config.to_string()).unwrap();
        path
    }

    pub fn id(&self, daemon_set: &str) -> ObjectId {
        WorkloadKind::DaemonSet.id(&self.name(daemon_set))
    }

    pub async fn kubectl(&self, line: &str, input: &str) -> String {
        let arguments: Vec<_> = ["-n", self.namespace].into_iter().chain(line.split(' ')).collect();
        let output = self.sandbox.kubectl(&arguments, input.as_bytes()).await.unwrap();
        assert!(output.status.success(), "kubectl {line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub async fn get(&self, object: &str) -> Value {
        serde_json::from_str(&self.kubectl(&format!("get {object} -o json"), "").await).unwrap()
    }

    /// For tests that need objects only. Their pods could take a host port or room from another test's.
    pub async fn forbid_pods(&self) {
        self.kubectl("create quota no-pods --hard=pods=0", "").await;
    }

    /// Whether the API server would take this object.
    pub async fn accepts(&self, object: &Value) -> bool {
        self.plan(&self.change(&object.to_string())).await.is_ok()
    }

    pub async fn roll_out(&self, name: &str) {
        self.kubectl("apply -f -", &daemon_set(name, "agent:1", "")).await;
        self.kubectl(&format!("rollout status daemonset/{name} --timeout={PATIENCE:?}"), "").await;
    }

    /// Runs a plan's kubectl commands in a real shell.
    pub async fn run_commands(&self, plan: &Plan) {
        self.run_in_shell(&plan.commands.join("\n")).await;
    }

    pub async fn run_in_shell(&self, script: &str) {
        let mut shell = tokio::process::Command::new("sh");
        let output = shell.args(["-ec", script]).envs(self.sandbox.environment()).output().await.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn name(&self, name: &str) -> Name {
        Name { namespace: self.namespace.into(), name: name.into() }
    }

    pub fn change(&self, text: &str) -> Change {
        Change::Manifest {
            text: text.into(),
            namespace: Namespace::Default(self.namespace.into()),
            edit: None,
        }
    }

    /// `object` is as in `daemonset/agent`.
    pub async fn verb(&self, object: &str, verb: Verb) -> Change {
        Change::Roll { target: Target::of(&self.get(object).await), verb }
    }

    pub async fn until_rollout(
        &self,
        kind: WorkloadKind,
        name: &str,
        check: impl Fn(&Rollout) -> bool,
    ) -> Rollout {
        until(self.cluster, Topic::Rollout(kind, self.name(name)), |view| view.as_ref().is_ok_and(&check))
            .await
            .unwrap()
    }

    /// Makes a report for the simulated kubelet, which does not take it back.
    pub async fn report(&self, pod: &str, status: Value) {
        let patch = json!({ "status": status }).to_string();
        let line = ["-n", self.namespace, "patch", "pod", pod, "--subresource=status", "-p", &patch];
        assert!(self.sandbox.kubectl(&line, b"").await.unwrap().status.success());
    }

    pub async fn make_unready(&self, pod: &str) {
        let condition =
            json!({ "type": "Ready", "status": "False", "lastTransitionTime": jiff::Timestamp::now() });
        self.report(pod, json!({ "conditions": [condition] })).await;
    }

    pub async fn plan(&self, change: &Change) -> Result<Plan, Refusal> {
        self.cluster.plan(&Caller::Local, change).await
    }

    pub async fn apply(&self, change: &Change, plan: &Plan) -> Result<Vec<Applied>, Refusal> {
        self.cluster.apply(&Caller::Local, change, &plan.pin).await
    }

    pub async fn plan_and_apply(&self, change: &Change) {
        let results = self.apply(change, &self.plan(change).await.unwrap()).await.unwrap();
        assert!(Applied::all_done(&results), "{results:#?}");
    }
}
