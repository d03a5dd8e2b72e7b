//! Random policies, and DaemonSets that meet them. Each namespace picks its own, by its labels and its objects.

use serde_json::{Value, json};

use super::random::{Random, node_name};
use crate::support::webhooks::mutating_webhook;

/// The tenants have the first four. The last outranks them, and may not preempt.
const PRIORITIES: [(&str, i32); 6] =
    [("p1", 1), ("p2", 2), ("p3", 3), ("p4", 4), ("high", 100), ("polite", 100)];
pub const TENANTS_PER_NODE: usize = 3;

fn object(version: &str, kind: &str, name: &str, mut fields: Value) -> Value {
    json_patch::merge(
        &mut fields,
        &json!({ "apiVersion": version, "kind": kind, "metadata": { "name": name } }),
    );
    fields
}

/// The classes, the admission policy and the webhook, which last for the whole test.
pub async fn of_cluster() -> Vec<Value> {
    let mut all = Vec::from_iter(PRIORITIES.map(|(name, value)| {
        let policy = if name == "polite" { "Never" } else { "PreemptLowerPriority" };
        object(
            "scheduling.k8s.io/v1",
            "PriorityClass",
            name,
            json!({ "value": value, "preemptionPolicy": policy }),
        )
    }));
    for (name, fields) in [
        ("zoned", json!({ "handler": "a", "scheduling": { "nodeSelector": { "zone": "a" } } })),
        ("heavy", json!({ "handler": "b", "overhead": { "podFixed": { "cpu": "350m" } } })),
    ] {
        all.push(object("node.k8s.io/v1", "RuntimeClass", name, fields));
    }
    let version = "admissionregistration.k8s.io/v1";
    let rules = json!([{ "apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"] }]);
    let labelled = |key: &str| json!({ "matchExpressions": [{ "key": key, "operator": "Exists" }] });
    let validations = json!([{ "expression": "'team' in object.metadata.labels", "message": "name a team" }]);
    let policy =
        json!({ "spec": { "matchConstraints": { "resourceRules": rules }, "validations": validations } });
    let binding = json!({ "spec": { "policyName": "team", "validationActions": ["Deny"], "matchResources": { "namespaceSelector": labelled("policy") } } });
    all.push(object(version, "ValidatingAdmissionPolicy", "team", policy));
    all.push(object(version, "ValidatingAdmissionPolicyBinding", "team", binding));
    all.push(mutating_webhook("inject", injection).await);
    all
}

/// The webhook's patch goes by a label of the pod.
fn injection(pod: &Value) -> Value {
    let amounts = json!({ "cpu": "250m", "memory": "64Mi" });
    let sidecar =
        json!({ "name": "proxy", "image": "proxy", "resources": { "requests": amounts, "limits": amounts } });
    match pod["metadata"]["labels"]["wants"].as_str() {
        Some("disk") => json!([{ "op": "add", "path": "/spec/nodeSelector", "value": { "disk": "ssd" } }]),
        _ => json!([{ "op": "add", "path": "/spec/containers/-", "value": sidecar }]),
    }
}

impl Random {
    pub fn plain_node(&mut self, number: usize) -> Value {
        let name = node_name(number);
        let mut labels = json!({ "host": name, "disk": self.pick(&["ssd", "ssd", "hdd"]) });
        if self.chance(90) {
            labels["zone"] = self.pick(&["a", "a", "b", "c"]).into();
        }
        let room = json!({ "cpu": self.pick(&["2", "2", "3"]), "memory": "2Gi", "pods": self.pick(&["3", "110", "110", "110"]) });
        let status = json!({ "capacity": room, "allocatable": room, "conditions": [{ "type": "Ready", "status": "True" }] });
        object("v1", "Node", &name, json!({ "metadata": { "labels": labels }, "status": status }))
    }

    pub fn ranked_tenant(&mut self, name: &str, node: &str) -> Value {
        let requests =
            json!({ "cpu": self.pick(&["200m", "500m", "650m"]), "memory": self.pick(&["100Mi", "600Mi"]) });
        let containers =
            json!([{ "name": "main", "image": "tenant", "resources": { "requests": requests } }]);
        let spec = json!({ "nodeName": node, "priorityClassName": self.pick(&PRIORITIES[..4]).0, "containers": containers });
        object(
            "v1",
            "Pod",
            name,
            json!({ "metadata": { "labels": { "role": self.pick(&["db", "web", "web", "batch"]) } }, "spec": spec }),
        )
    }

    /// The namespace comes first.
    pub fn policies(&mut self, namespace: &str) -> Vec<Value> {
        let mut labels = json!({});
        for (key, value, percent) in [
            ("pod-security.kubernetes.io/enforce", "baseline", 25),
            ("policy", "on", 25),
            ("inject", "on", 30),
        ] {
            if self.chance(percent) {
                labels[key] = value.into();
            }
        }
        let mut all = vec![object("v1", "Namespace", namespace, json!({ "metadata": { "labels": labels } }))];
        if self.chance(40) {
            let mut limit = json!({ "type": "Container", "default": { "cpu": self.pick(&["400m", "900m", "9"]), "memory": "128Mi" } });
            if self.chance(50) {
                limit["defaultRequest"]["cpu"] = self.pick(&["100m", "400m"]).into();
            }
            if self.chance(25) {
                limit["max"]["memory"] = "512Mi".into();
            }
            all.push(object("v1", "LimitRange", "range", json!({ "spec": { "limits": [limit] } })));
        }
        if self.chance(35) {
            let (resource, amount) = self.pick(&[
                ("pods", "25"),
                ("count/pods", "40"),
                ("pods", "100"),
                ("requests.cpu", "20"),
                ("cpu", "60"),
                ("limits.cpu", "30"),
                ("requests.memory", "4Gi"),
                ("limits.memory", "30Gi"),
            ]);
            let mut spec = json!({ "hard": { resource: amount } });
            if self.chance(25) {
                spec["scopeSelector"]["matchExpressions"] = json!([self.pick(&[
                    json!({ "scopeName": "PriorityClass", "operator": "In", "values": ["polite"] }),
                    json!({ "scopeName": "NotBestEffort", "operator": "Exists" }),
                ])]);
            }
            all.push(object("v1", "ResourceQuota", "quota", json!({ "spec": spec })));
        }
        all
    }

    /// Where pods compete for a quota or for a topology, the cluster decides which nodes get one. Such a pod does not
    /// preempt, or its victims would be up to chance too.
    pub fn governed_daemon_set(&mut self, has_quota: bool, is_new: bool) -> Value {
        let mut container = json!({ "name": "main", "image": "agent" });
        for (resource, amounts) in
            [("cpu", ["100m", "600m", "1100m"]), ("memory", ["64Mi", "256Mi", "900Mi"])]
        {
            if self.chance(65) {
                container["resources"][self.pick(&["requests", "limits", "limits"])][resource] =
                    self.pick(&amounts).into();
            }
        }
        let mut labels = json!({ "app": "agent", "wants": self.pick(&["proxy", "proxy", "disk"]) });
        if self.chance(75) {
            labels["team"] = "a".into();
        }
        let mut spec = json!({ "containers": [container], "hostPID": self.chance(20) });
        if self.chance(8) {
            spec["serviceAccountName"] = "absent".into();
        }
        if self.chance(35) {
            spec["runtimeClassName"] =
                self.pick(&["zoned", "zoned", "heavy", "heavy", "heavy", "absent"]).into();
        }
        let mut competes = has_quota;
        if self.chance(25) {
            let mut rule = json!({
                "maxSkew": self.pick(&[1, 3]), "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule",
                "labelSelector": { "matchLabels": { "app": "agent" } }, "minDomains": self.pick(&[1, 1, 4]),
            });
            if is_new && !has_quota && self.chance(50) {
                (rule["nodeAffinityPolicy"], competes) = ("Ignore".into(), true);
            }
            spec["topologySpreadConstraints"] = json!([rule]);
        }
        if self.chance(70) {
            let classes: &[_] = if competes {
                &["polite"]
            } else {
                &["p2", "p3", "high", "high", "high", "polite", "absent"]
            };
            spec["priorityClassName"] = self.pick(classes).into();
        }
        let strategy = json!({ "rollingUpdate": { "maxUnavailable": 1000 } });
        let template = json!({ "metadata": { "labels": labels }, "spec": spec });
        let spec = json!({ "selector": { "matchLabels": { "app": "agent" } }, "updateStrategy": strategy, "template": template });
        object("apps/v1", "DaemonSet", "agent", json!({ "spec": spec }))
    }
}
