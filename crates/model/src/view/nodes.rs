//! What the nodes mean for a pod template that is being written.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Scene;
use crate::{
    access::Kind,
    placement::Placement,
    problem::Problem,
    record::Node,
    suggest::{NodeFact, Suggestions},
};

const MAX_TAINTS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    /// The nodes that should run a pod.
    pub matching: usize,
    pub total: usize,
    /// The first few of the cluster's taints that it does not tolerate.
    pub untolerated: Vec<String>,
}

pub(super) fn reach(scene: &Scene<'_>, placement: &Placement) -> Result<Reach, Problem> {
    scene.access.check(Kind::Nodes, None)?;
    let (nodes, should_run) = (|| scene.index.nodes.iter(), placement.should_run());
    let untolerated = nodes().flat_map(|node| &node.taints).filter(|taint| !placement.tolerates(taint));
    let untolerated: BTreeSet<_> = untolerated.map(ToString::to_string).collect();
    Ok(Reach {
        matching: nodes().filter(|node| should_run(node)).count(),
        total: nodes().count(),
        untolerated: untolerated.into_iter().take(MAX_TAINTS).collect(),
    })
}

/// `key` is the label or taint whose values are wanted.
pub fn suggest(scene: &Scene<'_>, fact: NodeFact, key: &str, typed: &str) -> Result<Suggestions, Problem> {
    scene.access.check(Kind::Nodes, None)?;
    let found: BTreeSet<_> = scene.index.nodes.iter().flat_map(|node| facts(node, fact, key)).collect();
    Ok(Suggestions::matching(typed, found.into_iter().filter(|text| !text.is_empty())))
}

fn facts<'a>(node: &'a Node, fact: NodeFact, key: &str) -> Vec<&'a String> {
    let taints = node.taints.iter();
    match fact {
        NodeFact::Name => vec![&node.meta.name],
        NodeFact::LabelKey => node.labels.keys().collect(),
        NodeFact::LabelValue => node.labels.get(key).into_iter().collect(),
        NodeFact::TaintKey => taints.map(|taint| &taint.key).collect(),
        NodeFact::TaintValue => taints.filter(|taint| taint.key == key).map(|taint| &taint.value).collect(),
        NodeFact::Resource => node.resources.iter().collect(),
    }
}
