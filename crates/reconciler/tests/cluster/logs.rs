//! Logs, through the API server's real log path.

use futures::{Stream, StreamExt};
use rollcall_model::{
    live::{LogLine, LogQuery, LogState, LogUpdate},
    problem::Problem,
};
use rollcall_reconciler::Caller;

use crate::support::{PATIENCE, Scope, in_namespace};

async fn follow(scope: &Scope, image: &str, previous: bool) -> impl Stream<Item = LogUpdate> + Unpin + use<> {
    scope.kubectl(&format!("run pod --image={image}"), "").await;
    let query = LogQuery { pod: scope.name("pod"), container: "pod".into(), previous };
    Box::pin(scope.cluster.logs(&Caller::Local, query).take_until(tokio::time::sleep(PATIENCE)))
}

async fn lines(updates: impl Stream<Item = LogUpdate>, count: usize) -> Vec<String> {
    let batches = updates.map(|update| if let LogUpdate::Lines(lines) = update { lines } else { Vec::new() });
    batches.flat_map(futures::stream::iter).map(|LogLine { text, .. }| text).take(count).collect().await
}

#[test]
fn a_log_is_followed_and_equals_kubectls() {
    in_namespace("following", async |scope| {
        let followed = lines(follow(&scope, "agent:1", false).await, 5).await;
        assert_eq!(followed, scope.kubectl("logs pod", "").await.lines().take(5).collect::<Vec<_>>());
        assert_eq!(followed.len(), 5);
    });
}

#[test]
fn a_restart_is_followed_without_repeating_a_line() {
    in_namespace("restarting", async |scope| {
        let updates = follow(&scope, "agent:crash", false).await;
        // The log is opened again several times while the container waits out its back-off.
        let times = updates
            .filter_map(async |update| if let LogUpdate::Lines(lines) = update { Some(lines) } else { None });
        let seen: Vec<_> = times.flat_map(futures::stream::iter).take(4).collect().await;
        assert!(seen.len() == 4 && seen.is_sorted_by(|earlier, later| earlier.time < later.time), "{seen:?}");
        assert!(seen[2].text.contains("starting") && seen[3].text.contains("simulated crash"), "{seen:?}");
    });
}

#[test]
fn the_previous_run_can_be_read() {
    in_namespace("previous", async |scope| {
        let read = lines(follow(&scope, "agent:crash", true).await, usize::MAX).await;
        assert_eq!(read, scope.kubectl("logs pod --previous", "").await.lines().collect::<Vec<_>>());
        assert_eq!(read.len(), 2);
    });
}

#[test]
fn a_container_that_has_not_started_says_why() {
    in_namespace("not-started", async |scope| {
        let says_why = async |update| matches!(update, LogUpdate::State(LogState::Failed(Problem::Refused { detail })) if detail.contains("failing to pull image"));
        assert!(follow(&scope, "agent:unpullable", false).await.any(says_why).await);
    });
}
