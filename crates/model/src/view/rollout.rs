//! A rollout as it stands: its progress, its budget, its guard, and why it is not moving.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    case::{Case, case},
    diagnosis::{Stall, stalls},
};
use crate::{
    api::{IntOrPercent, Kind, Name, Problem, Target, WorkloadKind},
    cache::{HashKey, Snapshot},
    controller::guard::{self, RolloutNodes, is_config_change},
    object::{
        Counts, Pod, Revision, RolloutCondition, RolloutStatus, Strategy, Workload,
        guard::{Doubt, Evidence, Phase, Policy, Rollback, Settings, Slips, State, Webhook},
        ownership::Applier,
    },
    scheduling::Admissions,
};

const NAMED_NODES: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rollout {
    pub target: Target,
    pub status: RolloutStatus,
    pub counts: Counts,
    pub strategy: Strategy,
    pub revision: Option<i64>,
    pub is_paused: bool,
    pub budget: Option<Budget>,
    /// The time that is left, estimated from the pace so far.
    pub seconds_left: Option<i64>,
    pub stalls: Vec<Stall>,
    /// The guard's settings. They are given even if the guard is off because the strategy is not OnDelete.
    pub guard: Option<Settings>,
    /// Why the guard does nothing.
    pub flaw: Option<Problem>,
    /// The latest guarded rollout, until there is another template.
    pub run: Option<Run>,
    pub left_out: Vec<Kind>,
    #[serde(default)]
    pub webhook: Webhook,
    #[serde(default)]
    pub applier: Applier,
    /// Why the guard cannot write the status condition that Helm and Flux wait on.
    #[serde(default)]
    pub condition_problem: Option<Problem>,
    /// The number of the revision that "Roll back" leads to.
    #[serde(default)]
    pub previous_revision: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    pub used: usize,
    pub limit: usize,
    /// The budget counts extra pods, and not pods that are down.
    pub is_surge: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub hash: String,
    pub number: i64,
    pub phase: Phase,
    pub since: i64,
    pub wave: usize,
    /// How many nodes have the new revision after each wave. This is empty once the guard has been removed.
    pub waves: Vec<usize>,
    pub soak_ends: Option<i64>,
    /// The number of the revision to go back to.
    pub good: Option<i64>,
    pub evidence: Option<Evidence>,
    /// A change to a ConfigMap or a Secret started this rollout.
    pub is_reload: bool,
    pub exempt: usize,
    /// The names of the first few exempt nodes.
    pub exempt_nodes: Vec<String>,
    #[serde(default)]
    pub doubt: Option<Doubt>,
    #[serde(default)]
    pub case: Option<Case>,
    /// The images of the revision.
    #[serde(default)]
    pub images: Vec<String>,
    /// The nodes that are judged in the first wave.
    #[serde(default)]
    pub canaries: SomeNodes,
    /// The nodes that are not judged, because they are cordoned or retiring, or have only just come up.
    #[serde(default)]
    pub unjudged: SomeNodes,
    /// The nodes that still have the stopped revision after a rollback, because they are not ready.
    #[serde(default)]
    pub stranded: SomeNodes,
    /// The nodes whose pod has a scheduling gate.
    #[serde(default)]
    pub gated: SomeNodes,
    #[serde(default)]
    pub rollback: Option<Rollback>,
    #[serde(default)]
    pub slips: Slips,
    /// Names an object that the good revision's pods need, and that has gone.
    #[serde(default)]
    pub good_lacks: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SomeNodes {
    pub count: usize,
    /// The names of the first few.
    pub names: Vec<String>,
}

impl<'a> FromIterator<&'a String> for SomeNodes {
    fn from_iter<I: IntoIterator<Item = &'a String>>(names: I) -> Self {
        let mut names = names.into_iter();
        let first = Vec::from_iter(names.by_ref().take(NAMED_NODES).cloned());
        Self { count: first.len() + names.count(), names: first }
    }
}

impl Rollout {
    pub fn can_pause(&self) -> bool {
        match self.strategy {
            Strategy::Guarded { .. } => self.has_phase(|phase| !phase.is_over() && !phase.is_stopped()),
            Strategy::RollingUpdate { .. } | Strategy::Recreate => self.status != RolloutStatus::Done,
            _ => false,
        }
    }

    pub fn can_promote(&self) -> bool {
        !self.is_paused
            && self.run.as_ref().is_some_and(|run| run.phase.is_between_waves() || run.doubt.is_some())
    }

    pub fn can_retry(&self) -> bool {
        self.has_phase(|phase| phase.is_stopped() || phase == Phase::RolledBack)
    }

    /// A run that has stopped needs a revision to go back to.
    pub fn can_abort(&self) -> bool {
        self.run
            .as_ref()
            .is_some_and(|run| run.phase.is_in_waves() || run.phase.is_stopped() && run.good.is_some())
    }

    fn has_phase(&self, is_wanted: impl Fn(Phase) -> bool) -> bool {
        self.run.as_ref().is_some_and(|run| is_wanted(run.phase))
    }
}

pub(super) fn rollout(snapshot: &Snapshot<'_>, kind: WorkloadKind, name: &Name) -> Result<Rollout, Problem> {
    let workload = snapshot.workload(kind, name)?;
    let namespace = Some(name.namespace.as_str());
    let mut left_out = Vec::new();
    for (kind, namespace) in [
        (Kind::Pods, namespace),
        (kind.revisions(), namespace),
        (Kind::Events, namespace),
        (Kind::Nodes, None),
    ] {
        snapshot.access.optional(kind, namespace, &mut left_out)?;
    }
    let current = snapshot.index.current_revision(workload);
    let annotations = &workload.marks;
    let state = guard_state(snapshot, workload);
    let policy = Policy::of(annotations, workload.max_unavailable.as_deref()).ok();
    let nodes = current
        .zip(policy.as_ref())
        .filter(|_| workload.is_guarded())
        .map(|(current, policy)| RolloutNodes::of(snapshot.index, workload, current, policy, snapshot.now));
    let guarded = nodes.as_ref().zip(policy.as_ref());
    let run = state.as_ref().map(|state| run(snapshot, workload, state, guarded));
    let budget = match guarded {
        Some((nodes, policy)) => Some(Budget {
            used: state.map_or(0, |state| state.down.len()),
            limit: policy.limit(nodes.all.len()),
            is_surge: false,
        }),
        None => budget(snapshot, workload, current),
    };
    let counts = counts(snapshot, workload);
    let status = RolloutStatus::with_counts(workload, counts);
    let stalls = stalls(snapshot, workload, current);
    let is_paused = workload.is_paused();
    let soaks = match (&run, guarded) {
        (Some(run), Some((_, policy))) => soaks_left(snapshot, run, policy),
        _ => (status != RolloutStatus::Done).then_some(0),
    };
    let is_moving = stalls.is_empty() && !is_paused && run.as_ref().is_none_or(|run| run.doubt.is_none());
    let seconds_left = soaks
        .zip(budget)
        .filter(|_| is_moving)
        .and_then(|(soaks, budget)| Some(soaks + replacing_time(snapshot, workload, current, budget.limit)?));
    Ok(Rollout {
        target: workload.target(),
        status,
        counts,
        strategy: workload.strategy.clone(),
        revision: current.map(|revision| revision.number),
        is_paused,
        budget,
        seconds_left,
        stalls,
        guard: annotations.settings(),
        flaw: guard_problem(snapshot, workload),
        run,
        left_out,
        webhook: snapshot.connection.webhook,
        applier: workload.applier,
        previous_revision: revision_to_return_to(snapshot, workload),
        condition_problem: snapshot.hitches.get(&RolloutCondition::error_key(&workload.meta.uid)).cloned(),
    })
}

/// The controller's counts, except that a gated pod is not updated, since it has not started.
pub(super) fn counts(snapshot: &Snapshot<'_>, workload: &Workload) -> Counts {
    let gated = || {
        let pods = snapshot.index.gated_pods(&workload.meta);
        pods.filter(|pod| workload.created_from_current_template(pod)).count() as u32
    };
    let gated = if workload.is_guarded() { gated() } else { 0 };
    Counts { updated: workload.counts.updated.saturating_sub(gated), ..workload.counts }
}

/// The earlier revision with the most ready pods, or else the latest. After two bad releases in a row, the one before
/// is not the one to go back to. A revision that its guard has stopped never is.
pub(super) fn revision_to_return_to(snapshot: &Snapshot<'_>, workload: &Workload) -> Option<i64> {
    let rejected = workload.guard_state().ok().flatten().unwrap_or_default().rejected;
    let mut earlier = snapshot.revisions_of(workload);
    earlier.retain(|revision| revision.digest != workload.digest && !rejected.contains(&revision.hash));
    let mut ready_pods: HashMap<_, usize> = HashMap::default();
    if earlier.len() > 1 {
        for pod in snapshot.index.pods_of(&workload.meta).filter(|pod| pod.ready && pod.is_alive()) {
            *ready_pods.entry(pod.revision_hash.as_ref()).or_default() += 1;
        }
    }
    let best = earlier
        .into_iter()
        .max_by_key(|revision| (ready_pods.get(&Some(&revision.hash)), revision.number))?;
    Some(best.number)
}

/// Returns why the guard cannot decide, or else why it could not carry out its last decision.
fn guard_problem(snapshot: &Snapshot<'_>, workload: &Workload) -> Option<Problem> {
    let cannot_decide = match guard::decide(snapshot, workload) {
        // The guard runs with the console's rights, so what this user cannot list does not stop it.
        Err(Problem::CannotList { .. }) if snapshot.connection.is_shared => None,
        decision => decision.err(),
    };
    cannot_decide.or_else(|| snapshot.hitches.get(&workload.meta.uid).cloned())
}

/// Returns `None` if the stored state is about an earlier template.
pub(super) fn guard_state(snapshot: &Snapshot<'_>, workload: &Workload) -> Option<State> {
    let state = workload.guard_state().ok()??;
    state.is_about(workload, snapshot.index.current_revision(workload)?).then_some(state)
}

fn run(
    snapshot: &Snapshot<'_>,
    workload: &Workload,
    state: &State,
    guarded: Option<(&RolloutNodes<'_>, &Policy)>,
) -> Run {
    let waves = guarded.map(|(nodes, policy)| {
        let size = |(wave, amount): (usize, &IntOrPercent)| match policy.canary_of_wave(wave) {
            Some(canary) => nodes.in_waves(state).filter(|node| canary.selects(node.node)).count(),
            None => amount.of(nodes.all.len()).min(nodes.in_waves(state).count()),
        };
        policy.waves.iter().enumerate().map(size).collect()
    });
    let revision =
        |hash| snapshot.index.revisions_of(&workload.meta).find(|revision| Some(&revision.hash) == hash);
    let (tried, good) = (revision(Some(&state.revision)), revision(state.good.as_ref()));
    let is_rejected_reload = state.restarts.contains(&state.revision)
        && tried.zip(good).is_some_and(|(tried, good)| tried.reload_serial != good.reload_serial);
    let nodes = guarded.map(|(nodes, _)| nodes).filter(|_| state.phase.is_in_waves());
    let canaries = nodes.filter(|_| state.wave == 0).into_iter().flat_map(|nodes| nodes.in_waves(state));
    let unjudged =
        nodes.into_iter().flat_map(|nodes| nodes.all.iter().filter(|node| !nodes.is_judged(node, state)));
    let pods = snapshot.index.pods.children(&workload.meta).take_while(|_| state.phase.is_rollback());
    let is_stranded = |pod: &&Pod| {
        pod.revision_hash.as_ref() == Some(&state.revision)
            && !pod.gated
            && snapshot.index.nodes.get("", &pod.node).is_some_and(|node| !node.ready)
    };
    let gated = BTreeSet::from_iter(snapshot.index.gated_pods(&workload.meta).map(|pod| &pod.node));
    Run {
        hash: state.revision.clone(),
        number: state.number,
        phase: state.phase,
        since: state.since,
        wave: state.wave,
        waves: waves.unwrap_or_default(),
        soak_ends: guarded
            .filter(|_| state.phase == Phase::Soaking)
            .map(|(_, policy)| state.since + policy.soak),
        good: good.map(|revision| revision.number),
        evidence: state.evidence.clone(),
        is_reload: is_rejected_reload || is_config_change(snapshot.index, workload, state),
        exempt: state.exempt.len(),
        exempt_nodes: state.exempt.iter().take(NAMED_NODES).cloned().collect(),
        images: tried.map(|revision| revision.images.clone()).unwrap_or_default(),
        canaries: canaries.filter(|node| !node.is_old()).map(|node| node.name()).collect(),
        unjudged: unjudged.map(|node| node.name()).filter(|name| !state.exempt.contains(*name)).collect(),
        stranded: pods.filter(is_stranded).map(|pod| &pod.node).collect(),
        gated: gated.into_iter().collect(),
        rollback: state.rollback,
        slips: state.slips,
        good_lacks: state.good_lacks.clone(),
        doubt: state.doubt.clone(),
        case: case(snapshot, workload, state, guarded.map(|(nodes, _)| nodes)),
    }
}

/// Mirrors the counts in the DaemonSet controller's `update.go`.
fn budget(snapshot: &Snapshot<'_>, daemon_set: &Workload, current: Option<&Revision>) -> Option<Budget> {
    let (WorkloadKind::DaemonSet, Strategy::RollingUpdate { unavailable, surge }) =
        (daemon_set.kind, &daemon_set.strategy)
    else {
        return None;
    };
    let mut admissions = Admissions::new(&daemon_set.template.placement);
    let wanted = snapshot.index.node_summaries().filter(|node| admissions.of(node).should_run());
    let mut nodes: HashMap<_, Vec<&Pod>> = wanted.map(|node| (node.name, Vec::new())).collect();
    for pod in snapshot.index.pods.children(&daemon_set.meta) {
        nodes.entry(HashKey::of(&pod.node)).or_default().extend(pod.is_alive().then_some(pod));
    }
    let is_surge = daemon_set.strategy.surges();
    let is_used = |pods: &&Vec<&Pod>| match pods.as_slice() {
        [only] => !is_surge && !daemon_set.is_available(only, snapshot.now),
        [] => !is_surge,
        several => {
            !is_surge
                || several.iter().any(|pod| {
                    daemon_set.is_current(pod, current) && !daemon_set.is_available(pod, snapshot.now)
                })
        }
    };
    let limit = IntOrPercent::parse(if is_surge { surge } else { unavailable })?
        .of(daemon_set.counts.desired as usize)
        .max(1);
    Some(Budget { used: nodes.values().filter(is_used).count(), limit, is_surge })
}

/// The seconds of soaking that are left. Returns `None` if a person sets the pace, or nothing is under way.
fn soaks_left(snapshot: &Snapshot<'_>, run: &Run, policy: &Policy) -> Option<i64> {
    let later = run.waves.windows(2).skip(run.wave).filter(|pair| pair.first() < pair.last()).count() as i64;
    match run.phase {
        Phase::Finishing | Phase::Restoring => Some(0),
        Phase::Updating | Phase::Soaking if later == 0 || !policy.is_manual() => Some(
            later * policy.soak
                + run.soak_ends.map_or(policy.soak, |end| (end - snapshot.now).clamp(0, policy.soak)),
        ),
        _ => None,
    }
}

/// Estimates the seconds until all pods are replaced. They are replaced in rounds of `limit`, so a round takes the
/// median time between a pod and the `limit`th pod after it.
fn replacing_time(
    snapshot: &Snapshot<'_>,
    daemon_set: &Workload,
    current: Option<&Revision>,
    limit: usize,
) -> Option<i64> {
    let alive = snapshot.index.pods.children(&daemon_set.meta).filter(|pod| pod.is_alive());
    let (mut new, old): (Vec<_>, Vec<_>) = alive.partition(|pod| daemon_set.is_current(pod, current));
    let done = new.iter().filter(|pod| daemon_set.is_available(pod, snapshot.now)).count();
    // After an undo, some pods have had the revision all along.
    let began = old.iter().map(|pod| pod.meta.created).max();
    new.retain(|pod| Some(pod.meta.created) >= began);
    new.sort_by_key(|pod| pod.meta.created);
    let gaps = new
        .iter()
        .zip(new.iter().skip(limit))
        .map(|(earlier, later)| later.meta.created - earlier.meta.created);
    let starts = new
        .iter()
        .filter(|pod| pod.ready)
        .map(|pod| pod.ready_since - pod.meta.created + daemon_set.min_ready_seconds);
    // With few new pods the median gap could include a soak, so the time that a pod takes to start is used.
    let mut rounds: Vec<_> =
        if new.len() > limit.saturating_mul(3) { gaps.collect() } else { starts.collect() };
    rounds.sort_unstable();
    let left = (daemon_set.counts.desired as usize).saturating_sub(done).div_ceil(limit);
    rounds.get(rounds.len().saturating_sub(1) / 2).map(|round| *round.max(&1) * left as i64)
}
