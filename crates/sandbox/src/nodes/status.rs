//! The status that a kubelet would report for a simulated pod.

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Container, Pod};
use serde_json::{Value, json};

use super::fate::{Fate, Life};

pub struct Report {
    pub status: Value,
    /// The reason and message of a warning event.
    pub warning: Option<(&'static str, String)>,
    pub next_change: Option<i64>,
}

/// A container with its life, which is `None` until its turn has come.
pub struct Tracked<'a> {
    pub container: &'a Container,
    pub init: bool,
    pub life: Option<Life>,
}

impl Tracked<'_> {
    /// An ordinary init container that works finishes at once. A sidecar keeps running.
    pub fn completed(&self) -> bool {
        self.init && self.container.restart_policy.is_none() && self.is_up()
    }

    fn fails_probe(&self) -> bool {
        !self.init && self.container.image.as_ref().is_some_and(|image| image.contains("unready"))
    }

    fn is_ready(&self) -> bool {
        self.is_up() && !self.fails_probe()
    }

    fn is_up(&self) -> bool {
        self.life.as_ref().is_some_and(Life::is_running)
    }
}

pub fn containers(pod: &Pod, started: Option<i64>, now: i64) -> Vec<Tracked<'_>> {
    let Some(spec) = &pod.spec else { return Vec::new() };
    let inits = spec.init_containers.iter().flatten().map(|container| (container, true));
    let mut start = started;
    let track = |(container, init): (&'_ Container, bool)| {
        let fate = match Fate::of(container.image.as_deref().unwrap_or_default()) {
            Fate::CrashesAfter(_) if init => Fate::CrashesAfter(0),
            fate => fate,
        };
        let life = start.map(|start| fate.life(start, now));
        start = start.filter(|_| !init || fate == Fate::Runs);
        life
    };
    let all: Vec<_> = inits.chain(spec.containers.iter().map(|container| (container, false))).collect();
    let lives = all.iter().copied().map(track);
    all.iter().zip(lives).map(|(&(container, init), life)| Tracked { container, init, life }).collect()
}

pub fn start_time(pod: &Pod) -> Option<i64> {
    Some(pod.status.as_ref()?.start_time.as_ref()?.0.as_second())
}

pub fn report(pod: &Pod, started: Option<i64>, now: i64) -> Report {
    let all = containers(pod, started, now);
    let (inits, ordinary): (Vec<_>, Vec<_>) = all.iter().partition(|tracked| tracked.init);
    let idle_reason = if inits.is_empty() { "ContainerCreating" } else { "PodInitializing" };
    let statuses =
        |list: &[&Tracked<'_>]| list.iter().map(|tracked| container(tracked, idle_reason)).collect::<Value>();
    let ready = all.iter().all(Tracked::is_ready);
    let has_run = |tracked: &&Tracked<'_>| tracked.life.as_ref().is_some_and(|life| life.run.is_some());
    let runs = || all.iter().filter_map(|tracked| tracked.life.as_ref()?.run);
    let changed = runs().map(|run| run.crashed.unwrap_or(run.started)).max().unwrap_or(now);
    // A pod that is never ready has been unready since before its containers started.
    let changed = changed - i64::from(all.iter().any(Tracked::fails_probe));
    let condition = |name, holds| json!({ "type": name, "status": if holds { "True" } else { "False" }, "lastTransitionTime": time(changed) });
    let status = json!({
        "phase": if ordinary.iter().all(has_run) { "Running" } else { "Pending" },
        "hostIP": "127.0.0.1",
        "startTime": started.map(time),
        "conditions": [
            condition("Initialized", inits.iter().all(|tracked| tracked.is_up())),
            condition("ContainersReady", ready),
            condition("Ready", ready),
        ],
        "initContainerStatuses": statuses(&inits),
        "containerStatuses": statuses(&ordinary),
    });
    let next_change = all.iter().filter_map(|tracked| tracked.life.as_ref()?.next_change).min();
    Report { status, warning: all.iter().find_map(warning), next_change }
}

fn container(tracked: &Tracked<'_>, idle_reason: &str) -> Value {
    let Container { name, image, .. } = tracked.container;
    let life = tracked.life.as_ref();
    let ended = |started, finished, code, reason| json!({ "terminated": { "exitCode": code, "reason": reason, "startedAt": time(started), "finishedAt": time(finished) } });
    let waiting = |reason: &str, message: Option<String>| json!({ "waiting": { "reason": reason, "message": message } });
    let message = warning(tracked).map(|(_, message)| message);
    let state = match life.map(|life| life.run) {
        None => waiting(idle_reason, None),
        Some(None) => waiting("ImagePullBackOff", message),
        Some(Some(run)) if tracked.completed() => ended(run.started, run.started, 0, "Completed"),
        Some(Some(run)) if run.crashed.is_some() => waiting("CrashLoopBackOff", message),
        Some(Some(run)) => json!({ "running": { "startedAt": time(run.started) } }),
    };
    let last =
        life.and_then(Life::last_crashed).and_then(|run| Some(ended(run.started, run.crashed?, 1, "Error")));
    json!({
        "name": name,
        "image": image,
        "imageID": "",
        "ready": tracked.is_ready(),
        "started": tracked.is_up() && !tracked.completed(),
        "restartCount": life.map_or(0, |life| life.restarts),
        "state": state,
        "lastState": last.unwrap_or(json!({})),
    })
}

fn warning(tracked: &Tracked<'_>) -> Option<(&'static str, String)> {
    let Container { name, image, .. } = tracked.container;
    match tracked.life.as_ref()?.run {
        None => Some(("Failed", format!("Failed to pull image \"{}\": not found", image.as_ref()?))),
        Some(_) if tracked.fails_probe() => {
            Some(("Unhealthy", "Readiness probe failed: connection refused".into()))
        }
        Some(run) => run.crashed.map(|_| ("BackOff", format!("Back-off restarting failed container {name}"))),
    }
}

pub fn time(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}
