//! One action of the guard, and what it writes on the DaemonSet.

use serde_json::{Value, json};

use crate::{
    api::{
        Target,
        json::entries,
        keys::{CHANGE_CAUSE, ROLLOUT_STATE},
        paths::POD_TEMPLATE,
    },
    document::{ANNOTATION_BYTES, pointer, set_annotation},
    object::guard::{Command, GuardAnnotations, PAUSED, Phase, State},
};

/// A state takes this much more room while its revision can fail, so that the rollback is sure to fit.
const RESERVED_BYTES: usize = 400;

/// One write to the DaemonSet, and then the deletions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GuardAction {
    /// There is no state to store if the guard was switched off in mid-rollout.
    pub state: Option<State>,
    /// The name of the ControllerRevision whose template comes back.
    pub revert_to: Option<String>,
    pub delete: Vec<Target>,
}

impl GuardAction {
    /// The DaemonSet to write. `template` is the pod template of the revision in `revert_to`.
    pub fn applied_to(&self, daemon_set: &Value, template: Option<Value>) -> Value {
        let mut object = daemon_set.clone();
        let annotations = GuardAnnotations::of(daemon_set);
        set_annotation(&mut object, ROLLOUT_STATE, self.state.as_ref().map(text_with_reserve).as_deref());
        Command::set(None, &mut object);

        // A pause must not hold up a rollback that comes after it, or outlast the guard.
        let is_restoring = |state: Option<&State>| state.is_some_and(|state| state.phase == Phase::Restoring);
        let starts_rollback =
            is_restoring(self.state.as_ref()) && !is_restoring(stored_state(daemon_set).as_ref());
        if starts_rollback || self.state.is_none() {
            GuardAnnotations::set(&mut object, PAUSED, None);
        }
        if let Some(template) = template {
            pointer::set(&mut object, POD_TEMPLATE, template);
            set_annotation(&mut object, CHANGE_CAUSE, None);
        }
        match &self.state {
            None if annotations.is_once() => GuardAnnotations::clear(&mut object),
            Some(state) if annotations.is_once() && state.phase.is_over() => {
                GuardAnnotations::restore(&mut object)
            }
            _ => {}
        }
        object
    }

    /// The same action, with less detail and fewer deletions if the DaemonSet's annotations have no room for all.
    /// A revision that can still fail gives nothing up, since it had better not go on.
    pub fn fitted_to(&self, daemon_set: &Value) -> Self {
        let mut action = self.clone();
        let Some(state) = action.state.as_mut().filter(|state| !state.phase.is_in_waves()) else {
            return action;
        };
        let others = entries(&daemon_set["metadata"]["annotations"]).filter(|(key, _)| *key != ROLLOUT_STATE);
        let used: usize = others.map(|(key, value)| key.len() + value.as_str().map_or(0, str::len)).sum();
        let fits = |state: &State| used + ROLLOUT_STATE.len() + state.text().len() <= ANNOTATION_BYTES;
        if !fits(state) {
            state.case = None;
            state.window = None;
            state.evidence.iter_mut().for_each(|evidence| evidence.detail.clear());
        }
        let down_before = stored_state(daemon_set).unwrap_or_default().down;
        let mut added =
            Vec::from_iter(state.down.keys().filter(|node| !down_before.contains_key(*node)).cloned());
        while !fits(state)
            && let Some(down) = added.pop().and_then(|node| state.down.remove(&node))
        {
            action.delete.retain(|pod| Some(&pod.uid) != down.pod.as_ref());
        }
        action
    }
}

fn stored_state(daemon_set: &Value) -> Option<State> {
    GuardAnnotations::of(daemon_set).state().ok()?
}

fn text_with_reserve(state: &State) -> String {
    if !state.phase.is_in_waves() {
        return state.text();
    }
    state.text_with(json!({ "reserved": "-".repeat(RESERVED_BYTES) }))
}
