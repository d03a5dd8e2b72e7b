//! All that the benchmark needs of the model. `guard_of_release.rs` has the same for the last release.

use rollcall_model::{
    api::{Kind, Problem},
    cache::{Access, Connection, Snapshot, Visibility},
    controller::guard::{self, Decision, GuardAction},
    object::{Strategy, Workload},
};
pub use rollcall_model::{
    cache::Index,
    object::{
        Condition, ContainerFailure, Crash, Meta, Node, Owner, Phase as PodPhase, Pod, Revision,
        guard::{GuardAnnotations, Phase},
        taint::Taint,
    },
};

pub fn decide(
    index: &Index,
    meta: Meta,
    marks: GuardAnnotations,
    digest: u64,
    now: i64,
) -> Result<Option<Box<GuardAction>>, Problem> {
    let strategy = Strategy::Guarded { waves: String::new() };
    let daemon_set = Workload { meta, strategy, marks, digest, ..Workload::default() };
    let mut access = Access::default();
    for kind in [Kind::Nodes, Kind::Pods, Kind::ControllerRevisions] {
        access.set(kind, None, Visibility::Visible);
    }
    let (connection, drains, hitches) = (&Connection::default(), &Default::default(), &Default::default());
    match guard::decide(&Snapshot { index, access: &access, connection, drains, hitches, now }, &daemon_set)?
    {
        Decision::Act(action) => Ok(Some(action)),
        Decision::Rest | Decision::Watch => Ok(None),
    }
}

pub fn insert_node(index: &mut Index, mut node: Node, now: i64) {
    node.note_changes(index.nodes.get("", &node.meta.name), now);
    index.nodes.insert(node);
}

pub fn note_eviction(pod: &mut Pod, now: i64) {
    pod.evicted_at = Some(now);
}
