//! From steps and their dry runs to a plan.

use futures::{StreamExt, stream};
use rollcall_model::{
    advice,
    change::{Action, Change, ObjectPlan, Plan},
    diff, drain,
    forecast::Shifts,
    kubectl,
    problem::{Finding, Refusal, Warning},
};
use serde_json::Value;

use super::{
    AT_ONCE,
    dry_run::{Checked, dry_runs},
    resolve::{Resolved, ends_planning, resolve},
    shift,
    step::{Intent, Step},
};
use crate::{api::Api, cache};

/// The plan lacks its forecast, which is made from the shifts.
pub async fn plan(api: &mut Api, context: &str, change: &Change) -> Result<(Plan, Shifts), Refusal> {
    let resolved = resolve(api, change).await?;
    let (pin, Resolved { steps, warnings, fates }) = (resolved.pin(), resolved);
    let drain = fates.map(drain::Preview::of);
    let mut plan = Plan { drain, warnings, pin, ..Plan::default() };
    let mut shifts = Shifts::default();
    let mut refusal = Vec::new();
    let mut runs = stream::iter(dry_runs(api, steps)).buffered(AT_ONCE);
    while let Some((step, outcome)) = runs.next().await {
        let step = &step;
        let stored = match outcome {
            Ok(Checked { stored, warnings }) => {
                pass_on(warnings, &mut plan.warnings);
                stored
            }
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

/// Adds a dry run's warnings, except repeats, and the API server's where the same line already has one of ours.
fn pass_on(new: Vec<Finding<Warning>>, warnings: &mut Vec<Finding<Warning>>) {
    for warning in new {
        let says_it = |known: &Finding<_>| match (&known.what, &warning.what) {
            (Warning::Millibytes { .. }, Warning::Server { .. }) => known.place == warning.place,
            _ => *known == warning,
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
