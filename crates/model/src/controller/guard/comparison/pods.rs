//! The trouble of the nodes' other pods, and which of it could be the revision's doing.

use std::{collections::BTreeSet, ptr};

use foldhash::{HashMap, HashSet};

use super::{sides::Sides, split::Hit};
use crate::{
    cache::{Index, PodHistory},
    controller::guard::nodes::{GRACE_SECONDS, RolloutNodes},
    object::{
        Meta, Pod, Workload,
        guard::{Signal, State, Window},
    },
};

/// Incidents of one pod that are at most this far apart are one spell of trouble. A crash loop's are five minutes apart.
const SAME_SPELL_SECONDS: i64 = 600;
/// Trouble that has passed is forgotten after this time, or in a long soak every node would have had some.
const REMEMBERED_SECONDS: i64 = 1800;

#[derive(Clone, Copy)]
pub(crate) struct TroubledPod<'a> {
    pub pod: &'a Pod,
    pub signal: Signal,
    pub began: i64,
    /// The pod has not recovered.
    pub is_down: bool,
}

/// The namespace, kind and name of a pod's owner.
pub(super) type WorkloadKey<'a> = (&'a str, &'a str, &'a str);

#[derive(Clone, Copy)]
pub(super) struct NewTrouble<'a> {
    pub of: TroubledPod<'a>,
    pub hit: Hit<'a>,
    pub workload: WorkloadKey<'a>,
    /// The pod is on an updated node, and its workload is well elsewhere.
    pub is_suspect: bool,
}

#[derive(Default)]
pub(super) struct OtherPods<'a> {
    /// The trouble that began in this rollout, by the name of its node.
    pub by_node: HashMap<&'a str, Vec<NewTrouble<'a>>>,
    oldest_incident: i64,
}

impl<'a> OtherPods<'a> {
    pub fn of(nodes: &RolloutNodes<'a>, state: &State, sides: &Sides<'a>) -> Self {
        let (index, window) = (nodes.surroundings, state.window());
        let mut pods = Self { oldest_incident: oldest_incident(window, nodes.now), ..Self::default() };
        let mut owners: HashMap<&str, OwnerTrouble> = HashMap::default();
        let mut proven = HashMap::default();
        for troubled in troubled_pods(index, nodes.daemon_set, window, nodes.now, i64::MAX) {
            let pod = troubled.pod;
            // Most trouble is old, and matters only as a sign of how its workload fares.
            if troubled.began < window.from {
                pod.meta.parent.iter().for_each(|owner| owners.entry(owner).or_default().unexplained += 1);
                continue;
            }
            let Some((node, judged_from)) =
                sides.get(&pod.node).and_then(|node| Some((node, node.judged_from?)))
            else {
                continue;
            };
            // A pod of a revision that has not been seen to work belongs to its own workload's rollout.
            let revision = (&pod.meta.parent, &pod.revision_hash);
            let is_proven = pod.meta.created <= window.from
                || *proven.entry(revision).or_insert_with(|| has_worked_before(index, pod, window.from));
            let is_new = troubled.began >= judged_from && is_proven;
            let hit = node.hit(troubled.began);
            if let Some(owner) = &pod.meta.parent {
                let counts = owners.entry(owner).or_default();
                if is_new && hit.is_updated {
                    counts.on_updated += 1;
                } else {
                    counts.unexplained += 1;
                }
            }
            if is_new {
                let (kind, name) = index.known_as(pod);
                let workload = (pod.meta.namespace.as_str(), kind, name);
                let trouble = NewTrouble { of: troubled, hit, workload, is_suspect: hit.is_updated };
                pods.by_node.entry(hit.node).or_default().push(trouble);
            }
        }
        for trouble in pods.by_node.values_mut().flatten().filter(|trouble| trouble.is_suspect) {
            let owner = trouble.of.pod.meta.parent.as_deref().and_then(|uid| owners.get_key_value(uid));
            trouble.is_suspect = owner.is_none_or(|(uid, counts)| {
                !counts.is_unwell(index.pods.count_children(&trouble.of.pod.meta.namespace, uid))
            });
        }
        pods
    }

    pub fn all(&self) -> impl Iterator<Item = &NewTrouble<'a>> {
        self.by_node.values().flatten()
    }

    pub fn suspects_on(&self, node: &str) -> impl Iterator<Item = &NewTrouble<'a>> {
        self.by_node.get(node).into_iter().flatten().filter(|trouble| trouble.is_suspect)
    }

    pub fn suspect_workloads_on(&self, node: &str) -> BTreeSet<WorkloadKey<'a>> {
        self.suspects_on(node).map(|trouble| trouble.workload).collect()
    }

    /// Whether `troubled` pods are at least half of those on the node that were well.
    pub fn is_half(&self, troubled: usize, node: &str, nodes: &RolloutNodes<'_>) -> bool {
        let is_well = |pod: &&Pod| {
            pod.ready
                && pod.is_alive()
                && is_neighbour(pod, nodes.daemon_set)
                && nodes
                    .surroundings
                    .history_of(pod)
                    .is_none_or(|history| history.latest() < self.oldest_incident)
        };
        troubled > 0 && nodes.surroundings.pods_on(node).pods().filter(is_well).nth(troubled).is_none()
    }
}

/// How many pods of one ReplicaSet or other owner are in trouble.
#[derive(Default)]
struct OwnerTrouble {
    on_updated: usize,
    /// These were in trouble before, or are on other nodes.
    unexplained: usize,
}

impl OwnerTrouble {
    /// Whether a quarter of its remaining pods are in trouble that the new revision cannot have caused.
    fn is_unwell(&self, pods: usize) -> bool {
        self.unexplained > 0 && self.unexplained * 4 >= pods.saturating_sub(self.on_updated)
    }
}

/// The pods that are in trouble or have lately been, in no order: any whose trouble began before the window, and the
/// neighbours whose trouble began within it. Incidents after `until` are left out.
pub(crate) fn troubled_pods<'a>(
    index: &'a Index,
    daemon_set: &Workload,
    window: Window,
    now: i64,
    until: i64,
) -> Vec<TroubledPod<'a>> {
    let (mut troubled, mut still_unready) = (Vec::new(), HashSet::default());
    for pod in index.unready_pods() {
        let began = pod.ready_since.max(pod.meta.created);
        if let Some(history) = index.history_of(pod) {
            still_unready.insert(ptr::from_ref(history));
        } else if pod.trouble.is_some() || now - began > GRACE_SECONDS {
            troubled.push(TroubledPod { pod, signal: Signal::PodCannotStart, began, is_down: true });
        }
    }
    let oldest = oldest_incident(window, now);
    for history in index.pod_histories() {
        let is_unready = still_unready.contains(&ptr::from_ref(history));
        if is_unready || history.latest() >= oldest {
            troubled.extend(latest_spell(history, window, until, is_unready));
        }
    }
    troubled.retain(|troubled| troubled.began < window.from || is_neighbour(troubled.pod, daemon_set));
    troubled
}

/// A pod that has recovered and has had no incident since this time is well.
fn oldest_incident(window: Window, now: i64) -> i64 {
    (window.from - SAME_SPELL_SECONDS).max(now - REMEMBERED_SECONDS).max(window.last_failure + 1)
}

/// The pod's last spell of trouble, as it stood at `until`.
fn latest_spell(
    history: &PodHistory,
    window: Window,
    until: i64,
    is_unready: bool,
) -> Option<TroubledPod<'_>> {
    let known =
        history.incidents.get(..history.incidents.partition_point(|incident| incident.at <= until))?;
    let mut spell = known.chunk_by(|one, next| next.at - one.at <= SAME_SPELL_SECONDS).next_back()?;
    // What an earlier attempt did to the pod must not hide that this one does the same.
    if spell.first()?.at >= window.baseline {
        let of_earlier_attempts = spell.partition_point(|incident| incident.at <= window.last_failure);
        spell = spell.get(of_earlier_attempts.min(spell.len() - 1)..)?;
    }
    let (mut began, signal) = (spell.first()?.at, spell.iter().map(|incident| incident.signal).max()?);
    let pod = history.pod.as_ref();
    if history.is_full() && history.incidents.first().is_some_and(|first| first.at == began) {
        began = pod.meta.created;
    }
    // A pod in a crash loop may have been unready since before the incidents that are known.
    let unready_since = if pod.ready || !is_unready { began } else { pod.ready_since };
    Some(TroubledPod {
        pod,
        signal,
        began: began.min(unready_since),
        is_down: is_unready || signal == Signal::PodEvicted,
    })
}

/// A Job's pods end, fail and start again in the ordinary course of things.
pub(super) fn is_neighbour(pod: &Pod, daemon_set: &Workload) -> bool {
    !pod.meta.is_child_of(&daemon_set.meta) && pod.owner.as_ref().is_none_or(|owner| owner.kind != "Job")
}

/// Whether a pod of the same owner and revision is ready, and was there at this time.
fn has_worked_before(index: &Index, pod: &Pod, time: i64) -> bool {
    let Some(uid) = pod.meta.parent.clone() else { return false };
    let owner = Meta { uid, namespace: pod.meta.namespace.clone(), ..Meta::default() };
    let mut siblings = index.pods.children(&owner);
    siblings.any(|sibling| {
        sibling.ready && sibling.meta.created <= time && sibling.revision_hash == pod.revision_hash
    })
}
