//! Changes that would get a DaemonSet's pod onto a node.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Change, TaintEdit,
    relabel::{Level, Relabel},
};
use crate::{
    api::{
        Quantity, Target,
        json::items,
        paths::{POD_SPEC, REQUIRED_AFFINITY},
    },
    document::pointer,
    object::{
        Node,
        placement::{HostPort, Placement, Requirements},
        taint::{AUTOMATIC_TAINT_PREFIX, Taint},
    },
    scheduling::Reason,
};

const HIGHEST_PRIORITY: &str = "system-node-critical";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Fix {
    Tolerate {
        taint: String,
    },
    DropNodeName,
    DropSelector {
        key: String,
    },
    DropAffinity,
    /// Lowers each container's request in proportion, until the pod's is at most `room`.
    Shrink {
        resource: String,
        room: String,
    },
    DropHostPort {
        port: String,
    },
    DropPodAffinity,
    DropAntiAffinity,
    Preempt,
    Label {
        key: String,
        value: String,
    },
    Untaint {
        taint: String,
    },
}

impl Fix {
    /// `room` is the least that the nodes concerned have left of a resource.
    pub(crate) fn all_for(
        reason: &Reason,
        placement: &Placement,
        nodes: &[&Node],
        room: impl Fn(&str) -> Quantity,
    ) -> Vec<Self> {
        let is_within_reach = |node: &&Node| {
            placement
                .demand
                .requests
                .iter()
                .all(|(resource, wanted)| node.allocatable.get(resource) >= Some(wanted))
        };
        let preempt = placement.priority_class != HIGHEST_PRIORITY && nodes.iter().any(is_within_reach);
        let preempt = preempt.then_some(Self::Preempt);
        match reason.clone() {
            Reason::OtherNode { .. } => vec![Self::DropNodeName],
            Reason::Selector { key, value } => {
                // A label that is there, such as the node's system or zone, states a fact that others rely on.
                let is_new = nodes.iter().all(|node| !node.labels.contains_key(&key));
                let label = is_new.then(|| Self::Label { key: key.clone(), value });
                label.into_iter().chain([Self::DropSelector { key }]).collect()
            }
            Reason::Affinity { .. } | Reason::VoidAffinity => vec![Self::DropAffinity],
            // Kubernetes would put its own taints straight back.
            Reason::Taint { taint } if taint.starts_with(AUTOMATIC_TAINT_PREFIX) => {
                vec![Self::Tolerate { taint }]
            }
            Reason::Taint { taint } => vec![Self::Tolerate { taint: taint.clone() }, Self::Untaint { taint }],
            Reason::NoRoom { resource, .. }
                if ["cpu", "memory", "ephemeral-storage"].contains(&resource.as_str()) =>
            {
                let room = room(&resource).max(Quantity::ZERO).written(&resource);
                [Self::Shrink { resource, room }].into_iter().chain(preempt).collect()
            }
            // On the host network the program would still want the port.
            Reason::PortTaken { port } if !placement.demand.host_network => vec![Self::DropHostPort { port }],
            Reason::NoNeighbour { .. } => vec![Self::DropPodAffinity],
            Reason::ShunsNeighbour { .. } => vec![Self::DropAntiAffinity],
            Reason::NoRoom { .. }
            | Reason::PortTaken { .. }
            | Reason::TooManyPods
            | Reason::ShunnedByNeighbour { .. } => Vec::from_iter(preempt),
            _ => Vec::new(),
        }
    }

    pub fn changes_nodes(&self) -> bool {
        matches!(self, Self::Label { .. } | Self::Untaint { .. })
    }

    pub fn change(self, daemon_set: Target, nodes: Vec<Target>) -> Change {
        match self {
            Self::Label { key, value } => Change::Relabel {
                targets: nodes,
                edit: Relabel { level: Level::Workload, metadata: json!({ "labels": { key: value } }) },
            },
            Self::Untaint { taint } => {
                let remove = vec![Taint { value: String::new(), ..Taint::parse(&taint) }];
                Change::Taint { targets: nodes, edit: TaintEdit { remove, ..TaintEdit::default() } }
            }
            fix => Change::Fix { target: daemon_set, fix },
        }
    }

    pub fn applied_to(&self, daemon_set: &Value) -> Value {
        let mut pod = pointer::get(daemon_set, POD_SPEC).clone();
        let rule = |name: &str| format!("/affinity/{name}/{REQUIRED_AFFINITY}");
        match self {
            Self::Tolerate { taint } => {
                let all =
                    items(&pod["tolerations"]).cloned().chain([Taint::parse(taint).toleration()]).collect();
                pointer::set(&mut pod, "/tolerations", all);
            }
            Self::DropNodeName => prune(&mut pod, "/nodeName"),
            Self::DropSelector { key } => prune(&mut pod, &pointer::child("/nodeSelector", key)),
            Self::DropAffinity => prune(&mut pod, &rule("nodeAffinity")),
            Self::DropPodAffinity => prune(&mut pod, &rule("podAffinity")),
            Self::DropAntiAffinity => prune(&mut pod, &rule("podAntiAffinity")),
            Self::Shrink { resource, room } => {
                shrink(&mut pod, resource, Quantity::parse(room).unwrap_or_default())
            }
            Self::DropHostPort { port } => {
                let ports = containers(&pod).into_iter().flat_map(|at| places(&pod, &format!("{at}/ports")));
                let is_it = |at: &String| {
                    HostPort::of(pointer::get(&pod, at), false).is_some_and(|own| own.to_string() == *port)
                };
                for at in ports.filter(is_it).collect::<Vec<_>>() {
                    ["hostPort", "hostIP"]
                        .iter()
                        .for_each(|field| prune(&mut pod, &pointer::child(&at, field)));
                }
            }
            Self::Preempt => {
                ["/priority", "/preemptionPolicy"].iter().for_each(|at| prune(&mut pod, at));
                pointer::set(&mut pod, "/priorityClassName", HIGHEST_PRIORITY.into());
            }
            Self::Label { .. } | Self::Untaint { .. } => {}
        }
        let mut fixed = daemon_set.clone();
        pointer::set(&mut fixed, POD_SPEC, pod);
        fixed
    }
}

fn shrink(pod: &mut Value, resource: &str, room: Quantity) {
    let wanted = Requirements::of(pod).request(resource);
    for holder in containers(pod).into_iter().chain([String::new()]).filter(|_| wanted > room) {
        let at = |kind: &str| pointer::child(&format!("{holder}/resources/{kind}"), resource);
        if let Some(own) =
            ["requests", "limits"].iter().find_map(|kind| Quantity::of(pointer::get(pod, &at(kind))))
        {
            pointer::set(pod, &at("requests"), own.scaled(room, wanted, resource).written(resource).into());
        }
    }
}

fn containers(pod: &Value) -> Vec<String> {
    ["/initContainers", "/containers"].iter().flat_map(|list| places(pod, list)).collect()
}

/// Of a list's items.
fn places(pod: &Value, list: &str) -> Vec<String> {
    (0..items(pointer::get(pod, list)).count()).map(|index| format!("{list}/{index}")).collect()
}

/// Removes a field, and the maps that this leaves empty.
fn prune(pod: &mut Value, at: &str) {
    pointer::remove(pod, at);
    if let Some((parent, _)) = at.rsplit_once('/').filter(|(parent, _)| !parent.is_empty())
        && *pointer::get(pod, parent) == json!({})
    {
        prune(pod, parent);
    }
}
