//! Merged logs, through the API server's real log path. The browser tests read real containers.

use std::{collections::BTreeSet, pin::Pin};

use futures::{Stream, StreamExt};
use rollcall_model::{
    api::{Problem, WorkloadKind},
    view::logs::{Batch, Buffer, MAX_LINES, Query, Status},
};
use rollcall_reconciler::Caller;
use serde_json::json;

use crate::support::{Scope, TIMEOUT, container, in_namespace, on_fleet, workload};

/// What a tab keeps of a stream.
struct Tab {
    batches: Pin<Box<dyn Stream<Item = Batch>>>,
    buffer: Buffer,
    status: Status,
}

impl Tab {
    fn open(scope: &Scope, kind: WorkloadKind, name: &str, query: Query) -> Self {
        let batches = scope.cluster.logs(
            &Caller::Local,
            Query { kind, of: scope.name(name), tail: 1000, ..query },
            None,
        );
        let batches = Box::pin(batches.take_until(tokio::time::sleep(TIMEOUT)));
        Self { batches, buffer: Buffer::default(), status: Status::default() }
    }

    async fn of_pod(scope: &Scope, image: &str, previous: bool) -> Self {
        scope.kubectl(&format!("run pod --image={image}"), "").await;
        Self::open(scope, WorkloadKind::Pod, "pod", Query { previous, ..Query::default() })
    }

    async fn until(&mut self, check: impl Fn(&Self) -> bool) -> &Self {
        while !check(self) {
            let mut batch =
                self.batches.next().await.unwrap_or_else(|| panic!("stayed at {:#?}", self.status));
            self.status = batch.status.take().and_then(Result::ok).unwrap_or(self.status.clone());
            self.buffer.add_batch(batch);
        }
        self
    }

    fn texts(&self) -> Vec<&str> {
        self.buffer.entries.iter().map(|entry| entry.line.text.as_str()).collect()
    }
}

#[test]
fn a_restart_is_followed_without_repeating_a_line_and_the_previous_run_equals_kubectls() {
    in_namespace("restarting", async |scope| {
        // The log is opened again several times while the container waits out its back-off.
        let mut tab = Tab::of_pod(&scope, "agent:crash", false).await;
        let seen = &tab.until(|tab| tab.texts().len() >= 4).await.buffer.entries;
        assert!(seen.is_sorted_by(|earlier, later| earlier.line.position < later.line.position), "{seen:?}");
        assert!(
            seen[2].line.text.contains("starting") && seen[3].line.text.contains("simulated crash"),
            "{seen:?}"
        );

        let mut tab =
            Tab::open(&scope, WorkloadKind::Pod, "pod", Query { previous: true, ..Query::default() });
        let read = tab.until(|tab| tab.status.has_ended).await.texts();
        assert_eq!(read, scope.kubectl("logs pod --previous", "").await.lines().collect::<Vec<_>>());
    });
}

#[test]
fn a_container_that_has_not_started_says_why() {
    in_namespace("not-started", async |scope| {
        let says = |tab: &Tab, why: &str| matches!(&tab.status.silent[..], [(_, Problem::NotStarted { detail })] if detail.contains(why));
        Tab::of_pod(&scope, "agent:unpullable", false)
            .await
            .until(|tab| says(tab, "Failed to pull image"))
            .await;
        scope
            .kubectl(
                "apply -f -",
                &workload("Pod", "homeless", json!({ "nodeSelector": { "no": "such" } })).to_string(),
            )
            .await;
        Tab::open(&scope, WorkloadKind::Pod, "homeless", Query::default())
            .until(|tab| says(tab, "didn't match"))
            .await;
    });
}

#[test]
fn a_hundred_pods_are_followed_and_a_failing_one_takes_a_place() {
    on_fleet("many-logs", async |scope| {
        let mut deployment = workload("Deployment", "web", json!({}));
        deployment["spec"]["replicas"] = 104.into();
        scope.kubectl("apply -f -", &deployment.to_string()).await;
        scope.until_ready("deployment/web").await;
        let mut tab = Tab::open(&scope, WorkloadKind::Deployment, "web", Query::default());
        let pods =
            |tab: &Tab| BTreeSet::from_iter(tab.buffer.entries.iter().map(|entry| entry.origin.pod.clone()));
        let followed = pods(tab.until(|tab| pods(tab).len() >= 100 && tab.status.pods == 104).await);
        assert_eq!((followed.len(), tab.status.followed), (100, 100));

        let all = scope.kubectl("get pods -o jsonpath={.items[*].metadata.name}", "").await;
        let other = all.split(' ').find(|pod| !followed.contains(*pod)).unwrap();
        let state = json!({ "waiting": { "reason": "CrashLoopBackOff" }, "running": null });
        scope.report(other, json!({ "containerStatuses": [{ "name": "main", "image": "agent:1", "imageID": "", "ready": false, "restartCount": 1, "state": state }] })).await;
        assert_eq!(tab.until(|tab| pods(tab).contains(other)).await.status.followed, 100);
        scope.kubectl("delete deployment/web", "").await;
    });
}

#[test]
fn each_line_of_a_flood_is_either_delivered_or_counted_as_dropped() {
    in_namespace("flooding", async |scope| {
        let rate = container(json!({ "env": [{ "name": "SANDBOX_LOG_RATE", "value": "60000" }] }));
        let mut tab = Tab::open(&scope, WorkloadKind::Pod, "pod", Query::default());
        scope.kubectl("apply -f -", &workload("Pod", "pod", rate).to_string()).await;
        let tick = |text: &str| {
            text.split("tick=").nth(1).and_then(|rest| rest.split(' ').next()?.parse::<usize>().ok())
        };
        // From a known line on, whichever the stream began with.
        let count = |tab: &Tab| {
            (tab.texts().last().and_then(|text| tick(text)), tab.buffer.entries.len() + tab.buffer.dropped)
        };
        let (first, before) = count(tab.until(|tab| count(tab).0.is_some()).await);
        let (last, after) = count(
            tab.until(|tab| {
                tab.buffer.dropped as u64 > tab.buffer.received && tab.buffer.entries.len() == MAX_LINES
            })
            .await,
        );
        assert_eq!(last.unwrap() - first.unwrap(), after - before);
        scope.kubectl("delete pod/pod", "").await;
    });
}
