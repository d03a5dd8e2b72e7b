//! The keys of the annotations and labels that several layers read.

pub(crate) const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

/// The state of a guarded rollout. Only the guard's controller writes it.
pub const ROLLOUT_STATE: &str = "rollcall.internal/rollout";

/// Holds a DaemonSet's template generation, for as long as the template that was applied last has failed its rollout.
pub const FAILED: &str = "rollcall.internal/failed";

/// The serial of the last of a rollout's milestones that has been sent.
pub const NOTIFIED: &str = "rollcall.internal/notified";

/// The scheduling gate of a pod that waits for its node's wave.
pub const WAVE_GATE: &str = "rollcall.internal/wave";

pub const REVISION_LABEL: &str = "controller-revision-hash";

pub const GENERATION_LABEL: &str = "pod-template-generation";

pub const LAST_RELOAD: &str = "rollcall.internal/reloaded";

/// How far a node's drain has come. Only the console that runs the drain writes it, except to cancel it.
pub const DRAIN: &str = "rollcall.internal/drain";

/// The gaps in a DaemonSet's coverage that are meant, each with its reason.
pub const ACCEPTED_GAPS: &str = "rollcall.internal/accepted-gaps";

/// Why a workload's latest rollbacks were made.
pub(crate) const ROLLBACK_CAUSES: &str = "rollcall.internal/rollback-causes";

pub(crate) const PAUSED_AT: &str = "deployment.reloader.stakater.com/paused-at";

pub const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";

pub const MAX_CAUSE_CHARACTERS: usize = 500;

pub const ZONE_LABEL: &str = "topology.kubernetes.io/zone";
