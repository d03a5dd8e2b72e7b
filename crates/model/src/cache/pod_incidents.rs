//! What has lately gone wrong with pods. A pod's status shows only its last restart and its last change of readiness,
//! and a preempted pod is soon gone, so the cache remembers what it has seen.

use std::sync::Arc;

use foldhash::HashMap;

use crate::object::{Pod, guard::Signal};

/// Past this many, the quarter whose last incident is longest ago is forgotten.
const MAX_PODS: usize = 10_000;
const MAX_INCIDENTS_OF_POD: usize = 32;
/// A crash makes its pod unready within this time, and the two are one incident.
const CRASH_TO_UNREADY_SECONDS: i64 = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Incident {
    pub at: i64,
    pub signal: Signal,
}

#[derive(Clone)]
pub(crate) struct PodHistory {
    /// The pod as it was at its last incident.
    pub pod: Arc<Pod>,
    /// There is at least one, and the oldest comes first.
    pub incidents: Vec<Incident>,
}

/// The key is a pod's UID.
#[derive(Clone, Default)]
pub(super) struct PodIncidents(HashMap<String, PodHistory>);

impl PodIncidents {
    /// `earlier` is the record that `pod` replaces.
    pub fn note(&mut self, earlier: Option<&Pod>, pod: &Arc<Pod>) {
        let Some(incident) = latest_incident(earlier, pod) else { return };
        let history = self.0.entry(pod.meta.uid.clone());
        let history = history.or_insert_with(|| PodHistory { pod: Arc::clone(pod), incidents: Vec::new() });
        let is_new = |last: &Incident| (last.at, last.signal) < (incident.at, incident.signal);
        if history.incidents.last().is_none_or(is_new) {
            if history.is_full() {
                history.incidents.remove(0);
            }
            history.incidents.push(incident);
            history.pod = Arc::clone(pod);
        }
        if self.0.len() > MAX_PODS {
            self.forget_oldest();
        }
    }

    pub fn get(&self, pod_uid: &str) -> Option<&PodHistory> {
        self.0.get(pod_uid)
    }

    pub fn histories(&self) -> impl Iterator<Item = &PodHistory> {
        self.0.values()
    }

    fn forget_oldest(&mut self) {
        let mut histories = Vec::from_iter(self.0.drain());
        histories.sort_unstable_by_key(|(_, history)| history.latest());
        self.0.extend(histories.drain(MAX_PODS / 4..));
    }
}

impl PodHistory {
    /// When its last incident was.
    pub fn latest(&self) -> i64 {
        self.incidents.last().map_or(0, |incident| incident.at)
    }

    /// Whether earlier incidents may have been forgotten.
    pub fn is_full(&self) -> bool {
        self.incidents.len() >= MAX_INCIDENTS_OF_POD
    }
}

fn latest_incident(earlier: Option<&Pod>, pod: &Pod) -> Option<Incident> {
    if let Some(at) = pod.evicted_at {
        return Some(Incident { at, signal: Signal::PodEvicted });
    }
    // The containers of a pod that is being deleted stop on purpose.
    if !pod.is_alive() {
        return None;
    }
    let was_ready = earlier.is_some_and(|earlier| earlier.ready && earlier.meta.uid == pod.meta.uid);
    let unready = (pod.has_lost_readiness() || was_ready && !pod.ready)
        .then_some(Incident { at: pod.ready_since, signal: Signal::PodUnready });
    let crashed_at = pod.last_crash.as_ref().and_then(|crash| crash.at);
    let restart = crashed_at.map(|at| Incident { at, signal: Signal::PodRestarted });
    let is_due_to_crash =
        |unready: &Incident| crashed_at.is_some_and(|at| unready.at <= at + CRASH_TO_UNREADY_SECONDS);
    unready.filter(|unready| !is_due_to_crash(unready)).or(restart)
}
