//! What the nodes mean for a pod template.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use serde::{Deserialize, Serialize};

use super::{Name, Scene};
use crate::{
    access::Kind,
    placement::{Doubt, Judge, Placement, Reason, World},
    problem::Problem,
    record::{Node, Pod},
    suggest::{NodeFact, Suggestions},
    workload::WorkloadKind,
};

const MAX_TAINTS: usize = 12;
const MAX_GROUPS: usize = 12;
const NAMED_NODES: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Eligibility {
    pub total: usize,
    /// By name, labels and taints.
    pub matching: usize,
    /// Those of them that the scheduler would accept.
    pub fitting: usize,
    /// The first few that fit.
    pub nodes: Vec<String>,
    /// The largest few groups of those that do not.
    pub refusals: Vec<(Vec<Reason>, usize)>,
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    pub eligibility: Eligibility,
    /// The first few of the cluster's taints that it does not tolerate.
    pub untolerated: Vec<String>,
}

impl Eligibility {
    /// For the first pod of a template. The workload's `own` pods make way for it.
    pub fn of<'a>(
        placement: &'a Placement,
        mut world: World<'a>,
        own: impl IntoIterator<Item = &'a Pod>,
    ) -> Self {
        own.into_iter().for_each(|pod| world.remove(pod));
        let (judge, nodes) = (Judge::new(placement, &world), world.nodes());
        let (mut matching, mut fitting, mut refusals) = (0, Vec::new(), BTreeMap::new());
        for node in &nodes {
            let verdict = judge.verdict(node, &world);
            matching += usize::from(verdict.should_run());
            match verdict.into_reasons() {
                reasons if reasons.is_empty() => fitting.push(&node.meta.name),
                reasons => *refusals.entry(reasons).or_default() += 1,
            }
        }
        let mut refusals = Vec::from_iter(refusals);
        refusals.sort_by_key(|(_, count)| Reverse(*count));
        refusals.truncate(MAX_GROUPS);
        let matters = |doubt: &Doubt| *doubt != Doubt::Preemption || matching > fitting.len();
        Self {
            total: nodes.len(),
            matching,
            fitting: fitting.len(),
            doubts: placement.doubts.iter().copied().filter(matters).collect(),
            nodes: fitting.into_iter().take(NAMED_NODES).cloned().collect(),
            refusals,
        }
    }

    /// On the nodes as they are.
    pub(super) fn now<'a>(
        scene: &Scene<'a>,
        placement: &'a Placement,
        own: impl IntoIterator<Item = &'a Pod>,
    ) -> Self {
        let mut found = Self::of(placement, World::new(scene.index), own);
        found.doubts.extend(scene.access.check(Kind::Pods, None).err().map(|_| Doubt::OtherPods));
        found
    }
}

/// `edited` is the workload that the template is meant for, if it exists.
pub(super) fn reach(
    scene: &Scene<'_>,
    placement: &Placement,
    edited: Option<&(WorkloadKind, Name)>,
) -> Result<Reach, Problem> {
    scene.access.check(Kind::Nodes, None)?;
    let workload = edited.and_then(|(kind, name)| scene.workload(*kind, name).ok());
    let own = workload.into_iter().flat_map(|workload| scene.index.pods_of(&workload.meta));
    let taints = scene.index.nodes.iter().flat_map(|node| &node.taints);
    let untolerated: BTreeSet<_> = taints.filter(|taint| !placement.tolerates(taint)).collect();
    Ok(Reach {
        eligibility: Eligibility::now(scene, placement, own),
        untolerated: untolerated.into_iter().take(MAX_TAINTS).map(ToString::to_string).collect(),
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
        NodeFact::Resource => node.offers().collect(),
    }
}
