//! What the Deployment and StatefulSet controllers do about a change.

use std::cmp::Reverse;

use super::{BeforeAfter, Effect, Simulation};
use crate::{
    api::{Warning, WorkloadKind},
    object::{Pod, Strategy, Workload},
    scheduling::{Eligibility, Reason, SimulatedCluster},
};

impl<'a> Simulation<'a> {
    pub(super) fn sync_replicas(&mut self) {
        for BeforeAfter { before, after } in &self.changed.workloads {
            if let (Some(before), Some(after)) = (before, after)
                && after.kind != WorkloadKind::DaemonSet
            {
                let mut pods: Vec<_> =
                    self.index.pods_of(&before.meta).filter(|pod| pod.is_alive()).collect();
                pods.sort_by_key(|pod| Reverse(ordinal(pod)));
                self.scale_down(before, after, &pods);
                self.roll(before, after, &pods);
            }
        }
    }

    fn scale_down(&mut self, before: &Workload, after: &Workload, pods: &[&'a Pod]) {
        let wanted = after.counts.desired as usize;
        let count = pods.len().saturating_sub(wanted);
        if count == 0 || after.counts.desired >= before.counts.desired {
            return;
        }
        if after.kind == WorkloadKind::Deployment && wanted > 0 {
            return self.warn(after.id().to_string(), Warning::ScalesDown { count });
        }
        pods.iter().take(count).for_each(|pod| self.end(pod, Effect::Remove, vec![Reason::ScaledDown]));
    }

    fn roll(&mut self, before: &Workload, after: &'a Workload, pods: &[&'a Pod]) {
        let current = self.index.current_revision(after);
        let is_replaced = |pod: &&&Pod| {
            let was_due = before.digest == after.digest && is_reached(pod, before);
            is_reached(pod, after) && !was_due && !after.is_current(pod, current)
        };
        let replaced: Vec<_> = pods.iter().filter(is_replaced).filter(|pod| self.is_staying(pod)).collect();
        let fits_beside =
            || Eligibility::of(&after.template.placement, SimulatedCluster::new(self.index), []).fitting > 0;
        if !replaced.is_empty()
            && after.strategy.may_be_down(after.kind, after.counts.desired as usize) == Some(0)
            && !fits_beside()
        {
            self.warn(after.id().to_string(), Warning::NoRoomToSurge);
        }
        replaced.into_iter().for_each(|pod| self.end(pod, Effect::Replace, vec![Reason::NewTemplate]));
    }
}

/// Whether the strategy replaces this pod when it is out of date.
fn is_reached(pod: &Pod, workload: &Workload) -> bool {
    match workload.strategy {
        Strategy::Ordered { partition } => ordinal(pod).is_none_or(|ordinal| ordinal >= partition),
        Strategy::OnDelete | Strategy::Paused => false,
        _ => true,
    }
}

fn ordinal(pod: &Pod) -> Option<u32> {
    pod.meta.name.rsplit('-').next()?.parse().ok()
}
