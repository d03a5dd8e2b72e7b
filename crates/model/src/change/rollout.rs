//! What `kubectl rollout` and `kubectl set image` do to a workload, and what goes with every new template.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    api::{
        ObjectId, Problem, Resource, Target, WorkloadKind,
        json::entries,
        keys::{CHANGE_CAUSE, MAX_CAUSE_CHARACTERS, PAUSED_AT},
        paths::{ON_DELETE, POD_SPEC, POD_TEMPLATE, RESTARTED_AT, ROLLING_UPDATE, UPDATE_STRATEGY},
    },
    document::{pointer, set_annotation},
    object::{
        guard::{Command, GuardAnnotations, PAUSED, Settings},
        pod_template,
        reload::Setting,
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verb {
    /// Container names, or `*` for all, with their images.
    SetImage(Vec<(String, String)>),
    /// Container names, each with a resource and its amount.
    SetRequests(Vec<(String, Resource, String)>),
    /// At this time, in Unix seconds.
    Restart(i64),
    /// To this revision. Zero is the one before the current.
    Undo(i64),
    Pause,
    Resume,
    /// For the rollout of this revision hash. A promotion is for this wave only.
    Order {
        order: Command,
        revision: String,
        wave: usize,
    },
    /// `None` goes back to rolling updates.
    Guard(Option<Settings>),
    Reload(Setting),
}

/// What the user adds to a change in its review.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub cause: String,
    /// For DaemonSets that exist and have none.
    pub guard: Option<Settings>,
    /// Workloads to restart afterwards, each at a time in Unix seconds.
    pub restarts: Vec<(Target, i64)>,
    /// The plan shows the values of Secrets.
    pub reveal: bool,
}

impl Note {
    /// For an object with a new template. `inherited` is the cause that would be left over from the last one.
    pub fn put_on(&self, object: &mut Value, inherited: Option<&Value>, exists: bool) {
        let cause: String = self.cause.trim().chars().take(MAX_CAUSE_CHARACTERS).collect();
        if !cause.is_empty() || inherited == Some(&object["metadata"]["annotations"][CHANGE_CAUSE]) {
            set_annotation(object, CHANGE_CAUSE, Some(cause.as_str()).filter(|cause| !cause.is_empty()));
        }
        // The note can be meant for another DaemonSet of the same file.
        let has_own = pointer::get(object, UPDATE_STRATEGY) == ON_DELETE
            && GuardAnnotations::of(object).waves().is_some();
        if let Some(guard) = self.guard.as_ref().filter(|_| exists && is_daemon_set(object) && !has_own) {
            guard.put_on(object);
        }
    }
}

/// Unlike kubectl, it changes no container if one of the names is unknown.
pub fn set_image(workload: &mut Value, images: &[(String, String)]) -> Result<(), Problem> {
    images.iter().try_for_each(|(name, image)| set_in_container(workload, name, "/image", image))
}

pub fn set_requests(workload: &mut Value, requests: &[(String, Resource, String)]) -> Result<(), Problem> {
    requests.iter().try_for_each(|(name, resource, amount)| {
        set_in_container(workload, name, &pointer::child("/resources/requests", resource.name()), amount)
    })
}

fn set_in_container(workload: &mut Value, name: &str, at: &str, text: &str) -> Result<(), Problem> {
    let lists = workload.pointer_mut(POD_SPEC).and_then(Value::as_object_mut).into_iter().flatten();
    let lists = lists.filter(|(key, _)| ["containers", "initContainers"].contains(&key.as_str()));
    let all = lists.filter_map(|(_, list)| list.as_array_mut()).flatten();
    let named = all.filter(|container| name == "*" || container["name"] == *name);
    match named.map(|container| pointer::set(container, at, text.trim().into())).count() {
        0 => Err(Problem::NoSuchContainer { name: name.into() }),
        _ => Ok(()),
    }
}

/// `at` is in RFC 3339.
pub fn restart(workload: &mut Value, at: &str) -> Result<(), Problem> {
    check_unpaused(workload).map(|()| pointer::set(workload, RESTARTED_AT, at.into()))
}

/// Mirrors `polymorphichelpers/rollback.go`. `revision` is a ControllerRevision or a ReplicaSet.
pub fn undo(workload: &mut Value, revision: &Value) -> Result<(), Problem> {
    check_unpaused(workload)?;
    if pod_template(workload) == pod_template(revision) {
        return Ok(());
    }
    pointer::set(workload, POD_TEMPLATE, pod_template(revision));
    if revision["kind"] == "ReplicaSet" {
        let is_controllers = |key: &str| {
            key.starts_with("deployment.kubernetes.io/")
                || key.starts_with("kubectl.kubernetes.io/last-applied")
        };
        let own = entries(&workload["metadata"]["annotations"]).filter(|(key, _)| is_controllers(key));
        let theirs = entries(&revision["metadata"]["annotations"]).filter(|(key, _)| !is_controllers(key));
        let all: Map<_, _> = own.chain(theirs).map(|(key, value)| (key.clone(), value.clone())).collect();
        pointer::set(workload, "/metadata/annotations", all.into());
    }
    Ok(())
}

/// A DaemonSet's rolling update is paused by OnDelete. Its budgets stay, for when it goes on.
pub fn pause(workload: &mut Value, is_paused: bool) -> Result<(), Problem> {
    if workload["kind"] == WorkloadKind::Deployment.name() {
        // Otherwise a reload's pause period would end a person's pause.
        set_annotation(workload, PAUSED_AT, None);
        match is_paused {
            true => pointer::set(workload, "/spec/paused", true.into()),
            false => pointer::remove(workload, "/spec/paused"),
        }
        return Ok(());
    }
    let (marks, is_on_delete) =
        (GuardAnnotations::of(workload), pointer::get(workload, UPDATE_STRATEGY) == ON_DELETE);
    let is_guarded = is_on_delete && marks.waves().is_some();
    // Under a guard's settings, OnDelete would start the guard.
    let is_rolling = marks.waves().is_none() && (!is_on_delete || marks.is_paused());
    if !is_daemon_set(workload) || !is_guarded && !is_rolling {
        return Err(Problem::NotRolling);
    }
    GuardAnnotations::set(workload, PAUSED, is_paused.then_some("true"));
    pointer::set(
        workload,
        UPDATE_STRATEGY,
        if is_paused || is_guarded { ON_DELETE } else { ROLLING_UPDATE }.into(),
    );
    Ok(())
}

/// `marks` are those of the live object.
pub fn order(
    daemon_set: &mut Value,
    marks: &GuardAnnotations,
    order: Command,
    revision: &str,
    wave: usize,
) -> Result<(), Problem> {
    let state = marks
        .state()?
        .filter(|state| state.revision == revision && (order != Command::Promote || state.wave == wave));
    state.map(|_| Command::set(Some(order), daemon_set)).ok_or(Problem::PlanOutdated)
}

pub fn guard(daemon_set: &mut Value, settings: Option<&Settings>) -> Result<(), Problem> {
    match settings {
        _ if !is_daemon_set(daemon_set) => return Err(Problem::NotFound),
        Some(settings) => settings.check().map(|()| settings.put_on(daemon_set))?,
        None => {
            GuardAnnotations::clear(daemon_set);
            pointer::set(daemon_set, UPDATE_STRATEGY, ROLLING_UPDATE.into());
        }
    }
    Ok(())
}

fn check_unpaused(workload: &Value) -> Result<(), Problem> {
    if workload["spec"]["paused"] == true { Err(Problem::DeploymentPaused) } else { Ok(()) }
}

fn is_daemon_set(object: &Value) -> bool {
    WorkloadKind::of(&ObjectId::of(object)) == Some(WorkloadKind::DaemonSet)
}
