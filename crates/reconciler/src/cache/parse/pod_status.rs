//! Summarizes a pod's status. The status word and the restart count mirror kubectl's `printPod`.

use k8s_openapi::api::core::v1::{ContainerStatus, PodStatus};
use rollcall_model::object::{ContainerFailure, Crash};

use super::{metadata::count, pod_spec::Spec};

pub fn is_condition_true(status: &PodStatus, condition: &str) -> bool {
    status.conditions.iter().flatten().any(|found| found.type_ == condition && found.status == "True")
}

pub struct StatusSummary {
    pub word: String,
    pub failing: bool,
    pub trouble: Option<ContainerFailure>,
    pub message: Option<String>,
    pub restarts: u32,
}

pub fn summarize(spec: &Spec<'_>, status: &PodStatus, deleting: bool) -> StatusSummary {
    let phase = status.phase.as_deref().unwrap_or("Pending");
    let mut conditions = status.conditions.iter().flatten();
    let unscheduled = conditions.find(|found| found.type_ == "PodScheduled" && found.status == "False");
    let gated =
        unscheduled.and_then(|found| found.reason.as_deref()).filter(|reason| *reason == "SchedulingGated");
    let mut summary = StatusSummary {
        word: gated.or(status.reason.as_deref()).unwrap_or(phase).into(),
        failing: phase == "Failed" || unscheduled.is_some() && gated.is_none(),
        message: status.message.clone().or_else(|| unscheduled?.message.clone()),
        trouble: None,
        restarts: 0,
    };

    let init_specs = &spec.init_containers;
    let init_containers = status.init_container_statuses.as_deref().unwrap_or_default();
    let is_sidecar = |found: &ContainerStatus| {
        init_specs
            .iter()
            .any(|spec| spec.name == found.name && spec.restart_policy.as_deref() == Some("Always"))
    };
    let lets_next_start = |found: &ContainerStatus| {
        exit_code(found) == Some(0) || is_sidecar(found) && found.started == Some(true)
    };
    let blocking = init_containers.iter().enumerate().find(|(_, found)| !lets_next_start(found));
    if let Some((position, found)) = blocking {
        let reason = stop_reason(found).filter(|reason| reason != "PodInitializing");
        summary.word =
            format!("Init:{}", reason.unwrap_or_else(|| format!("{position}/{}", init_specs.len())));
        summary.restarts = restarts(init_containers.iter().take(position + 1));
        summary.record_failure(found);
    }
    if blocking.is_none() || is_condition_true(status, "Initialized") {
        let app_containers = status.container_statuses.as_deref().unwrap_or_default();
        summary.restarts =
            restarts(app_containers.iter().chain(init_containers.iter().filter(|found| is_sidecar(found))));
        if let Some(reason) = app_containers.iter().find_map(stop_reason) {
            summary.word = reason;
        }
        if summary.word == "Completed"
            && app_containers.iter().any(|found| found.ready && stop_reason(found).is_none())
        {
            summary.word = if is_condition_true(status, "Ready") { "Running" } else { "NotReady" }.into();
        }
        for container in app_containers {
            summary.record_failure(container);
        }
    }
    if deleting && !matches!(phase, "Succeeded" | "Failed") {
        summary.word =
            if status.reason.as_deref() == Some("NodeLost") { "Unknown" } else { "Terminating" }.into();
    }
    summary
}

impl StatusSummary {
    /// Between two crashes a container is briefly running and not ready. That is still a failure.
    fn record_failure(&mut self, container: &ContainerStatus) {
        let waiting = container.state.as_ref().and_then(|state| state.waiting.as_ref());
        let reason = waiting.and_then(|waiting| waiting.reason.as_deref());
        let has_crashed = exit_code(container).is_some_and(|code| code != 0)
            || !container.ready && container.restart_count > 0;
        let trouble = match reason {
            None | Some("ContainerCreating" | "PodInitializing") => {
                has_crashed.then_some(ContainerFailure::Crash)
            }
            Some(reason) if reason.contains("Image") || reason == "RegistryUnavailable" => {
                Some(ContainerFailure::Image)
            }
            Some("CreateContainerConfigError") => Some(ContainerFailure::Config),
            Some(reason) if has_crashed || reason == "CrashLoopBackOff" => Some(ContainerFailure::Crash),
            Some(_) => Some(ContainerFailure::Other),
        };
        if trouble.is_some() {
            self.failing = true;
            self.trouble = self.trouble.or(trouble);
            self.message = self.message.take().or_else(|| waiting?.message.clone());
        }
    }
}

fn restarts<'a>(containers: impl Iterator<Item = &'a ContainerStatus>) -> u32 {
    containers.map(|container| count(Some(container.restart_count))).fold(0, u32::saturating_add)
}

fn exit_code(container: &ContainerStatus) -> Option<i32> {
    Some(container.state.as_ref()?.terminated.as_ref()?.exit_code)
}

/// Returns why a container is not running.
fn stop_reason(container: &ContainerStatus) -> Option<String> {
    let state = container.state.as_ref()?;
    let Some(ended) = &state.terminated else { return state.waiting.as_ref()?.reason.clone() };
    Some(ended.reason.clone().unwrap_or_else(|| match ended.signal {
        Some(signal @ 1..) => format!("Signal:{signal}"),
        _ => format!("ExitCode:{}", ended.exit_code),
    }))
}

pub fn ready_since(status: &PodStatus) -> i64 {
    let ready = status.conditions.iter().flatten().find(|found| found.type_ == "Ready");
    ready.and_then(|found| found.last_transition_time.as_ref()).map_or(0, |time| time.0.as_second())
}

pub fn started(status: &PodStatus) -> Option<i64> {
    status
        .container_statuses
        .iter()
        .flatten()
        .map(running_since)
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .max()
}

pub fn first_started(status: &PodStatus) -> Option<i64> {
    status
        .container_statuses
        .iter()
        .chain(&status.init_container_statuses)
        .flatten()
        .filter_map(running_since)
        .min()
}

fn running_since(container: &ContainerStatus) -> Option<i64> {
    Some(container.state.as_ref()?.running.as_ref()?.started_at.as_ref()?.0.as_second())
}

pub fn last_crash(status: &PodStatus) -> Option<Crash> {
    let crash = |found: &ContainerStatus| {
        let current_failure =
            found.state.as_ref().and_then(|state| state.terminated.as_ref()).filter(|end| end.exit_code != 0);
        let end = current_failure.or_else(|| found.last_state.as_ref()?.terminated.as_ref());
        (end.is_some() || found.restart_count > 0).then(|| Crash {
            container: found.name.clone(),
            at: end.and_then(|end| Some(end.finished_at.as_ref()?.0.as_second())),
            ending: end
                .map(|end| format!("{} (exit {})", end.reason.as_deref().unwrap_or("Error"), end.exit_code))
                .unwrap_or_default(),
        })
    };
    status
        .container_statuses
        .iter()
        .chain(&status.init_container_statuses)
        .flatten()
        .filter_map(crash)
        .max_by_key(|crash| crash.at)
}

pub fn evicted_at(status: &PodStatus) -> Option<i64> {
    let is_forced = |reason: &str| matches!(reason, "PreemptionByScheduler" | "TerminationByKubelet");
    let disruption = status.conditions.iter().flatten().find(|found| {
        found.type_ == "DisruptionTarget"
            && found.status == "True"
            && found.reason.as_deref().is_some_and(is_forced)
    });
    let disrupted_at = disruption.and_then(|found| Some(found.last_transition_time.as_ref()?.0.as_second()));
    // A kubelet that evicts a pod for its own limit on storage sets no such condition.
    disrupted_at.or_else(|| (status.reason.as_deref() == Some("Evicted")).then(|| ready_since(status)))
}
