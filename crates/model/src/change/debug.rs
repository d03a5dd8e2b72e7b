//! A debug container in a pod, and a pod for a shell on a node. Mirrors kubectl's `debug/profiles.go`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    api::{ImageReference, Problem, json::items},
    document::pointer,
};

/// A debug container cannot be removed, and a console can die before it deletes a node's pod. So both end by themselves.
pub const LIFETIME_SECONDS: u32 = 3600;

const NODE_SHELL_LABEL: &str = "rollcall.internal/node-shell";
pub const NODE_SHELL_CONTAINER: &str = "debugger";
/// This keeps a pod's name within the limit of 253, with its prefix and its suffix.
const MAX_NODE_NAME_IN_POD_NAME: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Debugger {
    pub image: String,
    pub profile: Profile,
    /// A few random letters or digits, which make the name of the container or the pod unique.
    pub suffix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Profile {
    General,
    Baseline,
    Restricted,
    Sysadmin,
}

impl Debugger {
    pub fn check(&self) -> Result<(), Problem> {
        match ImageReference::parse(&self.image) {
            Some(_) => Ok(()),
            None => Err(Problem::BadDebugImage { image: self.image.clone() }),
        }
    }

    pub fn container_name(&self) -> String {
        format!("debugger-{}", self.suffix)
    }

    pub fn pod_name(&self, node: &str) -> String {
        let node = String::from_iter(node.chars().take(MAX_NODE_NAME_IN_POD_NAME));
        format!("node-debugger-{}-{}", node.trim_end_matches(['.', '-']), self.suffix)
    }

    /// The pod with one more ephemeral container, which sees the processes of the container `target`.
    pub fn added_to(&self, pod: &Value, target: &str) -> Value {
        let mut container = self.container(&self.container_name());
        container["targetContainerName"] = target.into();
        if self.profile == Profile::General {
            container["securityContext"] = json!({ "capabilities": { "add": ["SYS_PTRACE"] } });
        }
        let all = items(&pod["spec"]["ephemeralContainers"]).cloned().chain([container]).collect();
        let mut pod = pod.clone();
        pointer::set(&mut pod, "/spec/ephemeralContainers", all);
        pod
    }

    /// A pod in the node's namespaces, with the node's files under `/host`.
    pub fn node_pod(&self, node: &str, namespace: &str) -> Value {
        let mut container = self.container(NODE_SHELL_CONTAINER);
        container["volumeMounts"] = json!([{ "name": "host-root", "mountPath": "/host" }]);
        json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": { "name": self.pod_name(node), "namespace": namespace, "labels": { NODE_SHELL_LABEL: "true" } },
            "spec": {
                "nodeName": node,
                "hostIPC": true,
                "hostNetwork": true,
                "hostPID": true,
                "containers": [container],
                "volumes": [{ "name": "host-root", "hostPath": { "path": "/" } }],
                "tolerations": [{ "operator": "Exists" }],
                "restartPolicy": "Never",
                "activeDeadlineSeconds": LIFETIME_SECONDS,
                "terminationGracePeriodSeconds": 1,
                "automountServiceAccountToken": false,
            },
        })
    }

    fn container(&self, name: &str) -> Value {
        let mut container =
            json!({ "name": name, "image": self.image, "command": ["sleep", LIFETIME_SECONDS.to_string()] });
        match self.profile {
            Profile::General | Profile::Baseline => {}
            Profile::Sysadmin => container["securityContext"] = json!({ "privileged": true }),
            Profile::Restricted => {
                container["securityContext"] = json!({
                    "runAsNonRoot": true,
                    "allowPrivilegeEscalation": false,
                    "capabilities": { "drop": ["ALL"] },
                    "seccompProfile": { "type": "RuntimeDefault" },
                });
            }
        }
        container
    }
}

pub fn is_node_shell(pod: &Value) -> bool {
    pod["metadata"]["labels"][NODE_SHELL_LABEL] == "true"
}

/// Whether the container runs. It fails if the kubelet has reported that it cannot start, or that it has ended.
pub fn has_started(pod: &Value, container: &str) -> Result<bool, Problem> {
    let mut statuses = ["ephemeralContainerStatuses", "containerStatuses"]
        .into_iter()
        .flat_map(|list| items(&pod["status"][list]));
    let state =
        statuses.find(|status| status["name"] == container).map_or(&Value::Null, |status| &status["state"]);
    let is_starting =
        |reason: &Value| reason.is_null() || reason == "ContainerCreating" || reason == "PodInitializing";
    let failure = if state["running"].is_object() {
        return Ok(true);
    } else if state["terminated"].is_object() {
        &state["terminated"]
    } else if !is_starting(&state["waiting"]["reason"]) {
        &state["waiting"]
    } else if pod["status"]["phase"] == "Failed" || pod["status"]["phase"] == "Succeeded" {
        &pod["status"]
    } else {
        return Ok(false);
    };
    let parts = Vec::from_iter(["reason", "message"].into_iter().filter_map(|field| failure[field].as_str()));
    Err(Problem::DebuggerDidNotStart { detail: parts.join(": ") })
}
