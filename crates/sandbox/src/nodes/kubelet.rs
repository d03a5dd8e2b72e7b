//! Acts as the kubelet of every simulated node: starts bound pods, reports on them, and completes their deletion.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures::StreamExt;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Event, Node, Pod};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{DeleteParams, Patch, PatchParams, PostParams, Preconditions},
    runtime::watcher,
};
use serde_json::json;
use tokio::{
    sync::Semaphore,
    task::{AbortHandle, JoinSet},
    time::sleep,
};

use super::{
    harm::{Effect, Harm},
    status::{self, StatusReport},
};
use crate::real;

const PARALLEL_WRITES: usize = 32;
const RETRY: Duration = Duration::from_millis(500);

struct Kubelet {
    client: Client,
    start_delay: Duration,
    writes: Semaphore,
}

/// The task that looks after one pod.
struct PodWorker {
    task: AbortHandle,
    is_stopping: bool,
}

pub async fn run(client: Client, start_delay: Duration) {
    let bound = watcher::Config::default().fields("spec.nodeName!=");
    let mut events = watcher(Api::<Pod>::all(client.clone()), bound).boxed();
    let kubelet = Arc::new(Kubelet { client, start_delay, writes: Semaphore::new(PARALLEL_WRITES) });
    let mut tasks = JoinSet::new();
    let mut workers: HashMap<Option<String>, PodWorker> = HashMap::new();
    while let Some(event) = events.next().await {
        while tasks.try_join_next().is_some() {}
        let replaced = match event {
            Ok(watcher::Event::Apply(pod) | watcher::Event::InitApply(pod))
                if node_of(&pod).starts_with(real::NAME_PREFIX) =>
            {
                None
            }
            Ok(watcher::Event::Apply(pod) | watcher::Event::InitApply(pod)) => {
                let (uid, is_stopping) = (pod.uid(), pod.metadata.deletion_timestamp.is_some());
                if workers.get(&uid).is_some_and(|worker| worker.is_stopping == is_stopping) {
                    continue;
                }
                let kubelet = Arc::clone(&kubelet);
                let task = tasks.spawn(async move {
                    if is_stopping {
                        kubelet.stop(&pod).await
                    } else {
                        kubelet.keep_running(&pod).await
                    };
                });
                workers.insert(uid, PodWorker { task, is_stopping })
            }
            Ok(watcher::Event::Delete(pod)) => workers.remove(&pod.uid()),
            Ok(_) => None,
            Err(_) => {
                sleep(RETRY).await;
                None
            }
        };
        if let Some(worker) = replaced {
            worker.task.abort();
        }
    }
}

fn node_of(pod: &Pod) -> &str {
    pod.spec.as_ref().and_then(|spec| spec.node_name.as_deref()).unwrap_or_default()
}

impl Kubelet {
    /// Returns `None` once the pod is gone.
    async fn keep_running(&self, pod: &Pod) -> Option<()> {
        let now = || Timestamp::now().as_second();
        if !self.start_delay.is_zero() {
            self.publish(pod, &status::report(pod, None, now())).await?;
            sleep(self.start_delay).await;
        }
        let started = now();
        let mut report = status::report(pod, Some(started), now());
        self.publish(pod, &report).await?;
        self.report_harm(pod, Effect::Begins).await;
        loop {
            sleep(Duration::from_secs(report.next_change?.saturating_sub(now()).try_into().unwrap_or(0)))
                .await;
            report = status::report(pod, Some(started), now());
            self.publish(pod, &report).await?;
        }
    }

    async fn report_harm(&self, pod: &Pod, effect: Effect) {
        if let Some(harm) = Harm::of(pod) {
            self.write(|| harm.report(effect, &self.client, pod, node_of(pod))).await;
        }
    }

    async fn stop(&self, pod: &Pod) -> Option<()> {
        sleep(self.start_delay / 2).await;
        self.report_harm(pod, Effect::Ends).await;
        while self.is_node_down(pod).await {
            sleep(RETRY).await;
        }
        let same_pod = Preconditions { uid: pod.uid(), resource_version: None };
        let at_once = DeleteParams::default().grace_period(0).preconditions(same_pod);
        let (pods, name) = (self.api::<Pod>(pod), pod.name_any());
        self.write(|| pods.delete(&name, &at_once)).await
    }

    /// A node that is marked as not ready stops no pod.
    async fn is_node_down(&self, pod: &Pod) -> bool {
        let node = Api::<Node>::all(self.client.clone()).get(node_of(pod)).await.ok();
        let mut conditions = node.and_then(|node| node.status?.conditions).into_iter().flatten();
        conditions.any(|condition| condition.type_ == "Ready" && condition.status != "True")
    }

    async fn publish(&self, pod: &Pod, report: &StatusReport) -> Option<()> {
        let patch = Patch::Strategic(json!({ "metadata": { "uid": pod.uid() }, "status": report.status }));
        let (pods, name, patching) = (self.api::<Pod>(pod), pod.name_any(), PatchParams::default());
        self.write(|| pods.patch_status(&name, &patching, &patch)).await?;
        if let Some((reason, message)) = &report.warning {
            let now = Timestamp::now();
            let event = json!({
                "metadata": { "name": format!("{name}.{:x}", now.as_nanosecond()) },
                "involvedObject": pod.object_ref(&()),
                "type": "Warning", "reason": reason, "message": message,
                "count": 1, "firstTimestamp": now, "lastTimestamp": now,
                "source": { "component": "kubelet", "host": node_of(pod) },
            });
            let (event, events, posting) =
                (serde_json::from_value(event).ok()?, self.api::<Event>(pod), PostParams::default());
            self.write(|| events.create(&posting, &event)).await;
        }
        Some(())
    }

    /// Repeats a request until the API server accepts or refuses it. Returns `None` if it refuses.
    async fn write<T, F: Future<Output = kube::Result<T>>>(&self, request: impl Fn() -> F) -> Option<()> {
        let _permit = self.writes.acquire().await;
        loop {
            match request().await.map(drop) {
                Ok(()) => return Some(()),
                // A server that is starting answers 401 and 403 until it has read its roles.
                Err(kube::Error::Api(status)) if matches!(status.code, 400 | 404 | 409 | 422) => {
                    tracing::debug!(message = status.message, "a simulated kubelet's write was refused");
                    return None;
                }
                Err(kube::Error::Api(status)) if status.message.contains("being terminated") => return None,
                Err(_) => sleep(RETRY).await,
            }
        }
    }

    fn api<K>(&self, pod: &Pod) -> Api<K>
    where
        K: Resource<DynamicType = (), Scope = k8s_openapi::NamespaceResourceScope>,
    {
        Api::namespaced(self.client.clone(), &pod.namespace().unwrap_or_default())
    }
}
