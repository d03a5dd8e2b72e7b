//! The controller's next move.

use serde_json::Value;

use super::{Marks, Muster, Order, PAUSED, Phase, Policy, STATE, State, run::Run};
use crate::{
    access::Kind,
    change::Target,
    document::{pointer, set_annotation},
    problem::Problem,
    record::{Strategy, Workload},
    rollout::{CAUSE, TEMPLATE},
    view::Scene,
};

#[derive(Debug, PartialEq)]
pub enum Turn {
    /// Nothing is under way.
    Rest,
    Watch,
    Act(Box<Move>),
}

/// One write to the DaemonSet, and then the deletions.
#[derive(Debug, Default, PartialEq)]
pub struct Move {
    /// `None` where the guard was released in mid-rollout.
    pub state: Option<State>,
    /// The name of the ControllerRevision whose template comes back.
    pub revert_to: Option<String>,
    pub delete: Vec<Target>,
}

impl Move {
    /// `template` is that of `revert_to`.
    pub fn applied_to(&self, daemon_set: &Value, template: Option<Value>) -> Value {
        let mut object = daemon_set.clone();
        let is_once = Marks::of(&object).is_once();
        set_annotation(&mut object, STATE, self.state.as_ref().map(State::text).as_deref());
        Order::set(None, &mut object);
        if template.is_some() || self.state.is_none() {
            Marks::set(&mut object, PAUSED, None);
        }
        if let Some(template) = template {
            pointer::set(&mut object, TEMPLATE, template);
            set_annotation(&mut object, CAUSE, None);
        }
        match &self.state {
            None if is_once => Marks::clear(&mut object),
            Some(state) if is_once && state.phase.is_over() => Marks::restore(&mut object),
            _ => {}
        }
        object
    }
}

/// After a problem nothing may be deleted.
pub fn turn(scene: &Scene<'_>, daemon_set: &Workload) -> Result<Turn, Problem> {
    let marks = &daemon_set.marks;
    if daemon_set.meta.deleting {
        return Ok(Turn::Rest);
    }
    let stored = marks.state()?;
    if !matches!(daemon_set.strategy, Strategy::Guarded { .. }) {
        let is_released = marks.is_once() || stored.is_some_and(|state| !state.phase.is_over());
        return Ok(if is_released { Turn::Act(Box::default()) } else { Turn::Rest });
    }
    let (policy, order) = (Policy::of(marks, daemon_set.max_unavailable.as_deref())?, marks.order()?);
    scene.access.check(Kind::Nodes, None)?;
    for kind in [Kind::Pods, Kind::ControllerRevisions] {
        scene.access.check(kind, Some(&daemon_set.meta.namespace))?;
    }
    // Until the DaemonSet controller has seen the template, it would replace a pod with one of the last.
    let is_observed = daemon_set.observed_generation >= daemon_set.generation;
    let Some(current) = scene.index.current_revision(daemon_set).filter(|_| is_observed) else {
        return Ok(if stored.is_some_and(|state| !state.phase.is_over()) { Turn::Watch } else { Turn::Rest });
    };
    let is_idle =
        !marks.is_once() && order.is_none() && stored.as_ref().is_none_or(|state| state.phase.is_over());
    // The usual case, which is worth telling without a look at every node.
    if is_idle
        && scene.index.pods.children(&daemon_set.meta).all(|pod| daemon_set.is_current(pod, Some(current)))
    {
        return Ok(Turn::Rest);
    }
    let muster = Muster::of(scene.index, daemon_set, current, scene.now);
    if is_idle && muster.posts.iter().all(|post| !post.is_old) {
        return Ok(Turn::Rest);
    }

    let mut run = Run {
        state: stored.clone().unwrap_or_default(),
        muster: &muster,
        policy: &policy,
        next: Move::default(),
    };
    match &stored {
        Some(state) if state.is_about(daemon_set, current) => {
            order.into_iter().for_each(|order| run.obey(order))
        }
        _ => {
            run.meet_template(stored.as_ref().is_some_and(|state| {
                !matches!(state.phase, Phase::Finishing | Phase::Done | Phase::RolledBack)
            }))
        }
    }
    run.state.generation.clone_from(&daemon_set.template_generation);
    run.advance()?;
    let Run { state, next, .. } = run;
    let is_still = stored.as_ref() == Some(&state) && order.is_none() && next.delete.is_empty();
    Ok(match state.phase {
        phase if !is_still || phase.is_over() && marks.is_once() => {
            Turn::Act(Box::new(Move { state: Some(state), ..next }))
        }
        phase if phase.is_stopped() || phase.is_over() => Turn::Rest,
        _ => Turn::Watch,
    })
}
