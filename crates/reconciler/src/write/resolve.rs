//! From a change to its steps.

use futures::{StreamExt, TryStreamExt, stream};
use rollcall_model::{
    change::{Change, Propagation, Target},
    config,
    document::{ObjectId, authored},
    drain::PodFate,
    problem::{Finding, Problem, Refusal, Warning},
    relabel::MAX_TARGETS,
    rollout::Verb,
    template,
};
use serde_json::{Value, json};

use super::{
    AT_ONCE, manifest, roll,
    step::{Intent, Step},
};
use crate::{
    api::{Api, Resource},
    drain, join, read, sha256,
};

pub struct Resolved {
    pub steps: Vec<Step>,
    pub warnings: Vec<Finding<Warning>>,
    /// Of a drain's pods.
    pub fates: Option<Vec<PodFate>>,
}

impl Resolved {
    /// Two resolutions of a change have the same pin if they change the same fields of the same objects, from the
    /// same values to the same values. Status and other people's edits elsewhere do not enter into it. Consent to
    /// lose pods is for those that were shown.
    pub fn pin(&self) -> String {
        let lost = self.fates.iter().flatten().filter(|pod| !pod.losses.is_empty()).map(|pod| json!(pod.uid));
        sha256(self.steps.iter().map(Step::footprint).chain(lost).collect::<Value>().to_string())
    }
}

pub async fn resolve(api: &mut Api, change: &Change) -> Result<Resolved, Refusal> {
    let (mut warnings, mut fates) = (Vec::new(), None);
    let one = |step| vec![step];
    let steps = match change {
        Change::Manifest { text, namespace, edit } => {
            return manifest::resolve(api, text, namespace, edit.as_ref()).await;
        }
        Change::Delete { target, propagation } => {
            existing(api, target, |_| Intent::Delete(*propagation)).await.map(one)
        }
        Change::Relabel { targets, edit } => each(api, targets, |_| Intent::Relabel(edit.clone())).await,
        Change::Taint { targets, edit } => {
            edit.check().map_err(refusal)?;
            let intent = |node: &Value| {
                edit.check_on(node).map_or_else(Intent::Refused, |()| Intent::Taint(edit.clone()))
            };
            each_node(api, targets, intent).await
        }
        Change::Cordon { targets, cordoned } => each_node(api, targets, |_| Intent::Cordon(*cordoned)).await,
        Change::Drain { targets, options } => {
            let steps = each_node(api, targets, |_| Intent::Cordon(true)).await.map_err(refusal)?;
            let nodes = targets.iter().map(|target| target.id.name.as_str());
            fates = Some(drain::fates(api, nodes.collect(), options, &mut warnings).await.map_err(refusal)?);
            Ok(steps)
        }
        Change::DeleteNodes { targets } => {
            each_node(api, targets, |_| Intent::Delete(Propagation::Background)).await
        }
        Change::Fix { target, fix } => {
            existing(api, target, editing(|object| fix.applied_to(object))).await.map(one)
        }
        Change::Roll { target, verb } => roll::step(api, target, verb).await.map(one),
        Change::Config(edit) => configuring(api, edit).await.map(one),
        Change::DeletePods { targets } if targets.iter().all(|target| target.id.is("", "Pod")) => {
            each(api, targets, |_| Intent::Delete(Propagation::Background)).await
        }
        Change::DeletePods { .. } => Err(Problem::NotFound),
        Change::Noted { note, .. } => {
            let mut resolved = Box::pin(resolve(api, change.bare())).await?;
            if note.restarts.len() > MAX_TARGETS {
                return Err(refusal(Problem::TooManyTargets { limit: MAX_TARGETS }));
            }
            for (target, at) in &note.restarts {
                resolved.steps.push(roll::step(api, target, &Verb::Restart(*at)).await.map_err(refusal)?);
            }
            roll::add_note(api, &mut resolved.steps, note).await.map_err(refusal)?;
            return Ok(resolved);
        }
        Change::CreateToken { token, expires, description } => {
            let secret = join::secret(token, *expires, description).map_err(refusal)?;
            creation(api, ObjectId::of(&secret), Intent::Create(secret)).await.map(one)
        }
        Change::SaveTemplate { title, text } => new_template(api, title, text).await.map(one),
        Change::RenameTemplate { template, title } => renaming(api, template, title).await.map(one),
    };
    Ok(Resolved { steps: steps.map_err(refusal)?, warnings, fates })
}

pub fn refusal(problem: Problem) -> Refusal {
    vec![problem.into()]
}

/// These are no fault of the text, and every further object would meet them too.
pub fn ends_planning(problem: &Problem) -> bool {
    matches!(problem, Problem::Unreachable { .. } | Problem::TimedOut { .. } | Problem::Unauthorized)
}

pub fn check_uid(step: &Step, uid: &str) -> Result<(), Problem> {
    match step.uid() {
        None => Err(Problem::NotFound),
        Some(found) if found != uid => Err(Problem::Replaced),
        Some(_) => Ok(()),
    }
}

pub async fn existing(
    api: &mut Api,
    target: &Target,
    intent: impl FnOnce(&Value) -> Intent,
) -> Result<Step, Problem> {
    let resource = api.resource(&target.id).await?;
    found(api, target, resource, intent).await
}

async fn found(
    api: &Api,
    Target { id, uid }: &Target,
    resource: Resource,
    intent: impl FnOnce(&Value) -> Intent,
) -> Result<Step, Problem> {
    let live = api.get(&resource, id).await?.ok_or(Problem::NotFound)?;
    let step = Step::new(id.clone(), resource, intent(&live), Some(live));
    check_uid(&step, uid)?;
    Ok(step)
}

/// A target that cannot be had gets a step that is refused.
async fn each(
    api: &mut Api,
    targets: &[Target],
    intent: impl Fn(&Value) -> Intent,
) -> Result<Vec<Step>, Problem> {
    if targets.len() > MAX_TARGETS {
        return Err(Problem::TooManyTargets { limit: MAX_TARGETS });
    }
    let mut resources = Vec::new();
    for target in targets {
        resources.push(api.resource(&target.id).await?);
    }
    let (api, intent) = (&*api, &intent);
    let reads = targets.iter().zip(resources).map(|(target, resource)| async move {
        match found(api, target, resource.clone(), intent).await {
            Err(problem) if !ends_planning(&problem) => {
                Ok(Step::new(target.id.clone(), resource, Intent::Refused(problem), None))
            }
            step => step,
        }
    });
    let reads = Vec::from_iter(reads);
    stream::iter(reads).buffered(AT_ONCE).try_collect().await
}

async fn each_node(
    api: &mut Api,
    targets: &[Target],
    intent: impl Fn(&Value) -> Intent,
) -> Result<Vec<Step>, Problem> {
    match targets.iter().all(|target| target.id.is_node()) {
        true => each(api, targets, intent).await,
        false => Err(Problem::NotFound),
    }
}

fn editing(edit: impl FnOnce(&Value) -> Value) -> impl FnOnce(&Value) -> Intent {
    |live| {
        let opened = authored(live);
        Intent::Edit { edited: edit(&opened), opened }
    }
}

async fn creation(api: &mut Api, id: ObjectId, intent: Intent) -> Result<Step, Problem> {
    Ok(Step::new(id.clone(), api.resource(&id).await?, intent, None))
}

async fn configuring(api: &mut Api, edit: &config::Edit) -> Result<Step, Problem> {
    edit.check()?;
    let Some(uid) = edit.uid.clone() else {
        return creation(api, edit.id.clone(), Intent::Create(edit.applied_to(&edit.blank())?)).await;
    };
    let mut step =
        existing(api, &Target { id: edit.id.clone(), uid }, |_| Intent::Refused(Problem::NotFound)).await?;
    let live = step.live.as_ref().ok_or(Problem::NotFound)?;
    step.intent = Intent::Edit { opened: authored(live), edited: authored(&edit.applied_to(live)?) };
    Ok(step)
}

async fn new_template(api: &mut Api, title: &str, text: &str) -> Result<Step, Problem> {
    rollcall_model::manifest::check_size(text.len()).map_err(|finding| finding.what)?;
    let others = read::templates(api).await?;
    template::check_title(title, others.iter())?;
    let file = template::config_map(api.client().default_namespace(), title, text, &others);
    creation(api, ObjectId::of(&file), Intent::Apply { file }).await
}

async fn renaming(api: &mut Api, target: &Target, title: &str) -> Result<Step, Problem> {
    template::check_title(title, read::templates(api).await?.iter().filter(|other| other.target != *target))?;
    existing(api, target, editing(|object| template::retitled(object, title))).await
}
