//! How long a verdict on every node takes, with 5,000 nodes and 150,000 pods put straight into an index.

use std::{hint::black_box, sync::Arc, time::Instant};

use rollcall_model::{
    api::Quantity,
    cache::Index,
    object::{
        Meta, Node, Phase, Pod, Template,
        placement::{Placement, PodCreator},
        taint::Taint,
    },
    scheduling::{Eligibility, SimulatedCluster},
};
use serde_json::{Value, json};

const NODES: usize = 5000;
const PODS_ON_EACH: usize = 30;
const RUNS: usize = 21;
const HOST: &str = "kubernetes.io/hostname";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

fn main() {
    let index = cluster();
    let requests = json!({ "requests": { "cpu": "250m", "memory": "512Mi" } });
    let plain = json!({ "containers": [{ "resources": requests }] });
    let zones = json!([{ "key": "zone", "operator": "In", "values": ["zone-0", "zone-1"] }]);
    let every_rule = json!({
        "containers": [{ "resources": requests, "ports": [{ "hostPort": 9100 }] }],
        "nodeSelector": { "os": "linux" },
        "tolerations": [{ "key": "gpu", "operator": "Exists" }],
        "affinity": {
            "nodeAffinity": { REQUIRED: { "nodeSelectorTerms": [{ "matchExpressions": zones }] } },
            "podAffinity": beside("app-1", "zone"),
            "podAntiAffinity": beside("app-2", HOST),
        },
    });
    println!("A verdict on {NODES} nodes with {} pods; the target is 20 ms", NODES * PODS_ON_EACH);
    for (name, spec) in [("requests only", plain), ("every kind of rule", every_rule)] {
        let placement = Placement::of(&json!({ "spec": spec }), "default", PodCreator::DaemonSet);
        let eligibility = || Eligibility::of(black_box(&placement), SimulatedCluster::new(&index), []);
        let mut times = [(); RUNS].map(|()| {
            let start = Instant::now();
            black_box(eligibility());
            start.elapsed()
        });
        times.sort();
        println!(
            "  {name}: median {:.1?}, slowest {:.1?}; {} fit",
            times[RUNS / 2],
            times[RUNS - 1],
            eligibility().fitting
        );
    }
}

fn beside(app: &str, topology: &str) -> Value {
    json!({ REQUIRED: [{ "labelSelector": { "matchLabels": { "app": app } }, "topologyKey": topology }] })
}

/// 600 apps, of which every tenth keeps its pods apart.
fn cluster() -> Index {
    let template = |app: usize| {
        let name = format!("app-{app}");
        let affinity = app.is_multiple_of(10).then(|| json!({ "podAntiAffinity": beside(&name, HOST) }));
        let spec = json!({ "containers": [{ "resources": { "requests": { "cpu": "100m", "memory": "256Mi" } } }], "affinity": affinity });
        let pod = json!({ "metadata": { "labels": { "app": name, "team": "shop" } }, "spec": spec });
        Arc::new(Template::new(&pod["spec"], Placement::of(&pod, "default", PodCreator::Nobody)))
    };
    let (mut index, templates) = (Index::default(), Vec::from_iter((0..600).map(template)));
    for number in 0..NODES {
        let node = node(number);
        for serial in number * PODS_ON_EACH..(number + 1) * PODS_ON_EACH {
            index.pods.insert(Pod {
                meta: Meta { namespace: "default".into(), name: format!("pod-{serial}"), ..Meta::default() },
                node: node.meta.name.clone(),
                bound: true,
                phase: Phase::Running,
                template: Arc::clone(&templates[serial % templates.len()]),
                ..Pod::default()
            });
        }
        index.nodes.insert(node);
    }
    index
}

fn node(number: usize) -> Node {
    let name = format!("node-{number:04}");
    let labels = [(HOST, name.clone()), ("zone", format!("zone-{}", number % 3)), ("os", "linux".into())];
    let allocatable = [("cpu", "8"), ("memory", "32Gi"), ("pods", "110")];
    Node {
        meta: Meta { name, ..Meta::default() },
        labels: labels.map(|(key, value)| (key.into(), value)).into(),
        taints: Vec::from_iter(number.is_multiple_of(10).then(|| Taint::parse("gpu=true:NoSchedule"))),
        allocatable: allocatable
            .map(|(name, text)| (name.into(), Quantity::parse(text).unwrap_or_default()))
            .into(),
        ..Node::default()
    }
}
