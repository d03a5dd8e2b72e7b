//! What the summary beside the form says about the workload that is being written.

use serde_json::Value;

use super::form::UnshownField;
use crate::{
    api::{Name, ObjectId, Quantity, WorkloadKind, paths::POD_SPEC},
    document::pointer,
    object::placement::Requirements,
    scheduling::Eligibility,
};

const MAX_VALUE_CHARACTERS: usize = 120;

/// What one pod requests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PodRequests {
    pub cpu: Quantity,
    pub memory: Quantity,
}

/// The numbers of nodes that the summary leads with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeCounts {
    /// A DaemonSet gets a pod on every matching node, and that pod stays pending where it does not fit.
    PodOnEach { matching: usize, pending: usize, total: usize },
    /// For the other kinds, the scheduler chooses among the nodes that fit.
    SchedulerChooses { fitting: usize, total: usize },
}

/// An [`UnshownField`], shortened to fit the summary.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldPreview {
    pub name: String,
    pub value: String,
}

/// A document that is no workload counts as a DaemonSet.
pub fn kind_of(workload: &Value) -> WorkloadKind {
    WorkloadKind::of(&ObjectId::of(workload)).unwrap_or_default()
}

/// The workload in the cluster that the editor was opened on. `opened` is null for a new one.
pub fn edited_workload(opened: &Value) -> Option<(WorkloadKind, Name)> {
    let id = ObjectId::of(opened);
    Some((WorkloadKind::of(&id)?, Name { namespace: id.namespace?, name: id.name }))
}

/// Returns `None` if a pod requests neither CPU nor memory.
pub fn pod_requests(workload: &Value) -> Option<PodRequests> {
    let requirements = Requirements::of(pointer::get(workload, POD_SPEC));
    let cpu = requirements.request("cpu");
    let memory = requirements.request("memory");
    (cpu != Quantity::ZERO || memory != Quantity::ZERO).then_some(PodRequests { cpu, memory })
}

pub fn node_counts(kind: WorkloadKind, eligibility: &Eligibility) -> NodeCounts {
    let &Eligibility { matching, fitting, total, .. } = eligibility;
    match kind {
        WorkloadKind::DaemonSet => {
            NodeCounts::PodOnEach { matching, pending: matching.saturating_sub(fitting), total }
        }
        _ => NodeCounts::SchedulerChooses { fitting, total },
    }
}

/// Drops the path of the pod spec from the field's name, and cuts a long value.
pub fn preview(UnshownField { field, value }: &UnshownField) -> FieldPreview {
    let mut shortened: String = value.chars().take(MAX_VALUE_CHARACTERS).collect();
    if shortened.len() < value.len() {
        shortened.push('…');
    }
    FieldPreview { name: field.replacen("spec.template.spec.", "", 1), value: shortened }
}
