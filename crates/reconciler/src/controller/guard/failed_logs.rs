//! Keeps the last lines of the pod that failed a rollout, since the rollback deletes that pod.
//!
//! The lines stay in this process. Anywhere in the cluster they could be read without the right to read logs.

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use futures::AsyncReadExt;
use k8s_openapi::api::core::v1::Pod;
use kube::api::LogParams;
use lru::LruCache;
use parking_lot::Mutex;
use rollcall_model::{
    api::Name,
    object::Workload,
    view::{case::FailedLog, logs::plain},
};
use tokio::time::timeout;

use crate::{client::paths::escape, controller::runner::Context};

const MAX_DAEMON_SETS: NonZeroUsize = NonZeroUsize::new(200).unwrap();
const LINES: i64 = 30;
const MAX_BYTES: i64 = 32 << 10;
/// The failed pod is not replaced meanwhile.
const DEADLINE: Duration = Duration::from_secs(1);

/// The key is a DaemonSet's UID. A log that could not be read has no text.
#[derive(Clone)]
pub struct FailedLogs(Arc<Mutex<LruCache<String, FailedLog>>>);

impl Default for FailedLogs {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(LruCache::new(MAX_DAEMON_SETS))))
    }
}

impl FailedLogs {
    /// Returns the log of the pod that the DaemonSet's evidence names.
    pub fn of(&self, daemon_set: &Workload) -> Option<FailedLog> {
        let pod = failed_pod(daemon_set)?;
        self.0.lock().get(&daemon_set.meta.uid).filter(|log| log.pod == pod).cloned()
    }

    /// Reads that log, unless it has been tried before.
    pub(super) async fn keep(&self, context: &Context, daemon_set: &Workload) {
        let Some(pod) = failed_pod(daemon_set).filter(|_| self.of(daemon_set).is_none()) else { return };
        let name = Name { namespace: daemon_set.meta.namespace.clone(), name: pod };
        let Ok(pod) = context.cache.with_snapshot(|snapshot| snapshot.pod(&name).cloned()) else { return };
        let crashed = pod.last_crash.as_ref().map(|crash| &crash.container);
        let first =
            pod.template.containers.iter().find(|container| !container.init).map(|container| &container.name);
        let container = crashed.or(pod.default_container.as_ref()).or(first).cloned().unwrap_or_default();
        // A container that has crashed and is running again has its cause in the run before.
        let options = LogParams {
            container: Some(container.clone()),
            previous: crashed.is_some() && pod.started.is_some(),
            tail_lines: Some(LINES),
            limit_bytes: Some(MAX_BYTES),
            ..LogParams::default()
        };
        let pods = kube::Api::<Pod>::namespaced(context.api.client().clone(), &escape(&name.namespace));
        let mut bytes = Vec::new();
        let read = async {
            pods.log_stream(&escape(&name.name), &options).await.ok()?.read_to_end(&mut bytes).await.ok()
        };
        _ = timeout(DEADLINE, read).await;
        let text = Vec::from_iter(String::from_utf8_lossy(&bytes).lines().map(plain)).join("\n");
        self.0.lock().put(daemon_set.meta.uid.clone(), FailedLog { pod: name.name, container, text });
    }
}

fn failed_pod(daemon_set: &Workload) -> Option<String> {
    Some(daemon_set.marks.state().ok()??.evidence?.pod).filter(|pod| !pod.is_empty())
}
