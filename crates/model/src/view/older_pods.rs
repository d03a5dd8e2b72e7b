//! The images that a workload's pods run, where those are not the template's.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{cache::Snapshot, object::Workload};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OlderPods {
    /// The images that most of these pods run.
    pub images: Vec<String>,
    /// How many pods run those images.
    pub count: usize,
    pub total: usize,
}

/// The images are those of the pods' revisions, since a webhook may have pointed every pod to a mirror.
pub(super) fn older_pods(snapshot: &Snapshot<'_>, workload: &Workload) -> Option<OlderPods> {
    let is_rejected = workload.state_of_last_applied().is_some_and(|state| state.is_rejected_in_place());
    if workload.counts.updated >= workload.counts.current && !is_rejected {
        return None;
    }
    let mut pods_by_hash: HashMap<_, usize> = HashMap::default();
    for pod in snapshot.index.pods_of(&workload.meta).filter(|pod| pod.is_alive() && pod.bound) {
        *pods_by_hash.entry(pod.revision_hash.as_ref()).or_default() += 1;
    }
    let mut pods_by_images: HashMap<_, usize> = HashMap::default();
    for revision in snapshot.index.revisions_of(&workload.meta) {
        *pods_by_images.entry(&revision.images).or_default() +=
            pods_by_hash.get(&Some(&revision.hash)).unwrap_or(&0);
    }
    let is_older = |images: &[String]| images.iter().map(String::as_str).ne(workload.template.images());
    let (images, count) = pods_by_images
        .into_iter()
        .filter(|(images, count)| *count > 0 && is_older(images))
        .max_by_key(|(images, count)| (*count, *images))?;
    Some(OlderPods { images: images.clone(), count, total: pods_by_hash.values().sum() })
}
