//! Which nodes a pod template fits, and the values that the form suggests from the nodes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

#[cfg(feature = "compat")]
pub use crate::compat::in_view_reach::*;
use crate::{
    api::{Kind, Name, Problem, WorkloadKind},
    cache::Snapshot,
    editor::suggest::{NodeFact, Suggestions},
    object::{Node, placement::Placement},
    scheduling,
};

const MAX_TAINTS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TemplateFit {
    pub eligibility: scheduling::Eligibility,
    /// The first few of the cluster's taints that the template does not tolerate.
    pub untolerated: Vec<String>,
}

/// `edited` is the workload that the template is meant for, if it exists.
pub(super) fn template_fit(
    snapshot: &Snapshot<'_>,
    placement: &Placement,
    edited: Option<&(WorkloadKind, Name)>,
) -> Result<TemplateFit, Problem> {
    snapshot.access.check(Kind::Nodes, None)?;
    let workload = edited.and_then(|(kind, name)| snapshot.workload(*kind, name).ok());
    let own = workload.into_iter().flat_map(|workload| snapshot.index.pods_of(&workload.meta));
    let taints = snapshot.index.nodes.iter().flat_map(|node| &node.taints);
    let untolerated: BTreeSet<_> = taints.filter(|taint| !placement.tolerates(taint)).collect();
    Ok(TemplateFit {
        eligibility: scheduling::Eligibility::now(snapshot, placement, own),
        untolerated: untolerated.into_iter().take(MAX_TAINTS).map(ToString::to_string).collect(),
    })
}

/// `key` is the label or taint whose values are wanted.
pub fn suggest(
    snapshot: &Snapshot<'_>,
    fact: NodeFact,
    key: &str,
    typed: &str,
) -> Result<Suggestions, Problem> {
    snapshot.access.check(Kind::Nodes, None)?;
    let found: BTreeSet<_> = snapshot.index.nodes.iter().flat_map(|node| facts(node, fact, key)).collect();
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
        NodeFact::Resource => node.offers().collect(),
    }
}
