//! What a test is given: a namespace, and ways to act in it through kubectl and through Rollcall.

use std::path::PathBuf;

use rollcall_model::{
    api::{Name, ObjectId, Problem, Refusal, Target, WorkloadKind},
    change::{Applied, Change, Namespace, Plan, rollout::Verb},
    view::{Topic, pods, rollout::Rollout},
};
use rollcall_reconciler::{Caller, Cluster};
use rollcall_sandbox::Sandbox;
use serde_json::{Value, json};

use super::{
    manifests::daemon_set,
    wait::{eventually, until},
};

#[derive(Clone, Copy)]
pub struct Scope {
    pub sandbox: &'static Sandbox,
    pub cluster: &'static Cluster,
    pub namespace: &'static str,
}

pub fn lines_and_problems(refusal: Refusal) -> Vec<(usize, Problem)> {
    refusal.into_iter().map(|finding| (finding.place.map_or(0, |place| place.line), finding.what)).collect()
}

impl Scope {
    pub async fn create_namespace(&self) {
        self.put(&json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": self.namespace } }))
            .await;
        self.until_object("serviceaccount/default", |_| true).await;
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
            let (all_nodes, all_pods) = (self.list("node").await, self.list_at("/api/v1/pods").await);
            let every_pod = Topic::PodList {
                scope: pods::Scope::All { namespace: None, bare: false },
                search: String::new(),
                page: 1,
            };
            let count = self.cluster.view(&Caller::Local, &every_pod)["Ok"]["page"]["total"].take();
            (all_nodes.iter().chain(&all_pods).all(is_same) && count == all_pods.len()).then_some(())
        };
        eventually("the cache", is_cached).await;
    }

    pub(super) async fn report_node(&self, node: &str, is_ready: bool) {
        let condition = json!({ "type": "Ready", "status": if is_ready { "True" } else { "False" } });
        self.patch(&format!("node/{node}/status"), json!({ "status": { "conditions": [condition] } })).await;
    }

    /// Reports in place of the simulated kubelet, and waits for the taint that follows.
    pub async fn set_ready(&self, node: &str, is_ready: bool) {
        self.report_node(node, is_ready).await;
        let taints = || {
            self.cluster.view(&Caller::Local, &Topic::Node(node.into()))["Ok"]["row"]["taints"].to_string()
        };
        eventually("the taint", async || (taints().contains("not-ready") != is_ready).then_some(())).await;
    }

    pub async fn node(&self, name: &str) -> Target {
        Target::of(&self.get(&format!("node/{name}")).await)
    }

    /// Creates objects, and waits for those that `ready` names, as in `pod/a deployment/b`.
    pub async fn create(&self, objects: &[Value], ready: &str) {
        self.kubectl("apply -f -", &objects.iter().map(Value::to_string).collect::<String>()).await;
        for object in ready.split_whitespace() {
            self.until_ready(object).await;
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

    /// The context of this kubeconfig has `namespace` as its default.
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

    /// Tests that need objects only call this, because their pods could take a host port or room from another test's.
    pub async fn forbid_pods(&self) {
        let spec = json!({ "hard": { "pods": "0" } });
        self.put(&json!({ "apiVersion": "v1", "kind": "ResourceQuota", "metadata": { "name": "no-pods" }, "spec": spec })).await;
        // Admission ignores a quota until its controller has written its status.
        self.until_object("resourcequota/no-pods", |quota| quota["status"]["used"]["pods"].is_string()).await;
    }

    /// Whether the API server would take this object.
    pub async fn accepts(&self, object: &Value) -> bool {
        self.plan(&self.change(&object.to_string())).await.is_ok()
    }

    pub async fn roll_out(&self, name: &str) {
        self.kubectl("apply -f -", &daemon_set(name, "agent:1", "")).await;
        self.until_ready(&format!("daemonset/{name}")).await;
        self.until_rollout(WorkloadKind::DaemonSet, name, |rollout| {
            rollout.counts.desired > 0 && rollout.counts.available == rollout.counts.desired
        })
        .await;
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

    /// Writes a pod's status in place of the simulated kubelet, which leaves it as it is.
    pub async fn report(&self, pod: &str, status: Value) {
        self.patch(&format!("pod/{pod}/status"), json!({ "status": status })).await;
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
