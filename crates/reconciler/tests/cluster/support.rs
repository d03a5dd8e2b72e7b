use std::{sync::LazyLock, time::Duration};

use rollcall_model::{
    change::{Applied, Change, Namespace, Plan},
    problem::{Problem, Refusal},
    view::{Name, Topic},
};
use rollcall_reconciler::{Caller, Cluster};
use rollcall_sandbox::{Options, Sandbox};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::{runtime::Runtime, sync::OnceCell};

pub use crate::shared::corpus;

pub const WORKERS: usize = 3;
pub const PATIENCE: Duration = Duration::from_secs(90);

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
static SHARED: OnceCell<(Sandbox, Cluster)> = OnceCell::const_new();

pub struct Scope {
    pub sandbox: &'static Sandbox,
    pub cluster: &'static Cluster,
    pub namespace: &'static str,
}

pub fn in_namespace(namespace: &'static str, test: impl AsyncFnOnce(Scope)) {
    RUNTIME.block_on(async {
        let (sandbox, cluster) = SHARED.get_or_init(start).await;
        let scope = Scope { sandbox, cluster, namespace };
        scope.kubectl(&format!("create namespace {namespace}"), "").await;
        scope.kubectl(&format!("wait --for=create serviceaccount/default --timeout={PATIENCE:?}"), "").await;
        test(scope).await;
    });
}

async fn start() -> (Sandbox, Cluster) {
    let options = Options {
        context: "it's a test".into(),
        workers: WORKERS,
        gpu_nodes: 1,
        start_delay: Duration::ZERO,
    };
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
        assert!(
            tokio::time::timeout_at(deadline, changes.changed()).await.is_ok(),
            "{topic:?} stayed at {view:#?}"
        );
    }
}

pub fn lines_and_problems(refusal: Refusal) -> Vec<(usize, Problem)> {
    refusal.into_iter().map(|finding| (finding.place.map_or(0, |place| place.line), finding.what)).collect()
}

impl Scope {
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
        let mut shell = tokio::process::Command::new("sh");
        let output = shell
            .args(["-ec", &plan.commands.join("\n")])
            .envs(self.sandbox.environment())
            .output()
            .await
            .unwrap();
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
