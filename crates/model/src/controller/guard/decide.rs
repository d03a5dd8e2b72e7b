//! The guard's next action on one DaemonSet.

use serde_json::Value;

use super::{
    nodes::{RolloutNode, RolloutNodes},
    phases::Rollout,
    start::LastAttempt,
};
use crate::{
    api::{
        Kind, Problem, Target,
        keys::{CHANGE_CAUSE, ROLLOUT_STATE},
        paths::POD_TEMPLATE,
    },
    cache::Snapshot,
    document::{pointer, set_annotation},
    object::{
        Revision, Strategy, Workload,
        guard::{Command, GuardAnnotations, PAUSED, Phase, Policy, State},
    },
};

/// The guard decides only while these are current. Events add detail to its evidence, and it can do without them.
pub const KINDS: [Kind; 4] = [Kind::DaemonSets, Kind::Pods, Kind::Nodes, Kind::ControllerRevisions];

#[derive(Debug, PartialEq)]
pub enum Decision {
    /// No rollout is under way, or it waits for a person.
    Rest,
    /// A rollout is under way, and there is nothing to write yet.
    Watch,
    Act(Box<GuardAction>),
}

/// One write to the DaemonSet, and then the deletions.
#[derive(Debug, Default, PartialEq)]
pub struct GuardAction {
    /// There is no state to store if the guard was switched off in mid-rollout.
    pub state: Option<State>,
    /// The name of the ControllerRevision whose template comes back.
    pub revert_to: Option<String>,
    pub delete: Vec<Target>,
}

/// The caller may delete nothing if this returns a problem.
pub fn decide(snapshot: &Snapshot<'_>, daemon_set: &Workload) -> Result<Decision, Problem> {
    if daemon_set.meta.deleting {
        return Ok(Decision::Rest);
    }
    snapshot.connection.check_current(&[Kind::DaemonSets], Some(&daemon_set.meta.namespace))?;
    let annotations = &daemon_set.marks;
    let stored = annotations.state()?;
    let is_under_way = stored.as_ref().is_some_and(|state| !state.phase.is_over());
    if !matches!(daemon_set.strategy, Strategy::Guarded { .. }) {
        // The default action removes what a guard that was switched off has left behind.
        let has_leftovers = annotations.is_once() || is_under_way;
        return Ok(if has_leftovers { Decision::Act(Box::default()) } else { Decision::Rest });
    }

    let policy = Policy::of(annotations, daemon_set.max_unavailable.as_deref())?;
    let command = annotations.command()?;
    snapshot
        .check_current(&[Kind::Nodes, Kind::Pods, Kind::ControllerRevisions], &daemon_set.meta.namespace)?;

    // Until the DaemonSet controller has seen the template, it would replace a pod with one of the last template.
    let is_observed = daemon_set.observed_generation >= daemon_set.generation;
    let Some(current) = snapshot.index.current_revision(daemon_set).filter(|_| is_observed) else {
        return Ok(if is_under_way { Decision::Watch } else { Decision::Rest });
    };

    // Most DaemonSets are idle and up to date, and their pods show it without a look at every node.
    let is_idle = !is_under_way && !annotations.is_once() && command.is_none();
    let mut pods = snapshot.index.pods.children(&daemon_set.meta);
    if is_idle && pods.all(|pod| daemon_set.is_current(pod, Some(current))) {
        return Ok(Decision::Rest);
    }
    let nodes = RolloutNodes::of(snapshot.index, daemon_set, current, snapshot.now);
    if is_idle && !nodes.all.iter().any(RolloutNode::is_old) {
        return Ok(Decision::Rest);
    }
    next_step(&nodes, &policy, stored.as_ref(), command)
}

fn next_step(
    nodes: &RolloutNodes<'_>,
    policy: &Policy,
    stored: Option<&State>,
    command: Option<Command>,
) -> Result<Decision, Problem> {
    let daemon_set = nodes.daemon_set;
    let mut rollout = Rollout::new(nodes, policy, stored.cloned().unwrap_or_default());
    match stored {
        Some(state) if state.is_about(daemon_set, nodes.current) => {
            if let Some(command) = command {
                rollout.run_command(command);
            }
        }
        Some(State { phase: Phase::Finishing | Phase::Done | Phase::RolledBack, .. }) | None => {
            rollout.begin_new_template(LastAttempt::Settled);
        }
        Some(_) => rollout.begin_new_template(LastAttempt::Unsettled),
    }
    rollout.state.generation.clone_from(&daemon_set.template_generation);
    rollout.advance()?;

    let Rollout { state, revert_to, delete, .. } = rollout;
    let ends_guard = state.phase.is_over() && daemon_set.marks.is_once();
    if stored != Some(&state) || command.is_some() || !delete.is_empty() || ends_guard {
        Ok(Decision::Act(Box::new(GuardAction { state: Some(state), revert_to, delete })))
    } else if state.phase.is_stopped() || state.phase.is_over() {
        Ok(Decision::Rest)
    } else {
        Ok(Decision::Watch)
    }
}

impl GuardAction {
    /// The DaemonSet to write. `template` is the pod template of the revision in `revert_to`.
    pub fn applied_to(&self, daemon_set: &Value, template: Option<Value>) -> Value {
        let mut object = daemon_set.clone();
        let is_once = GuardAnnotations::of(&object).is_once();
        set_annotation(&mut object, ROLLOUT_STATE, self.state.as_ref().map(State::text).as_deref());
        Command::set(None, &mut object);
        // A pause must not hold up a rollback, or outlast the guard.
        if template.is_some() || self.state.is_none() {
            GuardAnnotations::set(&mut object, PAUSED, None);
        }
        if let Some(template) = template {
            pointer::set(&mut object, POD_TEMPLATE, template);
            set_annotation(&mut object, CHANGE_CAUSE, None);
        }
        match &self.state {
            None if is_once => GuardAnnotations::clear(&mut object),
            Some(state) if is_once && state.phase.is_over() => GuardAnnotations::restore(&mut object),
            _ => {}
        }
        object
    }
}

impl State {
    /// Whether this rollout takes the pods to the DaemonSet's present template, whose revision is `current`.
    pub(crate) fn is_about(&self, daemon_set: &Workload, current: &Revision) -> bool {
        let target = if self.phase.is_rollback() { self.good.as_ref() } else { Some(&self.revision) };
        // The template may have changed and come back since the rollout ended.
        let has_come_back = self.phase.is_over() && self.generation != daemon_set.template_generation;
        target == Some(&current.hash) && !has_come_back
    }
}
