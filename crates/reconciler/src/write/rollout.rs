//! The steps that start and steer rollouts.

use jiff::Timestamp;
use rollcall_model::{
    api::{Problem, Target, WorkloadKind},
    change::{
        Action,
        forecast::BeforeAfter,
        rollout::{self, Note, Verb},
    },
    document::authored,
    object::{
        config::Config,
        guard::{Command, GuardAnnotations, Phase, Settings},
        ownership::FieldManager,
        reload::Rules,
        template_digest,
    },
};

use super::{
    resolve::read_target,
    step::{Intent, Mode, Step},
};
use crate::{cache::parse, client::Api, read::revisions::Revisions};

pub async fn step(api: &mut Api, target: &Target, verb: &Verb) -> Result<Step, Problem> {
    let resource = api.discover(&target.id).await?;
    let live = &read_target(api, &resource, target).await?;
    let workload = parse::workload(live).ok_or_else(|| Problem::wrong_kind(&target.id))?;
    // Without a permanent guard, a template that was rolled back by its pods alone would reach every node.
    let ends_guard = matches!(verb, Verb::Guard(None | Some(Settings { once: true, .. })));
    let kept = workload.state_of_last_applied().filter(|state| ends_guard && state.keeps_template());
    let good_to_restore = kept.as_ref().and_then(|state| state.good.as_ref());
    let (opened, mut edited) = (authored(live), authored(live));
    let mut returns_as = None;
    match verb {
        Verb::SetImage(images) => rollout::set_image(&mut edited, images),
        Verb::SetRequests(requests) => rollout::set_requests(&mut edited, requests),
        Verb::Restart(at) => {
            rollout::restart(&mut edited, &Timestamp::from_second(*at).unwrap_or_default().to_string())
        }
        Verb::Undo(number) => {
            let revisions = Revisions::of(api, live).await?;
            // A ReplicaSet that comes back takes the Deployment's cause by itself.
            returns_as = (workload.kind != WorkloadKind::Deployment).then(|| revisions.next_number());
            rollout::undo(&mut edited, revisions.get(*number)?)
        }
        Verb::Pause => rollout::pause(&mut edited),
        Verb::Resume => rollout::resume(&mut edited),
        Verb::Order { order, revision, wave } => {
            let annotations = GuardAnnotations::of(live);
            let rolled_back = annotations
                .state()?
                .filter(|state| state.phase == Phase::RolledBack && !state.keeps_template());
            if let Some(state) = rolled_back.filter(|_| *order == Command::Retry) {
                rollout::bring_back(&mut edited, Revisions::of(api, live).await?.get(state.number)?, &state)?;
            }
            rollout::send_command(&mut edited, &annotations, *order, revision, *wave)
        }
        Verb::Guard(settings) => {
            if let Some(good) = good_to_restore {
                rollout::undo(&mut edited, Revisions::of(api, live).await?.with_hash(good)?)?;
            }
            rollout::guard(&mut edited, settings.as_ref())
        }
        Verb::Reload(setting) => {
            setting.put_on(&mut edited);
            Rules::of(&edited).invalid_patterns().into_iter().next().map_or(Ok(()), Err)
        }
    }?;
    let restores_template = good_to_restore.is_some()
        || matches!(verb, Verb::Undo(_) | Verb::Order { order: Command::Retry, .. });
    Ok(Step {
        manager: if restores_template { FieldManager::Rollback } else { FieldManager::Usual },
        returns_as,
        ..Step::new(target.id.clone(), resource, Intent::Edit { opened, edited }, Some(live.clone()))
    })
}

/// Finds the DaemonSets that a change of a config restarts, and that have no guard.
pub type UnguardedRestarts<'a> = &'a (dyn Fn(&BeforeAfter<Config>) -> Vec<Target> + Sync);

/// The steps that guard the DaemonSets which `steps` restart by changing their configs. They have to be written first.
pub async fn guards_for_reloads(
    api: &mut Api,
    steps: &[Step],
    settings: &Settings,
    unguarded_restarts: UnguardedRestarts<'_>,
) -> Result<Vec<Step>, Problem> {
    let mut targets = Vec::new();
    for step in steps.iter().filter(|step| !matches!(step.intent, Intent::Delete(_))) {
        let config = BeforeAfter {
            before: step.live.as_ref().and_then(parse::config),
            after: parse::config(&step.body()),
        };
        targets.extend(unguarded_restarts(&config));
    }
    let mut guards: Vec<Step> = Vec::new();
    for target in targets {
        if steps.iter().chain(&guards).any(|step| step.id == target.id) {
            continue;
        }
        let resource = api.discover(&target.id).await?;
        let live = read_target(api, &resource, &target).await?;
        let (opened, mut edited) = (authored(&live), authored(&live));
        rollout::guard_coming_reload(&mut edited, &live, settings);
        guards.push(Step::new(target.id, resource, Intent::Edit { opened, edited }, Some(live)));
    }
    Ok(guards)
}

/// Gives the note to each step that makes a revision.
pub async fn add_note(api: &Api, steps: &mut [Step], note: &Note) -> Result<(), Problem> {
    note.guard.as_ref().map_or(Ok(()), Settings::check)?;
    for step in steps.iter_mut().filter(|step| step.action(None) != Action::Delete) {
        let before = step.live.as_ref().map(template_digest);
        let body = step.body();
        if WorkloadKind::of(&step.id).is_none_or(|kind| kind == WorkloadKind::Pod)
            || before == Some(template_digest(&body))
        {
            continue;
        }
        // Defaults can undo the difference. A refusal is reported by the dry run that follows.
        let stored = if before.is_some() { step.send(api, Mode::DryRun).await.ok() } else { None };
        if stored.is_none_or(|stored| before != Some(template_digest(&stored.body))) {
            step.note = Some(note.clone());
        }
    }
    Ok(())
}
