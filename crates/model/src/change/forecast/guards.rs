//! What a DaemonSet's guard does about a new template, and what it remembers of earlier ones.

use super::{Effect, Simulation};
use crate::{
    api::{GuardWait, Warning},
    object::{
        Workload,
        guard::{Command, Policy, Webhook},
        ownership::Applier,
    },
};

impl Simulation<'_> {
    /// Why the guard will replace no pod with the new template.
    pub(super) fn guard_wait(&self, before: &Workload, after: &Workload) -> Option<GuardWait> {
        if !after.is_guarded() || before.digest == after.digest {
            return None;
        }
        // A guard for one change is a request to try the template, even if it has failed before.
        if self.stopped_template(before, after).is_some() && !after.marks.is_once() {
            return Some(GuardWait::Held);
        }
        if after.marks.is_paused() {
            return Some(GuardWait::Paused);
        }
        self.lacks_canary(after).then_some(GuardWait::NoCanary)
    }

    pub(super) fn lacks_canary(&self, after: &Workload) -> bool {
        let policy =
            Policy::of(&after.marks, after.max_unavailable.as_deref()).ok().filter(|_| after.is_guarded());
        let Some(canary) = policy.as_ref().and_then(|policy| policy.canary_of_wave(0)) else { return false };
        let mut wanted = self
            .cluster
            .nodes()
            .into_iter()
            .filter(|node| after.template.placement.admission(node).should_run());
        !wanted.any(|node| canary.selects(node))
    }

    /// What the guard of a new template cannot hold back, or cannot undo.
    pub(super) fn guard_warnings(&self, daemon_set: &Workload, webhook: Webhook) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let count = self.effects_on(daemon_set, Effect::Start).len();
        if count > 0 {
            warnings.push(if webhook.is_on() {
                Warning::StartsInWaves { count }
            } else {
                Warning::StartsWithoutWaves { count }
            });
        }
        if !webhook.is_on() && !self.effects_on(daemon_set, Effect::Replace).is_empty() {
            warnings.push(Warning::GuardLeaks);
        }
        let keeps_template = webhook.is_on() && daemon_set.marks.is_permanent();
        if daemon_set.applier == Applier::ClientSideHelm && !keeps_template {
            warnings.push(Warning::HelmKeepsRollback);
        }
        warnings
    }

    /// Warns of a change that brings a stopped template back, restarts it, or takes its guard off. A retry means to.
    pub(super) fn stopped_template(&self, before: &Workload, after: &Workload) -> Option<Warning> {
        let state = before.guard_state().ok()??;
        let is_same_template = before.digest == after.digest;
        let is_released = before.is_guarded() && !after.is_guarded();
        if is_same_template && !is_released || after.marks.command() == Ok(Some(Command::Retry)) {
            return None;
        }
        let is_restart = before.digest_without_restarts == after.digest_without_restarts;
        let digest = if is_restart { before.digest } else { after.digest };
        let mut revisions = self.index.revisions_of(&before.meta);
        let stopped = revisions
            .find(|revision| revision.digest == digest && state.rejected.contains(&revision.hash))?;
        Some(Warning::StoppedTemplate { revision: stopped.number })
    }

    /// Warns of an image that a stopped revision brought in, and that the change sets again in another template.
    pub(super) fn failed_image(&self, before: &Workload, after: &Workload) -> Option<Warning> {
        let state = before.guard_state().ok()??;
        let (stopped, others): (Vec<_>, Vec<_>) = self
            .index
            .revisions_of(&before.meta)
            .partition(|revision| state.rejected.contains(&revision.hash));
        let is_new = |image: &&str| {
            before.template.images().all(|old| old != *image)
                && others.iter().all(|revision| revision.images.iter().all(|old| old != image))
        };
        after.template.images().filter(is_new).find_map(|image| {
            let failed = stopped.iter().find(|revision| revision.images.iter().any(|old| old == image))?;
            Some(Warning::FailedImage { image: image.into(), revision: failed.number })
        })
    }
}
