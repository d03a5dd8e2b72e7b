//! JSON pointers into API objects, and the fixed values found there.

pub const POD_SPEC: &str = "/spec/template/spec";

pub(crate) const REQUIRED_AFFINITY: &str = "requiredDuringSchedulingIgnoredDuringExecution";

pub(crate) const LAST_RELOADED_FROM: &str =
    "/spec/template/metadata/annotations/reloader.stakater.com~1last-reloaded-from";

pub(crate) const POD_TEMPLATE: &str = "/spec/template";

pub(crate) const UPDATE_STRATEGY: &str = "/spec/updateStrategy/type";

pub(crate) const ON_DELETE: &str = "OnDelete";

pub(crate) const ROLLING_UPDATE: &str = "RollingUpdate";

pub(crate) const RESTARTED_AT: &str =
    "/spec/template/metadata/annotations/kubectl.kubernetes.io~1restartedAt";

pub(crate) const NODE_TAINTS: &str = "/spec/taints";
