//! Asks the API server what it would store for each step.

use http::Method;
use rollcall_model::{
    change::Action,
    document::{ObjectId, set_metadata},
    problem::{Finding, Refusal, Warning},
};
use serde_json::Value;

use super::step::{Mode, Step};
use crate::api::{Answer, Api};

pub struct Checked {
    /// The object as it would be stored.
    pub stored: Value,
    pub warnings: Vec<Finding<Warning>>,
}

impl Checked {
    fn of(step: &Step, answer: Answer) -> Self {
        let warning = |detail: String| {
            let field = detail.split_once(": ").map_or("", |(field, _)| field).to_owned();
            step.finding(&field, Warning::Server { detail })
        };
        Self { stored: answer.body, warnings: answer.warnings.into_iter().map(warning).collect() }
    }

    fn impossible(step: &Step, needs: String) -> Self {
        Self { stored: step.body(), warnings: vec![step.finding("", Warning::NotChecked { needs })] }
    }
}

/// They store nothing, so they can run in any order.
pub fn dry_runs(api: &Api, steps: Vec<Step>) -> Vec<impl Future<Output = (Step, Result<Checked, Refusal>)>> {
    let mut new_namespaces = Vec::new();
    let run = |mut step: Step| {
        if step.id.is("", "Namespace") && step.live.is_none() {
            new_namespaces.push(step.id.name.clone());
        }
        let missing = step.id.namespace.clone().filter(|namespace| new_namespaces.contains(namespace));
        async move {
            let outcome = dry_run(api, &mut step, missing).await;
            (step, outcome)
        }
    };
    steps.into_iter().map(run).collect()
}

async fn dry_run(api: &Api, step: &mut Step, missing_namespace: Option<String>) -> Result<Checked, Refusal> {
    if step.awaits_definition {
        let needs = format!("CustomResourceDefinition {}.{}", step.resource.plural, step.id.group());
        return Ok(Checked::impossible(step, needs));
    }
    if let Some(namespace) = missing_namespace {
        return elsewhere(api, step, namespace).await;
    }
    if let (Action::Unchanged, Some(live)) = (step.action(None), &step.live) {
        return Ok(Checked { stored: live.clone(), warnings: Vec::new() });
    }
    let mut answer = step.send(api, Mode::DryRun).await.map_err(|failure| step.blame(failure))?;
    step.intent.lighten(&mut answer.body);
    Ok(Checked::of(step, answer))
}

/// A dry run does not create the file's namespace, so its objects are checked in the context's namespace.
async fn elsewhere(api: &Api, step: &Step, namespace: String) -> Result<Checked, Refusal> {
    let instead = api.client().default_namespace().to_owned();
    let mut body = step.body();
    set_metadata(&mut body, "namespace", Some(instead.clone().into()));
    let path = step.resource.collection(&ObjectId::of(&body))
        + "?fieldManager=rollcall&fieldValidation=Strict&dryRun=All";
    match api.send(Method::POST, &path, Some(&body)).await {
        Ok(answer) => {
            let mut checked = Checked::of(step, answer);
            set_metadata(&mut checked.stored, "namespace", Some(namespace.clone().into()));
            checked.warnings.insert(0, Warning::CheckedElsewhere { namespace, instead }.into());
            Ok(checked)
        }
        // That namespace's own rights, quotas and names say nothing about the new one.
        Err(failure) if matches!(failure.code(), Some(403 | 404 | 409)) => {
            Ok(Checked::impossible(step, format!("Namespace {namespace}")))
        }
        Err(failure) => Err(step.blame(failure)),
    }
}
