//! The kubelet's `/containerLogs` endpoint, which the API server calls for `pods/log`.
//!
//! A container writes lines each second, worked out from its start time, so nothing is stored.

use std::{convert::Infallible, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::{Path, Query, State},
    http::StatusCode,
    routing::get,
};
use futures::{StreamExt, stream};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Container, Pod};
use kube::{Api, Client};
use serde::Deserialize;
use tokio::time::sleep;

use super::{
    container::Behaviour,
    status::{containers, start_time, time},
};

/// A container with this variable writes its value first, so that a test can choose what a log holds.
const FIRST_LINES_VARIABLE: &str = "SANDBOX_LOG";
/// This variable sets how many lines a container writes each second. The default is one.
const RATE_VARIABLE: &str = "SANDBOX_LOG_RATE";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LogOptions {
    follow: bool,
    previous: bool,
    timestamps: bool,
    tail_lines: Option<usize>,
    since_seconds: Option<i64>,
    since_time: Option<Timestamp>,
}

pub fn router(client: Client) -> Router {
    Router::new().route("/containerLogs/{namespace}/{pod}/{container}", get(logs)).with_state(client)
}

async fn logs(
    State(client): State<Client>,
    Path((namespace, pod_name, name)): Path<(String, String, String)>,
    Query(options): Query<LogOptions>,
) -> Result<Body, (StatusCode, String)> {
    let pod = Api::<Pod>::namespaced(client, &namespace).get(&pod_name).await;
    let pod = pod.map_err(|error| (StatusCode::NOT_FOUND, error.to_string()))?;
    let now = Timestamp::now().as_second();
    let all = containers(&pod, start_time(&pod), now);
    let simulated = all.iter().find(|simulated| simulated.spec.name == name);
    let simulated = simulated.ok_or((StatusCode::NOT_FOUND, format!("container {name:?} not found")))?;
    let state = simulated.state.as_ref();
    let run = state.and_then(|state| if options.previous { state.last_crashed() } else { state.run });
    let run = run.ok_or_else(|| {
        let message = match state {
            _ if options.previous => {
                format!("previous terminated container {name:?} in pod {pod_name:?} not found")
            }
            Some(_) => format!(
                "container {name:?} in pod {pod_name:?} is waiting to start: trying and failing to pull image"
            ),
            None => format!("container {name:?} in pod {pod_name:?} is waiting to start: ContainerCreating"),
        };
        (StatusCode::BAD_REQUEST, message)
    })?;
    let last = match Behaviour::of_image(simulated.spec.image.as_deref().unwrap_or_default()) {
        _ if simulated.completed() => Some(run.started),
        Behaviour::CrashesAfter(lifetime) => Some(run.crashed.unwrap_or(run.started + lifetime)),
        _ => None,
    };
    let log = RunLog {
        container: simulated.spec.clone(),
        started: run.started,
        crash: last.filter(|_| !simulated.completed()),
        timestamps: options.timestamps,
    };

    let last = last.unwrap_or(i64::MAX);
    let since = options.since_time.map(Timestamp::as_second).or(options.since_seconds.map(|ago| now - ago));
    let seconds = since.unwrap_or(run.started).max(run.started)..=last.min(now);
    let newest_first = seconds.rev().flat_map(|second| log.lines(second).into_iter().rev());
    let past: Vec<_> = newest_first.take(options.tail_lines.unwrap_or(usize::MAX)).collect();
    let future = stream::iter(now + 1..=if options.follow { last } else { now }).then(move |second| {
        let lines = log.lines(second).concat();
        let wait = Duration::try_from(time(second).duration_since(Timestamp::now())).unwrap_or_default();
        async move {
            sleep(wait).await;
            lines
        }
    });
    let past = stream::iter([past.into_iter().rev().collect::<String>()]);
    Ok(Body::from_stream(past.chain(future).map(Ok::<_, Infallible>)))
}

/// What one run of a container writes.
struct RunLog {
    container: Container,
    started: i64,
    crash: Option<i64>,
    timestamps: bool,
}

impl RunLog {
    fn lines(&self, second: i64) -> Vec<String> {
        let Container { name, image, env, .. } = &self.container;
        let tick = second - self.started;
        let variable = |name| env.iter().flatten().find(|variable| variable.name == name)?.value.as_deref();
        let mut lines = Vec::new();
        if tick == 0 {
            lines.extend(variable(FIRST_LINES_VARIABLE).into_iter().flat_map(str::lines).map(String::from));
            lines.push(format!(
                "level=info msg=\"starting {name}\" image={}",
                image.as_deref().unwrap_or_default()
            ));
        } else {
            let rate: u16 = variable(RATE_VARIABLE).and_then(|rate| rate.parse().ok()).unwrap_or(1);
            let ticks = (1..=rate).map(|line| (tick - 1) * i64::from(rate) + i64::from(line));
            lines.extend(ticks.map(|tick| {
                format!("level=info msg=\"sync complete\" tick={tick} duration={}ms", 3 + tick * 37 % 29)
            }));
        }
        if self.crash == Some(second) {
            lines.push("level=fatal msg=\"simulated crash\" exit=1".into());
        }
        let stamp = |index: usize| format!("{}.{index:09}Z ", time(second).strftime("%FT%T"));
        let finish =
            |(index, line)| format!("{}{line}\n", if self.timestamps { stamp(index) } else { String::new() });
        lines.into_iter().enumerate().map(finish).collect()
    }
}
