//! Random nodes, pods, DaemonSets and changes. They draw on few values, so that they often meet.

use fastrand::Rng;
use serde_json::{Value, json};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub const NAMESPACES: [&str; 2] = ["east", "west"];
pub const NODES: usize = 40;
const LABELS: [(&str, &[&str]); 3] =
    [("zone", &["a", "b", "c"]), ("disk", &["ssd", "hdd"]), ("size", &["1", "5", "20", "big"])];
const EFFECTS: [&str; 3] = ["NoSchedule", "NoExecute", "PreferNoSchedule"];

pub struct Random(pub Rng);

pub fn node_name(number: usize) -> String {
    format!("n{number:02}")
}

impl Random {
    pub fn chance(&mut self, percent: u8) -> bool {
        self.0.u8(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.0.usize(..all.len())].clone()
    }

    fn some(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> Value) -> Vec<Value> {
        (0..self.0.usize(..=most)).map(|_| make(self)).collect()
    }

    pub fn label(&mut self) -> (&'static str, &'static str) {
        let (key, values) = self.pick(&LABELS);
        (key, self.pick(values))
    }

    pub fn taint(&mut self) -> Value {
        json!({ "key": self.pick(&["team", "gpu"]), "value": self.pick(&["", "x", "y"]), "effect": self.pick(&EFFECTS) })
    }

    pub fn node(&mut self, number: usize) -> Value {
        let name = node_name(number);
        let mut labels = json!({ "host": name });
        for (key, values) in LABELS {
            if self.chance(85) {
                labels[key] = self.pick(values).into();
            }
        }
        // Only the first half is small, so that the others can be named by pods that no simulated kubelet refuses.
        let pods = if number < NODES / 2 { self.pick(&["2", "4", "110"]) } else { "110" };
        let room = json!({ "cpu": self.pick(&["1", "2", "4"]), "memory": self.pick(&["1Gi", "3000M"]), "pods": pods, "example.com/gpu": self.pick(&["0", "1", "2"]) });
        let trouble = self.pick(&["DiskPressure", "MemoryPressure", "PIDPressure", "NetworkUnavailable"]);
        let conditions = [("Ready", true), (trouble, self.chance(20))];
        let conditions = conditions
            .map(|(name, holds)| json!({ "type": name, "status": if holds { "True" } else { "False" } }));
        let taints = Vec::from_iter(self.chance(35).then(|| self.taint()));
        json!({
            "apiVersion": "v1", "kind": "Node", "metadata": { "name": name, "labels": labels },
            "spec": { "taints": taints, "unschedulable": self.chance(10) },
            "status": { "capacity": room, "allocatable": room, "conditions": conditions },
        })
    }

    /// A bare pod. A toleration of one second is seen to end.
    pub fn tenant(&mut self, name: &str, node: &str) -> Value {
        let mut spec = json!({ "nodeName": node, "containers": [self.container("main")], "tolerations": self.some(2, |random| random.toleration(&[1, 3600])) });
        if self.chance(30) {
            spec["tolerations"] = json!([{ "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": self.pick(&[1, 3600]) }]);
        }
        if self.chance(15) {
            spec["affinity"]["podAntiAffinity"][REQUIRED] = json!([self.pod_term(&["noisy"])]);
        }
        let metadata = json!({ "name": name, "namespace": self.pick(&NAMESPACES), "labels": { "role": self.pick(&["db", "cache"]) } });
        json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec })
    }

    pub fn daemon_set(&mut self, namespace: &str, name: &str) -> Value {
        let mut spec = json!({ "containers": [self.container("main")], "tolerations": self.some(3, |random| random.toleration(&[3600])) });
        if self.chance(25) {
            let (key, value) = self.label();
            spec["nodeSelector"][key] = value.into();
        }
        if self.chance(35) {
            let terms = [self.node_term()].into_iter().chain(self.some(1, Self::node_term));
            spec["affinity"]["nodeAffinity"][REQUIRED]["nodeSelectorTerms"] = terms.collect();
        }
        for rule in ["podAffinity", "podAntiAffinity"] {
            if self.chance(18) {
                spec["affinity"][rule][REQUIRED] = json!([self.pod_term(&["db", "cache"])]);
            }
        }
        spec["hostNetwork"] = self.chance(25).into();
        if self.chance(8) {
            spec["nodeName"] = node_name(self.0.usize(NODES / 2..NODES)).into();
            spec["containers"] = json!([{ "name": "main", "image": "agent" }]);
        } else if self.chance(10) {
            spec["containers"][0]["resources"] = json!({});
            spec["resources"][self.pick(&["requests", "limits"])]["cpu"] =
                self.pick(&["900m", "1500m"]).into();
        } else {
            spec["initContainers"] =
                (0..self.0.usize(..3)).map(|number| self.init_container(number)).collect();
        }
        let labels = json!({ "app": name, "role": self.pick(&["agent", "noisy"]) });
        let strategy = match self.chance(15) {
            true => json!({ "type": "OnDelete" }),
            false => json!({ "type": "RollingUpdate", "rollingUpdate": { "maxUnavailable": 1000 } }),
        };
        json!({
            "apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": { "name": name, "namespace": namespace },
            "spec": { "selector": { "matchLabels": { "app": name } }, "updateStrategy": strategy, "template": { "metadata": { "labels": labels }, "spec": spec } },
        })
    }

    fn toleration(&mut self, seconds: &[i64]) -> Value {
        let mut toleration = self.taint();
        if self.chance(60) {
            (toleration["operator"], toleration["value"]) = ("Exists".into(), "".into());
            toleration["key"] = self.pick(&["", "team", "team", "gpu", "gpu"]).into();
        }
        if self.chance(35) {
            toleration["effect"] = "".into();
        } else if toleration["effect"] == "NoExecute" && self.chance(80) {
            toleration["tolerationSeconds"] = self.pick(seconds).into();
        }
        toleration
    }

    fn container(&mut self, name: &str) -> Value {
        let mut container = json!({ "name": name, "image": "agent" });
        for (resource, amounts) in [("cpu", ["100m", "0.5", "1"]), ("memory", ["0", "512Mi", "1G"])] {
            if self.chance(35) {
                container["resources"][self.pick(&["requests", "limits"])][resource] =
                    self.pick(&amounts).into();
            }
        }
        if self.chance(8) {
            container["resources"]["limits"]["example.com/gpu"] = 1.into();
        }
        if self.chance(35) {
            let port = self.pick(&[9100, 9200]);
            let (protocol, address) =
                (self.pick(&["TCP", "TCP", "UDP"]), self.pick(&["", "", "127.0.0.1", "127.0.0.2"]));
            container["ports"] = json!([{ "containerPort": port, "protocol": protocol, "hostIP": address }]);
            if self.chance(70) {
                container["ports"][0]["hostPort"] = port.into();
            }
        }
        container
    }

    fn init_container(&mut self, number: usize) -> Value {
        let mut init = self.container(&format!("init-{number}"));
        if self.chance(50) {
            init["restartPolicy"] = "Always".into();
        }
        init
    }

    fn node_term(&mut self) -> Value {
        let expression = |random: &mut Self| {
            let (key, value) = random.label();
            match random.pick(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]) {
                operator @ ("Gt" | "Lt") => {
                    json!({ "key": "size", "operator": operator, "values": [random.pick(&["1", "5", "10"])] })
                }
                operator @ ("In" | "NotIn") => {
                    json!({ "key": key, "operator": operator, "values": [value, random.label().1] })
                }
                operator => json!({ "key": key, "operator": operator }),
            }
        };
        let mut term = json!({ "matchExpressions": self.some(2, expression) });
        if self.chance(20) {
            let (operator, name) = (self.pick(&["In", "NotIn"]), node_name(self.0.usize(..NODES)));
            term["matchFields"] = json!([{ "key": "metadata.name", "operator": operator, "values": [name] }]);
        }
        term
    }

    fn pod_term(&mut self, roles: &[&str]) -> Value {
        let mut term = json!({ "labelSelector": { "matchLabels": { "role": self.pick(roles) } }, "topologyKey": self.pick(&["host", "host", "zone"]) });
        match self.0.u8(..5) {
            0 => term["namespaces"] = json!([self.pick(&NAMESPACES)]),
            1 => term["namespaceSelector"] = json!({}),
            2 => {
                term["namespaceSelector"]["matchLabels"]["kubernetes.io/metadata.name"] =
                    self.pick(&NAMESPACES).into()
            }
            _ => {}
        }
        term
    }
}
