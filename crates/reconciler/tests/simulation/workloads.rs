//! The cluster's objects, what its users do to them, and the DaemonSet controller and kubelets that follow.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use fastrand::Rng;
use parking_lot::Mutex;
use rollcall_model::api::keys::TEMPLATE_GENERATION;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::api_server::ApiServer;
use crate::util::timestamp;

pub const NAMESPACE: &str = "agents";
pub const NODES: usize = 6;
pub const MAX_DOWN: usize = 2;
/// This many nodes are updated by the end of each wave.
pub const WAVE_SIZES: [usize; 3] = [1, 3, NODES];
pub const CONFIGS: [(&str, &str); 2] = [("configmaps", "settings"), ("secrets", "token")];
const SOAK_SECONDS: u64 = 4;
const TICK: Duration = Duration::from_secs(1);

/// What the new image does. Any harm comes within the soak, so that a guard which sees it has no excuse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Release {
    Good,
    Crashes { wave: usize, after: Duration },
    BreaksCanaryNode { after: Duration },
}

#[derive(Clone)]
pub struct Scenario {
    pub release: Release,
    released_at: Instant,
    /// Holds each change's time, and its config's position in [`CONFIGS`].
    config_changes: Vec<(Instant, usize)>,
}

impl Scenario {
    pub fn random(random: &mut Rng, begins: Instant) -> Self {
        let after = Duration::from_secs(random.u64(1..SOAK_SECONDS));
        let crashes = [0, 1].map(|wave| Release::Crashes { wave, after });
        let release =
            random.choice([Release::Good, crashes[0], crashes[1], Release::BreaksCanaryNode { after }]);
        let change = |_| (begins + TICK * random.u32(..25), random.usize(..CONFIGS.len()));
        let config_changes = (0..4).map(change).collect();
        Self { release: release.unwrap(), released_at: begins + TICK * random.u32(..8), config_changes }
    }

    pub fn ends(&self) -> Instant {
        self.config_changes.iter().map(|(time, _)| *time).fold(self.released_at, Instant::max) + TICK
    }
}

pub fn create(server: &mut ApiServer) {
    server.store("namespaces", json!({ "metadata": { "name": NAMESPACE } }));
    for number in 0..NODES {
        store_node(server, &format!("node-{number}"), "True");
    }
    for config in 0..CONFIGS.len() {
        store_config(server, config, 0);
    }
    let workload = |kind: &str, name: &str, annotations: Value, container: Value| {
        let labels = json!({ "app": name });
        let template = json!({ "metadata": { "labels": labels }, "spec": { "containers": [container] } });
        json!({
            "apiVersion": "apps/v1",
            "kind": kind,
            "metadata": { "name": name, "annotations": annotations },
            // No controller of Deployments runs here, so one counts as observed for good.
            "status": { "observedGeneration": if kind == "Deployment" { u32::MAX } else { 0 } },
            "spec": { "selector": { "matchLabels": labels }, "template": template, "updateStrategy": { "type": "OnDelete" } },
        })
    };
    let guard = json!({
        "rollcall.internal/waves": "1,50%,100%",
        "rollcall.internal/soak": format!("{SOAK_SECONDS}s"),
        "rollcall.internal/max-down": MAX_DOWN.to_string(),
    });
    server.store(
        "daemonsets",
        workload("DaemonSet", "agent", guard, json!({ "name": "main", "image": "old" })),
    );
    let sources =
        json!([{ "configMapRef": { "name": CONFIGS[0].1 } }, { "secretRef": { "name": CONFIGS[1].1 } }]);
    let container = json!({ "name": "main", "image": "reader", "envFrom": sources });
    server.store(
        "deployments",
        workload("Deployment", "reader", json!({ "reloader.stakater.com/auto": "true" }), container),
    );
}

pub async fn run(server: Arc<Mutex<ApiServer>>, mut scenario: Scenario) {
    let mut kubelets = Kubelets::default();
    let mut is_released = false;
    loop {
        {
            let server = &mut *server.lock();
            if !is_released && scenario.released_at <= Instant::now() {
                let mut agent = agent(server).clone();
                agent["spec"]["template"]["spec"]["containers"][0]["image"] = "new".into();
                server.store("daemonsets", agent);
                server.note("the new image is set");
                is_released = true;
            }
            let due =
                Vec::from_iter(scenario.config_changes.extract_if(.., |(time, _)| *time <= Instant::now()));
            for (_, config) in due {
                server.note(format!("{} changes", CONFIGS[config].1));
                store_config(server, config, server.log.len());
            }
            record_revision(server);
            kubelets.advance_pods(server);
            kubelets.create_missing_pods(server);
        }
        sleep(TICK).await;
    }
}

pub fn agent(server: &ApiServer) -> &Value {
    server.get("daemonsets", "agent").unwrap()
}

/// The image of a pod or of a template. It also serves as the hash of its revision.
pub fn image(pod: &Value) -> &str {
    pod["spec"]["containers"][0]["image"].as_str().unwrap()
}

/// This fits both pods and nodes.
pub fn is_ready(object: &Value) -> bool {
    object["status"]["conditions"][0]["status"] == "True"
}

fn store_node(server: &mut ApiServer, name: &str, ready: &str) {
    let status =
        json!({ "conditions": [{ "type": "Ready", "status": ready }], "allocatable": { "pods": "10" } });
    server.store("nodes", json!({ "metadata": { "name": name }, "status": status }));
}

/// No value is used twice, so a reload can be told from the repeat of another.
fn store_config(server: &mut ApiServer, config: usize, value: usize) {
    let (resource, name) = CONFIGS[config];
    let field = if resource == "secrets" { "stringData" } else { "data" };
    server.store(resource, json!({ "metadata": { "name": name }, field: { "value": value.to_string() } }));
}

fn owned_by(agent: &Value, name: String) -> Value {
    let owner = json!({ "apiVersion": "apps/v1", "kind": "DaemonSet", "name": "agent", "uid": agent["metadata"]["uid"], "controller": true });
    let labels = json!({
        "app": "agent",
        "controller-revision-hash": image(&agent["spec"]["template"]),
        "pod-template-generation": agent["metadata"]["annotations"][TEMPLATE_GENERATION],
    });
    json!({ "name": name, "labels": labels, "ownerReferences": [owner] })
}

fn record_revision(server: &mut ApiServer) {
    let generation = agent(server)["metadata"]["generation"].clone();
    if agent(server)["status"]["observedGeneration"] == generation {
        return;
    }
    let mut agent = agent(server).clone();
    let template = &agent["spec"]["template"];
    let metadata = owned_by(&agent, format!("agent-{}", image(template)));
    let data = json!({ "spec": { "template": template } });
    server
        .store("controllerrevisions", json!({ "metadata": metadata, "revision": generation, "data": data }));
    agent["status"] = json!({ "observedGeneration": generation, "desiredNumberScheduled": NODES });
    server.store("daemonsets", agent);
}

#[derive(Default)]
struct Kubelets {
    /// The pods that have yet to become ready, and whether each will do harm.
    starting: BTreeMap<String, bool>,
    harmful_at: BTreeMap<String, Instant>,
    created: usize,
}

impl Kubelets {
    fn create_missing_pods(&mut self, server: &mut ApiServer) {
        let is_empty = |name: &&Value| server.all("pods").all(|pod| pod["spec"]["nodeName"] != **name);
        let ready_nodes =
            server.all("nodes").filter(|node| is_ready(node)).map(|node| &node["metadata"]["name"]);
        for node in Vec::from_iter(ready_nodes.filter(is_empty).cloned()) {
            self.created += 1;
            let name = format!("agent-{}", self.created);
            let mut spec = agent(server)["spec"]["template"]["spec"].clone();
            spec["nodeName"] = node;
            let pod = json!({ "metadata": owned_by(agent(server), name.clone()), "spec": spec });
            let updated = server.all("pods").filter(|pod| image(pod) == "new").count();
            let is_harmful = image(&pod) == "new"
                && match server.release {
                    Release::Good => false,
                    Release::Crashes { wave, .. } => {
                        updated >= WAVE_SIZES[..wave].last().copied().unwrap_or(0)
                    }
                    Release::BreaksCanaryNode { .. } => true,
                };
            self.starting.insert(name, is_harmful);
            server.store("pods", pod);
        }
    }

    fn advance_pods(&mut self, server: &mut ApiServer) {
        let now = timestamp();
        for (name, _) in self.harmful_at.extract_if(.., |_, time| *time <= Instant::now()) {
            let Some(mut pod) = server.get("pods", &name).cloned() else { continue };
            server.note(format!("{name} does harm"));
            if let Release::BreaksCanaryNode { .. } = server.release {
                store_node(server, pod["spec"]["nodeName"].as_str().unwrap(), "Unknown");
            } else {
                let crash = json!({ "terminated": { "exitCode": 1, "finishedAt": now } });
                pod["status"] = pod_status("False", crash);
                server.store("pods", pod);
            }
        }
        for (name, is_harmful) in std::mem::take(&mut self.starting) {
            let Some(mut pod) = server.get("pods", &name).cloned() else { continue };
            pod["status"] = pod_status("True", json!({ "running": { "startedAt": now } }));
            server.store("pods", pod);
            if is_harmful
                && let Release::Crashes { after, .. } | Release::BreaksCanaryNode { after } = server.release
            {
                self.harmful_at.insert(name, Instant::now() + after);
            }
        }
    }
}

fn pod_status(ready: &str, state: Value) -> Value {
    json!({
        "phase": "Running",
        "conditions": [{ "type": "Ready", "status": ready, "lastTransitionTime": timestamp() }],
        "containerStatuses": [{ "name": "main", "ready": ready == "True", "restartCount": 0, "state": state }],
    })
}
