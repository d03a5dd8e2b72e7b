//! `scripts/bench-release` puts this in place of `guard.rs`, to play the same rollouts with the guard of 2c56960.

use rollcall_model::{
    access::{Access, Kind, Sight},
    guard::{Turn, turn},
    problem::Problem,
    record::{Strategy, Workload},
    view::{Scene, cluster::Connection},
};
pub use rollcall_model::{
    guard::{Marks as GuardAnnotations, Move, Phase},
    index::Index,
    record::{Condition, Crash, Meta, Node, Owner, Phase as PodPhase, Pod, Revision, Trouble as ContainerFailure},
    taint::Taint,
};

pub fn decide(index: &Index, meta: Meta, marks: GuardAnnotations, digest: u64, now: i64) -> Result<Option<Box<Move>>, Problem> {
    let strategy = Strategy::Guarded { waves: String::new() };
    let daemon_set = Workload { meta, strategy, marks, digest, ..Workload::default() };
    let mut access = Access::default();
    for kind in [Kind::Nodes, Kind::Pods, Kind::ControllerRevisions] {
        access.set(kind, None, Sight::Visible);
    }
    let (connection, drains, hitches) = (&Connection::default(), &Default::default(), &Default::default());
    match turn(&Scene { index, access: &access, connection, drains, hitches, now }, &daemon_set)? {
        Turn::Act(action) => Ok(Some(action)),
        _ => Ok(None),
    }
}

pub fn insert_node(index: &mut Index, node: Node, _now: i64) {
    index.nodes.insert(node);
}

pub fn note_eviction(_pod: &mut Pod, _now: i64) {}
