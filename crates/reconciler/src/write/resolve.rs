//! From a change to its steps.

use rollcall_model::{
    change::{Change, Target},
    document::{ObjectId, authored},
    problem::{Finding, Problem, Refusal, Warning},
    relabel::{MAX_TARGETS, Relabel},
    template,
};
use serde_json::Value;

use super::{
    manifest,
    step::{Intent, Step},
};
use crate::{api::Api, read};

pub struct Resolved {
    pub steps: Vec<Step>,
    pub warnings: Vec<Finding<Warning>>,
}

pub async fn resolve(api: &mut Api, change: &Change) -> Result<Resolved, Refusal> {
    let one = |step| vec![step];
    let steps = match change {
        Change::Manifest { text, namespace, edit } => {
            return manifest::resolve(api, text, namespace, edit.as_ref()).await;
        }
        Change::Delete { target, propagation } => {
            existing(api, target, |_| Intent::Delete(*propagation)).await.map(one)
        }
        Change::Relabel { targets, edit } => relabelling(api, targets, edit).await,
        Change::SaveTemplate { title, text } => new_template(api, title, text).await.map(one),
        Change::RenameTemplate { template, title } => renaming(api, template, title).await.map(one),
    };
    Ok(Resolved { steps: steps.map_err(|problem| vec![problem.into()])?, warnings: Vec::new() })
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

async fn existing(
    api: &mut Api,
    Target { id, uid }: &Target,
    intent: impl FnOnce(&Value) -> Intent,
) -> Result<Step, Problem> {
    let resource = api.resource(id).await?;
    let live = api.get(&resource, id).await?.ok_or(Problem::NotFound)?;
    let step = Step::new(id.clone(), resource, intent(&live), Some(live));
    check_uid(&step, uid)?;
    Ok(step)
}

async fn relabelling(api: &mut Api, targets: &[Target], edit: &Relabel) -> Result<Vec<Step>, Problem> {
    if targets.len() > MAX_TARGETS {
        return Err(Problem::TooManyTargets { limit: MAX_TARGETS });
    }
    let mut steps = Vec::new();
    for target in targets {
        steps.push(match existing(api, target, |_| Intent::Relabel(edit.clone())).await {
            Err(problem) if ends_planning(&problem) => return Err(problem),
            Err(problem) => {
                Step::new(target.id.clone(), api.resource(&target.id).await?, Intent::Refused(problem), None)
            }
            Ok(step) => step,
        });
    }
    Ok(steps)
}

async fn new_template(api: &mut Api, title: &str, text: &str) -> Result<Step, Problem> {
    rollcall_model::manifest::check_size(text.len()).map_err(|finding| finding.what)?;
    let others = read::templates(api).await?;
    template::check_title(title, others.iter())?;
    let file = template::config_map(api.client().default_namespace(), title, text, &others);
    let id = ObjectId::of(&file);
    Ok(Step::new(id.clone(), api.resource(&id).await?, Intent::Apply { file }, None))
}

async fn renaming(api: &mut Api, target: &Target, title: &str) -> Result<Step, Problem> {
    template::check_title(title, read::templates(api).await?.iter().filter(|other| other.target != *target))?;
    let retitle = |live: &Value| Intent::Edit {
        opened: authored(live),
        edited: template::retitled(&authored(live), title),
    };
    existing(api, target, retitle).await
}
