//! What a user should know before applying. The sentences are in `locales/`, under `warning-<code>`.

use serde::{Deserialize, Serialize};

use super::{Kind, PodRefusal, StartFailure};

/// What can overturn a verdict, and cannot be worked out from pods and nodes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UncheckedRule {
    Volumes,
    /// Nothing reports this any more.
    Spread,
    Devices,
    RuntimeClass,
    Scheduler,
    Preemption,
    /// The user cannot see all the pods on the node.
    OtherPods,
    /// The pod could not be dry-run, so only what can be read of the cluster's policies was applied.
    Admission,
    /// The change itself creates the namespace or alters a policy, and a dry run cannot see that.
    NewPolicies,
    /// A full quota kept the dry run from showing what a mutating webhook does to the pod.
    Webhooks,
    Quotas,
    /// The user cannot read a ConfigMap or a Secret that the pod needs.
    Configs,
    /// A configured registry gave no answer about an image.
    Registry,
    /// The scheduler may preempt other pods than those that are named.
    Victims,
    /// The user cannot list the disruption budgets of the pods that are preempted.
    Budgets,
    /// A config is missing, and a Job or a custom resource of the same change may create it.
    GeneratedConfigs,
}

impl UncheckedRule {
    /// Whether it is about the pod's creation or start, and not about which nodes fit.
    pub(crate) fn is_about_every_node(self) -> bool {
        matches!(
            self,
            Self::Admission
                | Self::NewPolicies
                | Self::Webhooks
                | Self::Quotas
                | Self::Configs
                | Self::GeneratedConfigs
                | Self::Registry
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoRoomCause {
    Budget,
    /// The cluster would not create or start a pod's replacement.
    Replacement,
    NoPlace,
    NothingMovable,
}

/// Why a guard replaces no pod.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GuardWait {
    Held,
    Paused,
    NoCanary,
}

/// Something to know before applying. It stops nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::VariantNames)]
#[serde(tag = "code", rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Warning {
    DuplicateKey {
        key: String,
        line: usize,
    },
    IgnoredAfterEnd,
    CheckedElsewhere {
        namespace: String,
        instead: String,
    },
    NotChecked {
        needs: String,
    },
    Server {
        detail: String,
    },
    Millibytes {
        text: String,
        meant: String,
    },
    /// `tool` is `helm`, `argo`, `flux`, `operator` or `other`.
    Managed {
        tool: String,
        name: String,
    },
    /// No browser gets this warning or the next three, which only the plan of a Helm release has.
    #[serde(skip_deserializing)]
    HelmHook,
    /// The object is from the chart's `crds` folder, which Helm never updates.
    #[serde(skip_deserializing)]
    HelmSkipsCrd,
    /// The chart has dropped an object whose resource policy is `keep`.
    #[serde(skip_deserializing)]
    HelmKeepsObject,
    #[serde(skip_deserializing)]
    HelmPending {
        status: String,
    },

    NoMatchingNode,
    EvictionLoop {
        taint: String,
        seconds: i64,
    },
    WrongEffect {
        taint: String,
    },
    SurgeWithHostPort {
        port: String,
    },
    RolloutStalls,
    NoRoomToSurge,
    GuardReleased,
    /// The DaemonSet has a guard's settings, and a strategy that switches them off.
    GuardIgnored,
    /// The template is that of a revision that its guard has stopped.
    StoppedTemplate {
        revision: i64,
    },
    /// Without the admission webhook, new pods get the new template before their wave.
    GuardLeaks,
    /// Without the admission webhook, `count` nodes get their first pod at once.
    StartsWithoutWaves {
        count: usize,
    },
    /// With it, they go in waves.
    StartsInWaves {
        count: usize,
    },
    /// Helm applies the DaemonSet client-side, so the guard's rollback of its template can leave fields behind.
    HelmKeepsRollback,
    /// The same for these fields of an undo.
    HelmKeepsFields {
        fields: String,
    },
    Reloader {
        name: String,
    },
    /// The rollout would stop at `count` nodes that are not ready, of which `node` is the first.
    DeadNodes {
        node: String,
        count: usize,
    },
    ScalesDown {
        count: usize,
    },
    /// Nothing will replace `count` pods. `pods` names the first few.
    NoController {
        count: usize,
        pods: String,
    },
    /// Pods compete for `count` nodes, of which `node` is the first.
    Contested {
        node: String,
        count: usize,
    },
    /// The forecast may be wrong, because it does not check the rule in `doubt`.
    Unsure {
        doubt: UncheckedRule,
    },
    PartialForecast {
        kind: Kind,
    },
    NoForecast {
        kind: Kind,
    },
    StaleCache,
    BudgetsUnseen,

    /// A rollout deletes old pods first, and the cluster refuses the new ones. It stops once `count` pods are down.
    ReplacementsRefused {
        count: usize,
    },
    /// The same, where no node can take the new ones.
    ReplacementsPending {
        count: usize,
    },
    /// A Deployment or a StatefulSet will lack `count` of the pods that it wants.
    ReplicasRefused {
        count: usize,
    },
    PodsRefused(PodRefusal),
    /// The controller has to create a pod before it deletes one, and cannot.
    RolloutBlocked,
    CannotStart(StartFailure),
    /// The scheduler preempts `count` pods. `pods` names the first few.
    Preempts {
        count: usize,
        pods: String,
    },
    /// Preemption takes `count` pods of a disruption budget that allows fewer.
    BreaksBudget {
        budget: String,
        count: usize,
        allowed: u32,
    },
    /// The controller does not count `count` pods as available yet, and so replaces them without regard to its limit.
    ReplacesAtOnce {
        count: usize,
    },
    GuardWaits {
        cause: GuardWait,
    },
    /// The image is that of a revision that has failed its rollout.
    FailedImage {
        image: String,
        revision: i64,
    },
    OpensControlPlane,
    /// The taint of a cordon is removed, and the cordon is not.
    UseUncordon,
    /// Kubernetes sets this taint from the node's state.
    TaintComesBack {
        taint: String,
    },
    WeakensPodSecurity {
        level: String,
    },
    LosesRuntime,
    /// Helm has no such release, so the plan is that of an install.
    HelmInstalls {
        release: String,
    },
    /// Making room moves a workload's only pod that is ready.
    MovesOnlyReplica,
    /// No pods can be moved to make room on `count` nodes, of which `node` is the first. `budget` is empty for any other cause.
    NoRoomToMake {
        cause: NoRoomCause,
        budget: String,
        node: String,
        count: usize,
    },
    /// One plan makes room on a limited number of nodes, and `count` more wait.
    MoreNodesWait {
        count: usize,
    },
    /// The change brings back the template that the last rollback has left.
    RolledBackFrom {
        revision: i64,
    },
    /// A workload without a guard gets a new template while its rollout is paused.
    RolloutPaused,
    /// A guard's canary settings select none of the DaemonSet's nodes, which stops its next rollout.
    NoCanaryNode,
    /// An amount of memory has no unit, and is too small to be meant as bytes.
    FewBytes {
        text: String,
    },
    /// A node is uncordoned while the pods of these `count` DaemonSets are not ready there.
    AgentsNotReady {
        agents: String,
        count: usize,
    },
}

impl Warning {
    /// Whether the change takes down what is running, or cannot work at all.
    pub fn is_severe(&self) -> bool {
        matches!(
            self,
            Self::ReplacementsRefused { .. }
                | Self::ReplacementsPending { .. }
                | Self::MovesOnlyReplica
                | Self::WeakensPodSecurity { .. }
                | Self::PodsRefused(_)
                | Self::CannotStart(_)
                | Self::Preempts { .. }
                | Self::BreaksBudget { .. }
        )
    }
}
