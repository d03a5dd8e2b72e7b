//! The status that a kubelet would report for a simulated pod.

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Container, Pod};
use serde_json::{Value, json};

use super::container::{Behaviour, ContainerState};

pub struct StatusReport {
    pub status: Value,
    /// The reason and message of a warning event.
    pub warning: Option<(&'static str, String)>,
    pub next_change: Option<i64>,
}

/// A container with its state, which is `None` until the init containers before it have run.
pub struct SimulatedContainer<'a> {
    pub spec: &'a Container,
    pub is_init: bool,
    pub state: Option<ContainerState>,
}

impl SimulatedContainer<'_> {
    /// An ordinary init container that works finishes at once. A sidecar keeps running.
    pub fn completed(&self) -> bool {
        self.is_init && self.spec.restart_policy.is_none() && self.is_running()
    }

    fn fails_probe(&self) -> bool {
        !self.is_init && self.spec.image.as_ref().is_some_and(|image| image.contains("unready"))
    }

    fn is_ready(&self) -> bool {
        self.is_running() && !self.fails_probe()
    }

    fn is_running(&self) -> bool {
        self.state.as_ref().is_some_and(ContainerState::is_running)
    }
}

pub fn containers(pod: &Pod, started: Option<i64>, now: i64) -> Vec<SimulatedContainer<'_>> {
    let Some(spec) = &pod.spec else { return Vec::new() };
    let inits = spec.init_containers.iter().flatten().map(|container| (container, true));
    let ordinary = spec.containers.iter().map(|container| (container, false));
    let (mut all, mut start) = (Vec::new(), started);
    for (spec, is_init) in inits.chain(ordinary) {
        let behaviour = match Behaviour::of_image(spec.image.as_deref().unwrap_or_default()) {
            Behaviour::CrashesAfter(_) if is_init => Behaviour::CrashesAfter(0),
            behaviour => behaviour,
        };
        let state = start.map(|start| behaviour.state_at(start, now));
        all.push(SimulatedContainer { spec, is_init, state });
        // An init container that fails keeps all later containers from starting.
        if is_init && behaviour != Behaviour::Runs {
            start = None;
        }
    }
    all
}

pub fn start_time(pod: &Pod) -> Option<i64> {
    Some(pod.status.as_ref()?.start_time.as_ref()?.0.as_second())
}

pub fn report(pod: &Pod, started: Option<i64>, now: i64) -> StatusReport {
    let all = containers(pod, started, now);
    let (inits, ordinary): (Vec<_>, Vec<_>) = all.iter().partition(|simulated| simulated.is_init);
    let idle_reason = if inits.is_empty() { "ContainerCreating" } else { "PodInitializing" };
    let statuses = |list: &[&SimulatedContainer<'_>]| {
        list.iter().map(|simulated| container_status(simulated, idle_reason)).collect::<Value>()
    };
    let ready = all.iter().all(SimulatedContainer::is_ready);
    let has_run = |simulated: &&SimulatedContainer<'_>| {
        simulated.state.as_ref().is_some_and(|state| state.run.is_some())
    };
    let runs = || all.iter().filter_map(|simulated| simulated.state.as_ref()?.run);
    let changed = runs().map(|run| run.crashed.unwrap_or(run.started)).max().unwrap_or(now);
    // A pod that is never ready has been unready since before its containers started.
    let changed = changed - i64::from(all.iter().any(SimulatedContainer::fails_probe));
    let condition = |name, holds| {
        let status = if holds { "True" } else { "False" };
        json!({ "type": name, "status": status, "lastTransitionTime": time(changed) })
    };
    let status = json!({
        "phase": if ordinary.iter().all(has_run) { "Running" } else { "Pending" },
        "hostIP": "127.0.0.1",
        "startTime": started.map(time),
        "conditions": [
            condition("Initialized", inits.iter().all(|simulated| simulated.is_running())),
            condition("ContainersReady", ready),
            condition("Ready", ready),
        ],
        "initContainerStatuses": statuses(&inits),
        "containerStatuses": statuses(&ordinary),
    });
    let next_change = all.iter().filter_map(|simulated| simulated.state.as_ref()?.next_change).min();
    StatusReport { status, warning: all.iter().find_map(warning), next_change }
}

fn container_status(simulated: &SimulatedContainer<'_>, idle_reason: &str) -> Value {
    let Container { name, image, .. } = simulated.spec;
    let state = simulated.state.as_ref();
    let ended = |started, finished, code, reason| {
        json!({ "terminated": {
            "exitCode": code, "reason": reason, "startedAt": time(started), "finishedAt": time(finished),
        } })
    };
    let waiting = |reason: &str, message: Option<String>| json!({ "waiting": { "reason": reason, "message": message } });
    let message = warning(simulated).map(|(_, message)| message);
    let reported = match state.map(|state| state.run) {
        None => waiting(idle_reason, None),
        Some(None) => waiting("ImagePullBackOff", message),
        Some(Some(run)) if simulated.completed() => ended(run.started, run.started, 0, "Completed"),
        Some(Some(run)) if run.crashed.is_some() => waiting("CrashLoopBackOff", message),
        Some(Some(run)) => json!({ "running": { "startedAt": time(run.started) } }),
    };
    let last = state
        .and_then(ContainerState::last_crashed)
        .and_then(|run| Some(ended(run.started, run.crashed?, 1, "Error")));
    json!({
        "name": name,
        "image": image,
        "imageID": "",
        "ready": simulated.is_ready(),
        "started": simulated.is_running() && !simulated.completed(),
        "restartCount": state.map_or(0, |state| state.restarts),
        "state": reported,
        "lastState": last.unwrap_or(json!({})),
    })
}

fn warning(simulated: &SimulatedContainer<'_>) -> Option<(&'static str, String)> {
    let Container { name, image, .. } = simulated.spec;
    match simulated.state.as_ref()?.run {
        None => Some(("Failed", format!("Failed to pull image \"{}\": not found", image.as_ref()?))),
        Some(_) if simulated.fails_probe() => {
            Some(("Unhealthy", "Readiness probe failed: connection refused".into()))
        }
        Some(run) => run.crashed.map(|_| ("BackOff", format!("Back-off restarting failed container {name}"))),
    }
}

pub fn time(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}
