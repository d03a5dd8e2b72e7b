//! Draining a node: what becomes of each pod, by the rules of `kubectl drain`, and how far a drain has come.

use serde::{Deserialize, Serialize};

use crate::{
    api::{Name, Problem, Selector},
    object::{Phase, Pod},
};

const SHOWN_PODS: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub consent: Vec<Loss>,
    /// For each node. Zero is no limit.
    pub timeout_seconds: u32,
}

/// What evicting a pod loses for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    EmptyDir,
    /// No controller will replace it.
    Pod,
}

/// Ordered by how much attention it needs, most first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum EvictionVerdict {
    NeedsConsent,
    /// The API server refuses to evict a pod that several budgets select.
    SeveralBudgets {
        budgets: String,
    },
    Blocked {
        budget: String,
    },
    /// Earlier pods use up what the budget allows, so it waits for their replacements.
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
    pub fate: EvictionVerdict,
    pub losses: Vec<Loss>,
}

/// A PodDisruptionBudget.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    pub name: Name,
    /// `None` selects no pod.
    pub selector: Option<Selector>,
    /// Zero while its controller has not caught up with it.
    pub allowed: u32,
    /// By the pods that have been judged so far.
    pub taken: u32,
    /// Whether a pod that is not ready may go all the same.
    pub frees_unready: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// The first few, by how much attention they need.
    pub pods: Vec<PodEviction>,
    pub total: usize,
    pub evicted: usize,
    /// With or without consent.
    pub losses: Vec<Loss>,
}

impl PodEviction {
    /// Mirrors kubectl's `drain/filters.go`, with `--ignore-daemonsets`. `orphaned` is for a DaemonSet's pod that
    /// has outlived it. An eviction is taken out of its budget.
    pub fn of(pod: &Pod, orphaned: bool, options: &Options, budgets: &mut [Budget]) -> Self {
        let is_running = pod.phase != Phase::Finished;
        let skip = match pod {
            _ if is_running && pod.is_daemon() && !orphaned => Some(EvictionVerdict::SkipDaemon),
            Pod { mirror: true, .. } => Some(EvictionVerdict::SkipMirror),
            _ => None,
        };
        let losses = [(Loss::EmptyDir, pod.has_empty_dir), (Loss::Pod, orphaned || pod.owner.is_none())];
        let losses = losses.into_iter().filter(|(_, applies)| *applies && is_running && skip.is_none());
        let losses: Vec<_> = losses.map(|(loss, _)| loss).collect();
        let is_agreed = losses.iter().all(|loss| options.consent.contains(loss));
        let fate = skip.unwrap_or_else(|| {
            if is_agreed { by_budget(pod, budgets) } else { EvictionVerdict::NeedsConsent }
        });
        Self { pod: Name::of(&pod.meta), uid: pod.meta.uid.clone(), node: pod.node.clone(), fate, losses }
    }

    pub fn is_skipped(&self) -> bool {
        matches!(self.fate, EvictionVerdict::SkipDaemon | EvictionVerdict::SkipMirror)
    }

    /// The refusal of a drain that would take pods without consent.
    pub fn check_consent(all: &[Self]) -> Result<(), Problem> {
        let first = all.iter().find(|pod| pod.fate == EvictionVerdict::NeedsConsent);
        first.map_or(Ok(()), |first| Err(Problem::NeedsConsent { pod: first.pod.to_string() }))
    }
}

/// Mirrors the API server's `pod/storage/eviction.go`.
fn by_budget(pod: &Pod, budgets: &mut [Budget]) -> EvictionVerdict {
    let selects = |budget: &&mut Budget| {
        budget.name.namespace == pod.meta.namespace
            && budget.selector.as_ref().is_some_and(|selector| selector.matches(&pod.placement().labels))
    };
    let mut own: Vec<_> = budgets.iter_mut().filter(selects).collect();
    match own.as_mut_slice() {
        _ if pod.phase != Phase::Running || pod.meta.deleting => EvictionVerdict::Evict,
        [] => EvictionVerdict::Evict,
        [budget] if !pod.ready && budget.frees_unready => EvictionVerdict::Evict,
        [budget] if budget.allowed == 0 => EvictionVerdict::Blocked { budget: budget.name.name.clone() },
        [budget] => {
            budget.taken += 1;
            if budget.taken > budget.allowed {
                EvictionVerdict::Queued { budget: budget.name.name.clone() }
            } else {
                EvictionVerdict::Evict
            }
        }
        several => {
            let names: Vec<_> = several.iter().map(|budget| budget.name.name.as_str()).collect();
            EvictionVerdict::SeveralBudgets { budgets: names.join(", ") }
        }
    }
}

impl Preview {
    pub fn of(mut pods: Vec<PodEviction>) -> Self {
        let has = |loss: &Loss| pods.iter().any(|pod| pod.losses.contains(loss));
        let losses = [Loss::EmptyDir, Loss::Pod].into_iter().filter(has).collect();
        let (total, evicted) = (pods.len(), pods.iter().filter(|pod| !pod.is_skipped()).count());
        pods.sort_by(|left, right| left.fate.cmp(&right.fate));
        pods.truncate(SHOWN_PODS);
        Self { pods, total, evicted, losses }
    }
}
