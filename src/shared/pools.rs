//! The words for node pools and their shares, which pages and commands have in common.

use rollcall_model::{
    api::{Name, Resource},
    change::forecast::ShareChange,
    view::{
        grouping::GroupName,
        pools::{Misfit, NodeSize},
    },
};

use crate::i18n::{describe, t};

pub fn pool_title(name: &GroupName) -> String {
    match name {
        GroupName::Value(value) if value.is_empty() => t!("group-empty"),
        GroupName::Value(value) => value.clone(),
        GroupName::Others => t!("pool-others"),
        GroupName::Unlabelled => t!("pool-none"),
    }
}

/// Only a share of exactly nothing reads as zero.
pub fn percent(percent: f64) -> String {
    if percent > 0.0 && percent < 0.05 { "<0.1%".into() } else { format!("{percent:.1}%") }
}

pub fn describe_share_change(ShareChange { pool, before, after }: &ShareChange) -> String {
    let [cpu, memory] = Resource::ALL.map(|resource| {
        let [before, after] = [before, after].map(|share| percent(share.percent(resource)));
        if before == after { after } else { format!("{before} → {after}") }
    });
    let pool = pool_title(&pool.clone().map_or(GroupName::Unlabelled, GroupName::Value));
    t!("share-change", pool = pool, cpu = cpu, memory = memory)
}

pub fn describe_misfit(
    agent: &Name,
    Misfit { resource, request, nodes, too_small, left, fits }: &Misfit,
) -> String {
    let size = |NodeSize { instance_type, allocatable }: &NodeSize| {
        let amount = allocatable.roughly(resource.name());
        if instance_type.is_empty() { amount } else { format!("{instance_type}, {amount}") }
    };
    let problem = t!(
        "misfit",
        agent = agent.to_string(),
        request = request.written(resource.name()),
        resource = describe("column", resource),
        count = *nodes,
        size = size(too_small),
        left = left.written(resource.name()),
    );
    let elsewhere =
        fits.as_ref().map_or_else(|| t!("misfit-everywhere"), |fits| t!("misfit-fits", size = size(fits)));
    format!("{problem} {elsewhere}")
}
