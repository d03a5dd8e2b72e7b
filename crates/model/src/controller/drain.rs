//! Draining a node: which pods are evicted, skipped or held up, by the rules of `kubectl drain`.

use serde::{Deserialize, Serialize};

pub use crate::object::Budget;
use crate::{
    api::{Name, Problem},
    object::{Phase, Pod},
};

const SHOWN_PODS: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// The losses that the user has agreed to.
    pub consent: Vec<Loss>,
    /// The time allowed for each node. Zero means no limit.
    pub timeout_seconds: u32,
    /// Each node is cordoned only when its turn comes, and a drain that does not finish ends the run.
    #[serde(default)]
    pub cordons_in_turn: bool,
}

/// What evicting a pod loses for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    EmptyDir,
    /// The pod itself is lost, because no controller will replace it.
    Pod,
}

/// What a drain does with one pod. The variants are ordered by how much attention they need, most first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum EvictionVerdict {
    /// Evicting the pod would cause a loss that the user has not agreed to.
    NeedsConsent,
    /// The API server refuses to evict a pod that several budgets select.
    SeveralBudgets {
        budgets: String,
    },
    /// The pod's budget allows no disruption.
    Blocked {
        budget: String,
    },
    /// Earlier pods use up what the budget allows, so this pod waits for their replacements.
    Queued {
        budget: String,
    },
    Evict,
    SkipDaemon,
    SkipMirror,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodEviction {
    pub pod: Name,
    pub uid: String,
    pub node: String,
    /// What the drain does with the pod.
    pub fate: EvictionVerdict,
    pub losses: Vec<Loss>,
}

/// Whether a pod has outlived the DaemonSet that made it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ownership {
    /// The pod's DaemonSet exists, or the pod is not a DaemonSet's.
    Intact,
    /// The pod's DaemonSet is gone, so nothing will replace the pod.
    Orphaned,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// The first few pods, ordered by how much attention they need.
    pub pods: Vec<PodEviction>,
    pub total: usize,
    pub evicted: usize,
    /// Those of the `evicted` pods whose disruption budget allows no eviction now.
    #[serde(default)]
    pub blocked: usize,
    /// Those of the `evicted` pods whose loss the user has yet to agree to.
    #[serde(default)]
    pub without_consent: usize,
    /// Every loss that the drain would cause, whether or not the user has agreed to it.
    pub losses: Vec<Loss>,
}

impl PodEviction {
    /// Mirrors kubectl's `drain/filters.go`, with `--ignore-daemonsets`. An eviction is counted against the
    /// pod's budget in `budgets`.
    pub fn decide(pod: &Pod, ownership: Ownership, options: &Options, budgets: &mut [Budget]) -> Self {
        let eviction = |verdict, losses| Self {
            pod: Name::of(&pod.meta),
            uid: pod.meta.uid.clone(),
            node: pod.node.clone(),
            fate: verdict,
            losses,
        };
        if pod.is_daemon() && pod.phase != Phase::Finished && ownership == Ownership::Intact {
            return eviction(EvictionVerdict::SkipDaemon, Vec::new());
        }
        if pod.mirror {
            return eviction(EvictionVerdict::SkipMirror, Vec::new());
        }
        let losses = losses_of(pod, ownership);
        if !losses.iter().all(|loss| options.consent.contains(loss)) {
            return eviction(EvictionVerdict::NeedsConsent, losses);
        }
        eviction(take_from_budget(pod, budgets), losses)
    }

    pub fn is_skipped(&self) -> bool {
        matches!(self.fate, EvictionVerdict::SkipDaemon | EvictionVerdict::SkipMirror)
    }

    /// Refuses a drain that would cause a loss without the user's consent.
    pub fn check_consent(evictions: &[Self]) -> Result<(), Problem> {
        match evictions.iter().find(|eviction| eviction.fate == EvictionVerdict::NeedsConsent) {
            Some(eviction) => Err(Problem::NeedsConsent { pod: eviction.pod.to_string() }),
            None => Ok(()),
        }
    }
}

fn losses_of(pod: &Pod, ownership: Ownership) -> Vec<Loss> {
    let mut losses = Vec::new();
    if pod.phase == Phase::Finished {
        return losses;
    }
    if pod.has_empty_dir {
        losses.push(Loss::EmptyDir);
    }
    if pod.owner.is_none() || ownership == Ownership::Orphaned {
        losses.push(Loss::Pod);
    }
    losses
}

/// Mirrors the API server's `pod/storage/eviction.go`.
fn take_from_budget(pod: &Pod, budgets: &mut [Budget]) -> EvictionVerdict {
    // Budgets protect only the pods that are running.
    if pod.phase != Phase::Running || pod.meta.deleting {
        return EvictionVerdict::Evict;
    }
    let mut selecting: Vec<_> = budgets.iter_mut().filter(|budget| budget.selects(pod)).collect();
    match selecting.as_mut_slice() {
        [] => EvictionVerdict::Evict,
        [budget] => budget.take_disruption(pod),
        several => {
            let names: Vec<_> = several.iter().map(|budget| budget.name.name.as_str()).collect();
            EvictionVerdict::SeveralBudgets { budgets: names.join(", ") }
        }
    }
}

impl Budget {
    fn take_disruption(&mut self, pod: &Pod) -> EvictionVerdict {
        if !pod.ready && self.frees_unready {
            return EvictionVerdict::Evict;
        }
        if self.allowed == 0 {
            return EvictionVerdict::Blocked { budget: self.name.name.clone() };
        }
        self.taken += 1;
        if self.taken > self.allowed {
            EvictionVerdict::Queued { budget: self.name.name.clone() }
        } else {
            EvictionVerdict::Evict
        }
    }
}

impl Preview {
    pub fn of(mut pods: Vec<PodEviction>) -> Self {
        let is_caused = |loss: &Loss| pods.iter().any(|pod| pod.losses.contains(loss));
        let losses = [Loss::EmptyDir, Loss::Pod].into_iter().filter(is_caused).collect();
        let total = pods.len();
        let evicted = pods.iter().filter(|pod| !pod.is_skipped()).count();
        let is_blocked = |pod: &&PodEviction| {
            matches!(pod.fate, EvictionVerdict::Blocked { .. } | EvictionVerdict::SeveralBudgets { .. })
        };
        let blocked = pods.iter().filter(is_blocked).count();
        let without_consent = pods.iter().filter(|pod| pod.fate == EvictionVerdict::NeedsConsent).count();
        pods.sort_by(|left, right| left.fate.cmp(&right.fate));
        pods.truncate(SHOWN_PODS);
        Self { pods, total, evicted, blocked, without_consent, losses }
    }
}
