//! What the reload controller and its workers share: the options, and their use of the cache.

use std::{sync::Arc, time::Duration};

use rollcall_model::{api::Problem, cache::Fingerprint, controller::reload::Work, object::reload::Options};
use tokio::time::{Instant, sleep, timeout_at};

use crate::{cache::Cache, client::Api};

/// Changes to the cache within this time lead to one decision.
const DEBOUNCE: Duration = Duration::from_millis(20);

/// The fingerprints of the cache's workloads and configs. Changes to pods and nodes do not move them.
pub type InputFingerprints = [Fingerprint; 5];

pub struct ReloadContext {
    pub cache: Arc<Cache>,
    pub api: Api,
    pub options: Options,
}

impl ReloadContext {
    pub fn can_see(&self, namespace: &str) -> bool {
        self.cache.with_snapshot(|snapshot| Work::can_be_seen(snapshot, &self.options, namespace))
    }

    /// Returns `None` while the configs are being listed, or nothing that a reload needs is current.
    pub fn work_in(&self, namespace: &str, earlier: &Work) -> Option<Work> {
        self.cache.with_snapshot(|snapshot| Work::of(snapshot, &self.options, namespace, earlier))
    }

    pub fn input_fingerprints(&self) -> InputFingerprints {
        self.cache.with_snapshot(|snapshot| snapshot.index.reload_fingerprints())
    }

    pub async fn until_inputs_change(&self, seen: InputFingerprints, deadline: Instant) {
        let mut changes = self.cache.changes();
        let changed = async {
            while self.input_fingerprints() == seen {
                _ = changes.changed().await;
                sleep(DEBOUNCE).await;
            }
        };
        _ = timeout_at(deadline, changed).await;
    }

    /// Sets or clears the error that the pages show. `about` is a workload's UID, or a namespace for all the
    /// workloads in it. Returns whether there is an error that was not there before.
    pub fn set_error(&self, about: &str, problem: Option<Problem>) -> bool {
        let has_changed = self.cache.set_controller_error(&format!("reload/{about}"), problem.clone());
        let is_new_error = has_changed && problem.is_some();
        if is_new_error {
            tracing::warn!(about, ?problem, "cannot reload");
        }
        is_new_error
    }
}
