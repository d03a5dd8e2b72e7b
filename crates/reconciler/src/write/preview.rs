//! From steps to a plan, by dry run.

use http::Method;
use rollcall_model::{
    change::{Action, Change, Impact, ObjectPlan, Plan, Propagation},
    diff,
    document::{ObjectId, set_metadata},
    kubectl,
    problem::{Finding, Refusal, Warning},
};
use serde_json::Value;

use super::{
    resolve::{Resolved, ends_planning, resolve},
    step::{Intent, Mode, Step, pin},
};
use crate::api::{Api, Failure};

pub async fn plan(api: &mut Api, context: &str, change: &Change) -> Result<Plan, Refusal> {
    let Resolved { mut steps, warnings } = resolve(api, change).await?;
    let mut plan = Plan { objects: Vec::new(), warnings, commands: Vec::new(), pin: pin(&steps) };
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
                None => {
                    refusal.extend(findings);
                    continue;
                }
            },
        };
        let action = step.action(Some(&stored));
        let (diff, impact) = match (&step.intent, &step.live) {
            (Intent::Delete(propagation), Some(live)) => {
                (Vec::new(), deletion_impact(api, live, *propagation).await)
            }
            (_, live) => (
                diff::between(live.as_ref(), &stored),
                live.as_ref().and_then(|live| Impact::of_update(live, &stored)),
            ),
        };
        plan.commands.extend((action != Action::Unchanged).then(|| command(context, step)));
        plan.objects.push(ObjectPlan { id: step.id.clone(), action, diff, impact, stored });
    }
    if refusal.is_empty() { Ok(plan) } else { Err(refusal) }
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
    let answer = step.send(api, Mode::DryRun).await.map_err(|failure| step.blame(failure))?;
    warnings.extend(answer.warnings.into_iter().map(|detail| server_warning(step, detail)));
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
            warnings.extend(answer.warnings.into_iter().map(|detail| server_warning(step, detail)));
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

fn server_warning(step: &Step, detail: String) -> Finding<Warning> {
    let field = detail.split_once(": ").map_or("", |(field, _)| field).to_owned();
    step.finding(&field, Warning::Server { detail })
}

async fn deletion_impact(api: &Api, live: &Value, propagation: Propagation) -> Option<Impact> {
    if !ObjectId::of(live).is("apps", "DaemonSet") {
        return None;
    }
    // For a caller who cannot list pods, the controller's count of nodes that have one is the next best thing.
    let pods = owned_pods(api, live).await.unwrap_or_else(|_| Impact::nodes_with_pod(live));
    Some(if propagation == Propagation::Orphan {
        Impact::OrphansPods { pods }
    } else {
        Impact::DeletesPods { pods }
    })
}

async fn owned_pods(api: &Api, daemon_set: &Value) -> Result<u64, Failure> {
    use k8s_openapi::api::core::v1::Pod;
    let metadata = &daemon_set["metadata"];
    let pods = kube::Api::<Pod>::namespaced(
        api.client().clone(),
        metadata["namespace"].as_str().unwrap_or_default(),
    );
    let selector = serde_json::from_value(daemon_set["spec"]["selector"].clone()).unwrap_or_default();
    let matching = kube::api::ListParams::default().labels(&crate::cache::requirements(selector).join(","));
    let listed = crate::api::within(crate::api::DEADLINE, pods.list_metadata(&matching)).await?;
    let owners = listed.iter().filter_map(|pod| pod.metadata.owner_references.as_ref()).flatten();
    Ok(owners.filter(|owner| metadata["uid"] == owner.uid).count() as u64)
}

fn command(context: &str, step: &Step) -> String {
    match &step.intent {
        Intent::Apply { file } => kubectl::apply(context, file),
        Intent::Edit { opened, .. } => {
            kubectl::patch(context, step.live.as_ref().unwrap_or(opened), &step.body())
        }
        Intent::Delete(propagation) => kubectl::delete(context, &step.id, *propagation),
    }
}
