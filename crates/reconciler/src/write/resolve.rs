//! From a change to its steps.

use std::slice;

use futures::{StreamExt, TryStreamExt, stream};
use rollcall_model::{
    api::{Finding, ObjectId, Problem, Refusal, Target, Warning},
    change::{Change, Propagation, config, relabel::MAX_TARGETS, rollout::Verb},
    controller::drain::PodEviction,
    document::authored,
    editor::template,
};
use serde_json::Value;

use super::{
    helm, manifest,
    rollout::{self, UnguardedRestarts},
    step::{Intent, Step},
};
use crate::{
    client::{Api, Resource},
    read::{drain, join, objects},
    util::sha256,
};

/// This many of a change's reads or dry runs are under way together.
pub const PARALLEL_REQUESTS: usize = 8;

pub struct Resolved {
    pub steps: Vec<Step>,
    pub warnings: Vec<Finding<Warning>>,
    /// A drain has one for each pod on its nodes.
    pub evictions: Option<Vec<PodEviction>>,
}

impl Resolved {
    /// Two resolutions of a change have the same pin if they change the same fields of the same objects, from the
    /// same values to the same values. Status and other people's edits elsewhere do not enter into it. A drain's
    /// pin also covers the pods that need consent, so that the consent applies only to those that were shown.
    pub fn pin(&self) -> String {
        let lost =
            self.evictions.iter().flatten().filter(|pod| !pod.losses.is_empty()).map(|pod| pod.uid.clone());
        sha256(self.steps.iter().map(Step::pin).chain(lost).collect::<Vec<_>>().join(" "))
    }
}

pub async fn resolve(
    api: &mut Api,
    change: &Change,
    restarts: UnguardedRestarts<'_>,
) -> Result<Resolved, Refusal> {
    let (mut warnings, mut evictions) = (Vec::new(), None);
    let single = |step| vec![step];
    let steps = match change {
        Change::Manifest { text, namespace, edit } => {
            return manifest::resolve(api, slice::from_ref(text), namespace, edit.as_ref()).await;
        }
        Change::Files { texts, namespace, helm_release: None } => {
            return manifest::resolve(api, texts, namespace, None).await;
        }
        Change::Files { texts, namespace, helm_release: Some(name) } => {
            return helm::resolve(api, texts, namespace, name).await;
        }
        Change::Delete { target, propagation } => {
            step_for_existing(api, target, |_| Intent::Delete(*propagation)).await.map(single)
        }
        Change::Relabel { targets, edit } => {
            steps_for_all(api, targets, |_| Intent::Relabel(vec![edit.clone()])).await
        }
        Change::RelabelLevels { targets, edits } => {
            steps_for_all(api, targets, |_| Intent::Relabel(edits.clone())).await
        }
        Change::Taint { targets, edit } => {
            edit.check().map_err(refusal)?;
            let intent = |node: &Value| {
                edit.check_on(node).map_or_else(Intent::Refused, |()| Intent::Taint(edit.clone()))
            };
            steps_for_nodes(api, targets, intent).await
        }
        Change::Cordon { targets, cordoned } => {
            steps_for_nodes(api, targets, |_| Intent::Cordon(*cordoned)).await
        }
        Change::Drain { targets, options } => {
            let steps = steps_for_nodes(api, targets, |_| Intent::Cordon(true)).await.map_err(refusal)?;
            let nodes = targets.iter().map(|target| target.id.name.as_str());
            evictions = Some(
                drain::plan_evictions(api, nodes.collect(), options, &mut warnings).await.map_err(refusal)?,
            );
            Ok(steps)
        }
        Change::DeleteNodes { targets } => {
            steps_for_nodes(api, targets, |_| Intent::Delete(Propagation::Background)).await
        }
        Change::Fix { target, fix } => {
            let edit = edit_intent(|object| fix.applied_to(object));
            let intent = |live: &Value| fix.check_on(live).map_or_else(Intent::Refused, |()| edit(live));
            step_for_existing(api, target, intent).await.map(single)
        }
        Change::Roll { target, verb } => rollout::step(api, target, verb).await.map(single),
        Change::Config(edit) => config_step(api, edit).await.map(single),
        Change::DeletePods { targets } | Change::ReplacePods { first: targets, .. } => {
            check_kind(targets, "Pod").map_err(refusal)?;
            steps_for_all(api, targets, |_| Intent::Delete(Propagation::Background)).await
        }
        Change::Noted { note, .. } => {
            let mut resolved = Box::pin(resolve(api, change.without_note(), restarts)).await?;
            if note.restarts.len() > MAX_TARGETS {
                return Err(refusal(Problem::TooManyTargets { limit: MAX_TARGETS }));
            }
            for (target, at) in &note.restarts {
                resolved.steps.push(rollout::step(api, target, &Verb::Restart(*at)).await.map_err(refusal)?);
            }
            rollout::add_note(api, &mut resolved.steps, note).await.map_err(refusal)?;
            if let Some(settings) = &note.guard {
                let guards = rollout::guards_for_reloads(api, &resolved.steps, settings, restarts).await;
                resolved.steps.splice(..0, guards.map_err(refusal)?);
            }
            return Ok(resolved);
        }
        Change::CreateToken { token, expires, description } => {
            let secret = join::token_secret(token, *expires, description).map_err(refusal)?;
            step_for_new(api, ObjectId::of(&secret), Intent::Create(secret)).await.map(single)
        }
        Change::DebugPod { pod, container, debugger } => {
            debugger.check().and(check_kind(slice::from_ref(pod), "Pod")).map_err(refusal)?;
            step_for_existing(api, pod, |_| Intent::Debug(debugger.clone(), container.clone()))
                .await
                .map(single)
        }
        Change::DebugNode { node, namespace, debugger } => {
            debugger.check().and(check_kind(slice::from_ref(node), "Node")).map_err(refusal)?;
            let resource = api.discover(&node.id).await.map_err(|failure| refusal(failure.into()))?;
            read_target(api, &resource, node).await.map_err(refusal)?;
            let pod = debugger.node_pod(&node.id.name, namespace);
            step_for_new(api, ObjectId::of(&pod), Intent::Create(pod)).await.map(single)
        }
        Change::SaveTemplate { title, text } => save_template_step(api, title, text).await.map(single),
        Change::RenameTemplate { template, title } => {
            rename_template_step(api, template, title).await.map(single)
        }
    };
    Ok(Resolved { steps: steps.map_err(refusal)?, warnings, evictions })
}

pub fn refusal(problem: Problem) -> Refusal {
    vec![problem.into()]
}

/// Such a problem ends the planning, because it is no fault of the change and every further object would meet it.
pub fn ends_planning(problem: &Problem) -> bool {
    matches!(
        problem,
        Problem::Unreachable { .. }
            | Problem::TimedOut { .. }
            | Problem::Unauthorized
            | Problem::Busy
            | Problem::ChangeTooLarge
    )
}

pub fn check_uid(live: Option<&Value>, uid: &str) -> Result<(), Problem> {
    match live {
        None => Err(Problem::NotFound),
        Some(live) if live["metadata"]["uid"] != uid => Err(Problem::Replaced),
        Some(_) => Ok(()),
    }
}

/// Fails if the object has gone, or if another has taken its name.
pub async fn read_target(api: &Api, resource: &Resource, target: &Target) -> Result<Value, Problem> {
    let live = api.get(resource, &target.id).await?;
    check_uid(live.as_ref(), &target.uid)?;
    Ok(live.unwrap_or_default())
}

async fn step_for_existing(
    api: &mut Api,
    target: &Target,
    intent: impl FnOnce(&Value) -> Intent,
) -> Result<Step, Problem> {
    let resource = api.discover(&target.id).await?;
    let live = read_target(api, &resource, target).await?;
    Ok(Step::new(target.id.clone(), resource, intent(&live), Some(live)))
}

/// A target that cannot be read gets a step that is refused.
async fn steps_for_all(
    api: &mut Api,
    targets: &[Target],
    intent: impl Fn(&Value) -> Intent,
) -> Result<Vec<Step>, Problem> {
    if targets.len() > MAX_TARGETS {
        return Err(Problem::TooManyTargets { limit: MAX_TARGETS });
    }
    let mut resources = Vec::new();
    for target in targets {
        resources.push(api.discover(&target.id).await?);
    }
    let (api, intent) = (&*api, &intent);
    let reads = targets.iter().zip(resources).map(|(target, resource)| async move {
        let id = target.id.clone();
        match read_target(api, &resource, target).await {
            Ok(live) => Ok(Step::new(id, resource, intent(&live), Some(live))),
            Err(problem) if ends_planning(&problem) => Err(problem),
            Err(problem) => Ok(Step::new(id, resource, Intent::Refused(problem), None)),
        }
    });
    let reads = Vec::from_iter(reads);
    stream::iter(reads).buffered(PARALLEL_REQUESTS).try_collect().await
}

async fn steps_for_nodes(
    api: &mut Api,
    targets: &[Target],
    intent: impl Fn(&Value) -> Intent,
) -> Result<Vec<Step>, Problem> {
    check_kind(targets, "Node")?;
    steps_for_all(api, targets, intent).await
}

/// `kind` is one of the core group.
fn check_kind(targets: &[Target], kind: &str) -> Result<(), Problem> {
    match targets.iter().find(|target| !target.id.is("", kind)) {
        Some(other) => Err(Problem::wrong_kind(&other.id)),
        None => Ok(()),
    }
}

fn edit_intent(edit: impl FnOnce(&Value) -> Value) -> impl FnOnce(&Value) -> Intent {
    |live| {
        let opened = authored(live);
        Intent::Edit { edited: edit(&opened), opened }
    }
}

async fn step_for_new(api: &mut Api, id: ObjectId, intent: Intent) -> Result<Step, Problem> {
    Ok(Step::new(id.clone(), api.discover(&id).await?, intent, None))
}

async fn config_step(api: &mut Api, edit: &config::Edit) -> Result<Step, Problem> {
    edit.check()?;
    let Some(uid) = edit.uid.clone() else {
        return step_for_new(api, edit.id.clone(), Intent::Create(edit.applied_to(&edit.blank())?)).await;
    };
    let resource = api.discover(&edit.id).await?;
    let live = read_target(api, &resource, &Target { id: edit.id.clone(), uid }).await?;
    let intent = Intent::Edit { opened: authored(&live), edited: authored(&edit.applied_to(&live)?) };
    Ok(Step::new(edit.id.clone(), resource, intent, Some(live)))
}

async fn save_template_step(api: &mut Api, title: &str, text: &str) -> Result<Step, Problem> {
    rollcall_model::document::manifest::check_size(text.len()).map_err(|finding| finding.what)?;
    let others = objects::templates(api).await?;
    template::check_title(title, others.iter())?;
    let file = template::config_map(api.client().default_namespace(), title, text, &others);
    step_for_new(api, ObjectId::of(&file), Intent::Apply { file }).await
}

async fn rename_template_step(api: &mut Api, target: &Target, title: &str) -> Result<Step, Problem> {
    template::check_title(
        title,
        objects::templates(api).await?.iter().filter(|other| other.target != *target),
    )?;
    step_for_existing(api, target, edit_intent(|object| template::retitled(object, title))).await
}
