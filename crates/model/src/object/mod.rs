//! The compact records that are parsed from one object each, and cached in its place. Times are Unix seconds.
//!
//! It may not know the cache, so no rule here compares an object with the rest of the cluster.

pub mod accepted_gaps;
mod budget;
pub mod certificates;
pub mod config;
pub mod drain;
mod event;
pub mod guard;
mod meta;
mod node;
pub mod ownership;
pub mod placement;
mod pod;
pub(crate) mod pod_name;
mod quota;
pub mod reload;
mod revision;
mod rollback_causes;
mod rollout_condition;
mod rollout_status;
mod rollout_verdict;
pub mod taint;
mod template;
mod workload;

pub(crate) use self::template::remove_restarts;
pub use self::{
    budget::Budget,
    event::Event,
    meta::{Meta, Namespace, Owner},
    node::{Condition, Node, NodeInfo, NodeOutage, Platform},
    pod::{ContainerFailure, Crash, Phase, Pod},
    quota::Quota,
    revision::Revision,
    rollback_causes::RollbackCauses,
    rollout_condition::{ConditionKind, RolloutCondition},
    rollout_status::RolloutStatus,
    rollout_verdict::RolloutVerdict,
    template::{
        Container, Template, pod_template, template_digest, template_digest_without_restarts,
        without_restarts,
    },
    workload::{Counts, Strategy, Workload},
};
