//! Waiting on conditions.

use std::time::Duration;

use rollcall_model::{api::Problem, view::Topic};
use rollcall_reconciler::{Caller, Cluster};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep};

/// This only ends a test that hangs. It is long, because all the tests and a build share the machine.
pub const TIMEOUT: Duration = Duration::from_secs(480);
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// Asks until there is an answer.
pub async fn eventually<T>(what: &str, ask: impl AsyncFn() -> Option<T>) -> T {
    until_ok(async || ask().await.ok_or_else(|| format!("gave up waiting for {what}"))).await
}

/// Tries until there is no error, and fails with the last one.
pub async fn until_ok<T>(attempt: impl AsyncFn() -> Result<T, String>) -> T {
    let started = Instant::now();
    loop {
        match attempt().await {
            Ok(answer) => return answer,
            Err(error) => assert!(started.elapsed() < TIMEOUT, "{error}"),
        }
        pause(started).await;
    }
}

/// The pause grows with the wait, so that polling leaves the CPU to the tests that run beside this one.
async fn pause(started: Instant) {
    sleep((started.elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
}

/// Waits until `check` accepts the view, and returns that view.
pub async fn until<T: DeserializeOwned + std::fmt::Debug>(
    cluster: &Cluster,
    topic: Topic,
    check: impl Fn(&Result<T, Problem>) -> bool,
) -> Result<T, Problem> {
    let started = Instant::now();
    loop {
        let view = serde_json::from_value(cluster.view(&Caller::Local, &topic)).unwrap();
        if check(&view) {
            return view;
        }
        assert!(started.elapsed() < TIMEOUT, "{topic:?} stayed at {view:#?}");
        pause(started).await;
    }
}
