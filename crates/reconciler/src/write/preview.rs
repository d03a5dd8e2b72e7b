//! From steps to a plan, by dry run.

use http::Method;
use rollcall_model::{
    advice,
    change::{Action, Change, ObjectPlan, Plan},
    diff,
    document::{ObjectId, set_metadata},
    drain,
    forecast::Shifts,
    kubectl,
    problem::{Finding, Refusal, Warning},
};
use serde_json::Value;

use super::{
    resolve::{Resolved, ends_planning, resolve},
    shift,
    step::{Intent, Mode, Step},
};
use crate::{api::Api, cache};

/// The plan lacks its forecast, which is made from the shifts.
pub async fn plan(api: &mut Api, context: &str, change: &Change) -> Result<(Plan, Shifts), Refusal> {
    let resolved = resolve(api, change).await?;
    let (pin, Resolved { mut steps, warnings, fates }) = (resolved.pin(), resolved);
    let drain = fates.map(drain::Preview::of);
    let mut plan = Plan { drain, warnings, pin, ..Plan::default() };
    let mut shifts = Shifts::default();
    let mut refusal = Vec::new();
    let mut new_namespaces = Vec::new();
    for step in &mut steps {
        if step.id.is("", "Namespace") && step.live.is_none() {
            new_namespaces.push(step.id.name.clone());
        }
        let stored = match dry_run(api, step, &new_namespaces, &mut plan.warnings).await {
            Ok(stored) => stored,
            Err(mut findings) => match findings.pop_if(|finding| ends_planning(&finding.what)) {
                Some(finding) => return Err(vec![finding.what.into()]),
                None if change.survives_failures() => {
                    plan.objects.push(refused(step, findings));
                    continue;
                }
                None => {
                    refusal.extend(findings);
                    continue;
                }
            },
        };
        let action = step.action(Some(&stored));
        let diff = match action {
            Action::Delete => Vec::new(),
            _ if change.reveals_secrets() => diff::revealing(step.live.as_ref(), &stored),
            _ => diff::between(step.live.as_ref(), &stored),
        };
        let mut impact = None;
        if action != Action::Unchanged {
            impact = shift::note(step, &stored, &mut shifts);
            plan.asks.cause |= step.note.is_some();
            plan.asks.guard |= step.note.is_some()
                && step.live.as_ref().and_then(cache::workload).is_some_and(|live| live.can_be_guarded());
            plan.asks.reveal |= action != Action::Delete && step.id.is("", "Secret");
            plan.commands.extend(command(context, step, change.reveals_secrets()));
            let manager = step.live.as_ref().and_then(advice::manager);
            plan.warnings.extend(manager.map(|warning| Finding { place: None, ..step.finding("", warning) }));
        }
        plan.objects.push(ObjectPlan {
            id: step.id.clone(),
            action,
            diff,
            impact,
            refusal: Vec::new(),
            stored,
        });
    }
    if let Change::Drain { targets, options } = change.bare() {
        let nodes: Vec<_> = targets.iter().map(|target| target.id.name.as_str()).collect();
        (plan.commands, shifts) = (vec![kubectl::drain(context, &nodes, options)], Shifts::default());
    }
    if refusal.is_empty() { Ok((plan, shifts)) } else { Err(refusal) }
}

fn refused(step: &Step, refusal: Refusal) -> ObjectPlan {
    let (id, action) = (step.id.clone(), step.action(None));
    ObjectPlan { id, action, diff: Vec::new(), impact: None, refusal, stored: Value::Null }
}

/// The object as it would be stored.
async fn dry_run(
    api: &Api,
    step: &mut Step,
    new_namespaces: &[String],
    warnings: &mut Vec<Finding<Warning>>,
) -> Result<Value, Refusal> {
    if step.awaits_definition {
        warnings.push(step.finding(
            "",
            Warning::NotChecked {
                needs: format!("CustomResourceDefinition {}.{}", step.resource.plural, step.id.group()),
            },
        ));
        return Ok(step.body());
    }
    if let Some(namespace) = step.id.namespace.clone().filter(|namespace| new_namespaces.contains(namespace))
    {
        return dry_run_elsewhere(api, step, namespace, warnings).await;
    }
    if let (Action::Unchanged, Some(live)) = (step.action(None), &step.live) {
        return Ok(live.clone());
    }
    let mut answer = step.send(api, Mode::DryRun).await.map_err(|failure| step.blame(failure))?;
    step.intent.lighten(&mut answer.body);
    pass_on(step, answer.warnings, warnings);
    Ok(answer.body)
}

/// A dry run does not create the file's namespace, so its objects are checked in the context's namespace.
async fn dry_run_elsewhere(
    api: &Api,
    step: &Step,
    namespace: String,
    warnings: &mut Vec<Finding<Warning>>,
) -> Result<Value, Refusal> {
    let instead = api.client().default_namespace().to_owned();
    let mut body = step.body();
    set_metadata(&mut body, "namespace", Some(instead.clone().into()));
    let path = step.resource.collection(&ObjectId::of(&body))
        + "?fieldManager=rollcall&fieldValidation=Strict&dryRun=All";
    match api.send(Method::POST, &path, Some(&body)).await {
        Ok(mut answer) => {
            set_metadata(&mut answer.body, "namespace", Some(namespace.clone().into()));
            let notice = Finding::from(Warning::CheckedElsewhere { namespace, instead });
            if !warnings.contains(&notice) {
                warnings.push(notice);
            }
            pass_on(step, answer.warnings, warnings);
            Ok(answer.body)
        }
        // That namespace's own rights, quotas and names say nothing about the new one.
        Err(failure) if matches!(failure.code(), Some(403 | 404 | 409)) => {
            warnings.push(step.finding("", Warning::NotChecked { needs: format!("Namespace {namespace}") }));
            Ok(step.body())
        }
        Err(failure) => Err(step.blame(failure)),
    }
}

/// Adds the API server's warnings, except where the same line already has one of ours.
fn pass_on(step: &Step, details: Vec<String>, warnings: &mut Vec<Finding<Warning>>) {
    for detail in details {
        let field = detail.split_once(": ").map_or("", |(field, _)| field).to_owned();
        let warning = step.finding(&field, Warning::Server { detail });
        let says_it = |known: &Finding<_>| {
            matches!(known.what, Warning::Millibytes { .. }) && known.place == warning.place
        };
        if !warnings.iter().any(says_it) {
            warnings.push(warning);
        }
    }
}

fn command(context: &str, step: &Step, reveals: bool) -> Option<String> {
    let shown = |object: &Value, before: Option<&Value>| {
        if reveals { object.clone() } else { diff::masked(object, before) }
    };
    // The note has to be in the same write as the template.
    if let Some(live) = step.live.as_ref().filter(|_| step.note.is_some() && step.body() != step.bare_body())
    {
        return Some(kubectl::patch(context, live, &step.body()));
    }
    Some(match &step.intent {
        Intent::Create(object) => kubectl::create(context, &shown(object, None)),
        Intent::Apply { file } => kubectl::apply(context, &shown(&step.noted(file.clone()), None)),
        Intent::Edit { opened, .. } => {
            let live = step.live.as_ref().unwrap_or(opened);
            kubectl::patch(context, &shown(live, None), &shown(&step.body(), Some(live)))
        }
        Intent::Delete(propagation) => kubectl::delete(context, &step.id, *propagation),
        Intent::Relabel(edit) => kubectl::relabel(context, &step.id, edit),
        Intent::Taint(edit) => kubectl::taint(context, step.live.as_ref()?, edit),
        Intent::Cordon(cordoned) => kubectl::cordon(context, &step.id, *cordoned),
        Intent::Refused(_) => return None,
    })
}
