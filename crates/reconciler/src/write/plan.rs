//! From steps and their dry runs to a plan.

use futures::{StreamExt, stream};
use rollcall_model::{
    api::{Finding, MAX_FINDINGS, Refusal, Warning, keys::ACCEPTED_GAPS, limit_causes},
    change::{
        Action, Change, ObjectPlan, Plan, advice, diff, forecast::ChangedObjects, kubectl, rollout::Verb,
    },
    controller::drain,
    object::ownership::FieldManager,
};
use serde_json::Value;

use super::{
    dry_run::{DryRun, dry_runs},
    earlier::EarlierObjects,
    forecast_input,
    resolve::{PARALLEL_REQUESTS, Resolved, ends_planning, resolve},
    rollout::UnguardedRestarts,
    step::{Intent, Step},
};
use crate::{cache::parse, client::Api};

/// Each further warning is compared with all the earlier ones.
const MAX_WARNINGS: usize = 10 * MAX_FINDINGS;

/// Returns a plan without a forecast, and the objects before and after, from which the caller makes the forecast.
pub async fn plan(
    api: &mut Api,
    context: &str,
    change: &Change,
    restarts: UnguardedRestarts<'_>,
) -> Result<(Plan, ChangedObjects), Refusal> {
    let resolved = resolve(api, change, restarts).await?;
    let pin = resolved.pin();
    let Resolved { steps, warnings, evictions } = resolved;
    let drain = evictions.map(drain::Preview::of);
    let mut plan = Plan { drain, warnings, pin, ..Plan::default() };
    let mut changed_objects = ChangedObjects::default();
    let mut refusal = Vec::new();
    let mut earlier = EarlierObjects::default();
    let mut runs = stream::iter(dry_runs(api, steps)).buffered(PARALLEL_REQUESTS);
    while let Some((mut step, outcome)) = runs.next().await {
        let outcome = match outcome {
            Ok(dry_run) => Ok(dry_run),
            Err(failure) => {
                let needed = earlier.relied_on(api, &step, failure).await;
                needed.map(|needed| DryRun::not_checked(&step, needed.to_string()))
            }
        };
        let stored = match outcome {
            Ok(DryRun { stored, warnings }) => {
                add_warnings(warnings, &mut plan.warnings);
                stored
            }
            Err(mut findings) => match findings.pop_if(|finding| ends_planning(&finding.what)) {
                Some(finding) => return Err(vec![finding.what.into()]),
                None if change.survives_failures() => {
                    plan.objects.push(object_without_diff(&step, findings));
                    continue;
                }
                None => {
                    refusal.extend(findings);
                    limit_causes(&mut refusal);
                    continue;
                }
            },
        };
        let action = step.action(Some(&stored));
        earlier.add(&step, action, &stored);
        plan.warnings.extend(owner_warning(change, &step, action, &stored));
        // The findings have their places by now, and a large document's memory is better used for the diff.
        step.document = None;
        let step = &step;
        if !step.is_listed {
            forecast_input::add_step(step, &stored, &mut changed_objects);
            plan.unlisted.push(ObjectPlan { action, stored, ..object_without_diff(step, Vec::new()) });
            continue;
        }
        let diff = match action {
            Action::Delete => Vec::new(),
            _ if change.reveals_secrets() => diff::revealing(step.live.as_ref(), &stored),
            _ => diff::between(step.live.as_ref(), &stored),
        };
        let mut impact = None;
        if action != Action::Unchanged {
            impact = forecast_input::add_step(step, &stored, &mut changed_objects);
            plan.asks.cause |= step.note.is_some();
            plan.asks.guard |= step.note.is_some()
                && step.live.as_ref().and_then(parse::workload).is_some_and(|live| live.can_be_guarded());
            plan.asks.reveal |= action != Action::Delete && step.id.is("", "Secret");
            plan.commands.extend(kubectl_command(context, step, change.reveals_secrets()));
            let undone = step.live.as_ref().filter(|_| step.manager == FieldManager::Rollback);
            let leftovers = undone.and_then(|live| advice::leftovers_of_undo(live, &stored));
            plan.warnings.extend(leftovers.map(|warning| step.finding("", warning)));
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
    if let Some(command) = own_command(context, change) {
        plan.commands = vec![command];
        // A drain's preview takes the place of a forecast, and a debugger moves no pod.
        changed_objects = ChangedObjects::default();
    }
    if refusal.is_empty() { Ok((plan, changed_objects)) } else { Err(refusal) }
}

/// The command for a change that kubectl has a verb for, and that is more than its steps.
fn own_command(context: &str, change: &Change) -> Option<String> {
    match change.without_note() {
        Change::Drain { targets, options } => {
            let nodes = Vec::from_iter(targets.iter().map(|target| target.id.name.as_str()));
            Some(kubectl::drain(context, &nodes, options))
        }
        Change::DebugPod { pod, container, debugger } => {
            Some(kubectl::debug(context, &pod.id, pod.id.namespace.as_deref()?, debugger, Some(container)))
        }
        Change::DebugNode { node, namespace, debugger } => {
            Some(kubectl::debug(context, &node.id, namespace, debugger, None))
        }
        _ => None,
    }
}

/// Warns of the tool that owns the object, if that matters to this change.
fn owner_warning(change: &Change, step: &Step, action: Action, stored: &Value) -> Option<Finding<Warning>> {
    let live = step.live.as_ref()?;
    let warning = advice::manager(live)?;
    let is_helm = matches!(&warning, Warning::Managed { tool, .. } if tool == "helm");
    let matters = match change.without_note() {
        // Helm removes what kubectl would keep, so even an unchanged object may be changed by the upgrade.
        Change::Files { helm_release, .. } if is_helm => helm_release.is_none(),
        // These pods are deleted so that their owner makes new ones.
        Change::ReplacePods { .. } | Change::DeletePods { .. } => false,
        // An owner leaves an annotation alone unless its own manifest sets it.
        Change::Fix { fix, .. } if fix.edits_accepted_gaps() => is_set_by_others(live, ACCEPTED_GAPS),
        Change::DebugPod { .. } => false,
        // These only steer the guard.
        Change::Roll { verb: Verb::Order { .. } | Verb::Pause | Verb::Resume, .. } => {
            live["spec"] != stored["spec"]
        }
        _ => action != Action::Unchanged,
    };
    matters.then(|| step.finding("", warning))
}

fn is_set_by_others(live: &Value, annotation: &str) -> bool {
    let entries = live["metadata"]["managedFields"].as_array().into_iter().flatten();
    let mut others = entries.filter(|entry| entry["manager"] != FieldManager::Usual.name());
    others.any(|entry| {
        entry["fieldsV1"]["f:metadata"]["f:annotations"].get(format!("f:{annotation}")).is_some()
    })
}

fn object_without_diff(step: &Step, refusal: Refusal) -> ObjectPlan {
    let (id, action) = (step.id.clone(), step.action(None));
    ObjectPlan { id, action, diff: Vec::new(), impact: None, refusal, stored: Value::Null }
}

/// Adds a dry run's warnings, except repeats, and the API server's where the same line already has one of ours.
fn add_warnings(new: Vec<Finding<Warning>>, warnings: &mut Vec<Finding<Warning>>) {
    for warning in new {
        let is_repeat = |known: &Finding<_>| match (&known.what, &warning.what) {
            (Warning::Millibytes { .. }, Warning::Server { .. }) => known.place == warning.place,
            _ => *known == warning,
        };
        if warnings.len() < MAX_WARNINGS && !warnings.iter().any(is_repeat) {
            warnings.push(warning);
        }
    }
}

fn kubectl_command(context: &str, step: &Step, reveals: bool) -> Option<String> {
    let shown = |object: &Value, before: Option<&Value>| {
        if reveals { object.clone() } else { diff::masked(object, before) }
    };
    // The note has to be in the same write as the template.
    if let Some(live) =
        step.live.as_ref().filter(|_| step.note.is_some() && step.body() != step.body_without_note())
    {
        return Some(kubectl::patch(context, live, &step.body()));
    }
    Some(match &step.intent {
        Intent::Create(object) => kubectl::create(context, &shown(object, None)),
        Intent::Apply { file } if step.note.is_none() && !diff::is_secret(file) => {
            kubectl::apply(context, file)
        }
        Intent::Apply { file } => kubectl::apply(context, &shown(&step.with_note(file.clone()), None)),
        Intent::Edit { opened, .. } => {
            let live = step.live.as_ref().unwrap_or(opened);
            kubectl::patch(context, &shown(live, None), &shown(&step.body(), Some(live)))
        }
        Intent::Delete(propagation) => kubectl::delete(context, &step.id, *propagation),
        Intent::Relabel(edits) => {
            Vec::from_iter(edits.iter().map(|edit| kubectl::relabel(context, &step.id, edit))).join("\n")
        }
        Intent::Taint(edit) => kubectl::taint(context, step.live.as_ref()?, edit),
        Intent::Cordon(true) => kubectl::cordon(context, &step.id),
        Intent::Cordon(false) => kubectl::uncordon(context, &step.id),
        Intent::Helm(_) | Intent::Debug(..) | Intent::Refused(_) => return None,
    })
}
