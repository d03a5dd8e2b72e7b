//! The entries for a workload: its templates, and what its guard has found.

use std::sync::Arc;

use super::{Observation, Recorder};
use crate::{
    api::{Name, WorkloadKind},
    cache::{
        Index,
        timeline::{ComparedBy, Entry, TemplateChange, What, listed, shortened},
    },
    object::{
        Revision, Workload,
        guard::{Milestone, MilestoneKind},
    },
};

/// A write that only removes a field moves no time in `managedFields`, so an older time there is somebody else's.
const MAX_WRITE_AGE_SECONDS: i64 = 60;
const TEMPLATE: [&str; 2] = ["spec", "template"];

impl Index {
    pub fn note_workload(&mut self, workload: &Workload, observation: &Observation<'_>) {
        let meta = &workload.meta;
        let mut recorder = Recorder::new(workload.kind.cached(), meta, observation);
        let earlier = self.workloads(workload.kind).and_then(|all| all.get(&meta.namespace, &meta.name));
        let earlier = earlier.filter(|earlier| earlier.meta.uid == meta.uid);
        let mut past_write = None;
        match earlier {
            None if meta.created >= self.timeline.started()
                && observation.now - meta.created < MAX_WRITE_AGE_SECONDS =>
            {
                recorder.add(What::Created, recorder.managers.of(&TEMPLATE));
            }
            None => {
                recorder.add_at(meta.created, What::Created, recorder.managers.writing_at(meta.created));
                past_write =
                    recorder.managers.latest_write(&TEMPLATE).filter(|(_, at)| *at < self.timeline.started());
            }
            Some(earlier) if earlier.digest != workload.digest => {
                let write = recorder.managers.latest_write(&TEMPLATE);
                let manager = write
                    .filter(|(_, at)| observation.now - at < MAX_WRITE_AGE_SECONDS)
                    .map(|(name, _)| name);
                let entry = recorder.entry(self.template_change(earlier, workload), manager);
                let templates = Some(ComparedBy::Digests([earlier.digest, workload.digest]));
                recorder.entries.push(Entry { templates, ..entry });
            }
            Some(_) => {}
        }
        if earlier.is_none_or(|earlier| earlier.marks != workload.marks) {
            let known = earlier.and_then(|earlier| milestones(earlier).pop()).map_or(0, |last| last.serial);
            for milestone in milestones(workload).into_iter().filter(|milestone| milestone.serial > known) {
                recorder.add_at(milestone.at, what_of(milestone), None);
            }
        }
        self.record(recorder.entries);
        if let Some(write) = past_write {
            Arc::make_mut(&mut self.timeline).note_template_write(
                workload.kind.cached(),
                &Name::of(meta),
                write,
            );
        }
    }

    /// A revision tells of a template from before the console began to watch. Later ones are seen on their workload.
    pub fn note_revision(&mut self, revision: &Revision, observation: &Observation<'_>) {
        let at = revision.returned.unwrap_or(revision.meta.created);
        let was_missed = observation.is_first_list || at < self.timeline.started();
        let Some(owner) = revision.owner.as_ref().filter(|_| was_missed && revision.number > 1) else {
            return;
        };
        let Some(kind) = WorkloadKind::named(&owner.kind) else { return };
        let images = listed(&revision.images);
        let what = match revision.returned {
            Some(_) => What::Template { how: TemplateChange::Rollback, images, cause: String::new() },
            None => What::Revision { images },
        };
        let entry = Entry::new(at, kind.cached(), &revision.meta, what);
        self.record(vec![Entry {
            name: Name { namespace: revision.meta.namespace.clone(), name: owner.name.clone() },
            source: kind.revisions(),
            group_key: revision.digest,
            templates: Some(ComparedBy::Revision(revision.number)),
            ..entry
        }]);
    }

    fn template_change(&self, before: &Workload, after: &Workload) -> What {
        let (left, found) = (self.current_revision(before), self.current_revision(after));
        // The revision that the controller makes for a new template can arrive first, with the highest number.
        let is_old = |found: &Revision| {
            found.returned.is_some()
                || left
                    .is_some_and(|left| found.number < left.number || found.meta.created < left.meta.created)
        };
        let how = if found.is_some_and(is_old) {
            TemplateChange::Rollback
        } else if reload_serial(after) > reload_serial(before) {
            TemplateChange::Reload
        } else if before.digest_without_restarts == after.digest_without_restarts {
            TemplateChange::Restart
        } else {
            TemplateChange::New
        };
        let images = after.template.containers.iter().map(|container| &container.image);
        let is_new =
            |image: &&String| before.template.containers.iter().all(|container| container.image != **image);
        let cause =
            after.cause.as_deref().filter(|_| after.cause != before.cause || how == TemplateChange::Reload);
        What::Template {
            how,
            images: listed(images.filter(is_new)),
            cause: shortened(cause.unwrap_or_default()),
        }
    }
}

fn reload_serial(workload: &Workload) -> Option<u64> {
    workload.reload.last.as_ref().map(|last| last.serial)
}

fn milestones(workload: &Workload) -> Vec<Milestone> {
    workload.guard_state().ok().flatten().map(|state| state.milestones).unwrap_or_default()
}

fn what_of(Milestone { kind, number, evidence, .. }: Milestone) -> What {
    match kind {
        MilestoneKind::Started => What::GuardStarted { number },
        MilestoneKind::Waiting => What::GuardWaits { number },
        MilestoneKind::Passed => What::GuardPassed { number },
        MilestoneKind::Failed => What::GuardFailed {
            number,
            node: shortened(&evidence.map(|found| found.node).unwrap_or_default()),
        },
    }
}
