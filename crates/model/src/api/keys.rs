//! The keys of the annotations and labels that several layers read.

pub(crate) const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

/// The state of a guarded rollout. Only the guard's controller writes it.
pub const ROLLOUT_STATE: &str = "rollcall.internal/rollout";

pub const LAST_RELOAD: &str = "rollcall.internal/reloaded";

/// How far a node's drain has come. Only the console that runs the drain writes it, except to cancel it.
pub const DRAIN: &str = "rollcall.internal/drain";

pub(crate) const PAUSED_AT: &str = "deployment.reloader.stakater.com/paused-at";

pub const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";

pub const MAX_CAUSE_CHARACTERS: usize = 500;

pub const ZONE_LABEL: &str = "topology.kubernetes.io/zone";
