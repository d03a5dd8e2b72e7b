//! The images that a DaemonSet's pods really have.

use std::{cmp::Reverse, ptr};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{
    api::ComputeResources,
    cache::{DaemonSetKey, NodePods},
    object::Template,
};

/// The pods that have the same images. Init containers are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub images: Vec<String>,
    pub pods: usize,
    pub ready: usize,
}

/// The pods of each DaemonSet on some nodes. Pods with the same spec share a template, so each template is read once.
#[derive(Default)]
pub(super) struct DaemonCounts<'a>(HashMap<DaemonSetKey, Vec<TemplateCount<'a>>>);

struct TemplateCount<'a> {
    template: &'a Template,
    pods: usize,
    ready: usize,
}

impl<'a> DaemonCounts<'a> {
    pub fn on(nodes: impl Iterator<Item = NodePods<'a>>) -> Self {
        let mut counts = Self::default();
        for daemon in nodes.flat_map(NodePods::scheduled_daemons) {
            let (known, ready) = (counts.0.entry(daemon.owner).or_default(), usize::from(daemon.is_working));
            // A webhook can make every pod differ, so only the latest few templates are looked at.
            match known.iter_mut().rev().take(8).find(|count| ptr::eq(count.template, daemon.template)) {
                Some(count) => {
                    count.pods += 1;
                    count.ready += ready;
                }
                None => known.push(TemplateCount { template: daemon.template, pods: 1, ready }),
            }
        }
        counts
    }

    pub fn requested(&self, daemon_set: DaemonSetKey) -> ComputeResources {
        self.of(daemon_set).map(|count| count.template.placement.demand.compute().times(count.pods)).sum()
    }

    /// The version with the most pods comes first.
    pub fn versions(&self, daemon_set: DaemonSetKey) -> Vec<Version> {
        let mut by_images: HashMap<Vec<&str>, (usize, usize)> = HashMap::default();
        for count in self.of(daemon_set) {
            let (pods, ready) = by_images.entry(count.template.images().collect()).or_default();
            *pods += count.pods;
            *ready += count.ready;
        }
        let version = |(images, (pods, ready)): (Vec<&str>, _)| Version {
            images: images.into_iter().map(Into::into).collect(),
            pods,
            ready,
        };
        let mut versions = Vec::from_iter(by_images.into_iter().map(version));
        versions.sort_by_cached_key(|version| (Reverse(version.pods), version.images.clone()));
        versions
    }

    fn of(&self, daemon_set: DaemonSetKey) -> impl Iterator<Item = &TemplateCount<'a>> {
        self.0.get(&daemon_set).into_iter().flatten()
    }
}
