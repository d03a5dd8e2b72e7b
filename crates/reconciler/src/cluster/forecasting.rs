//! The forecast of a plan. It takes the nodes and pods from the cache, and asks the cluster about each new pod.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use k8s_openapi::api::{
    apps::v1::{DaemonSet, Deployment, StatefulSet},
    core::v1::Pod,
};
use rollcall_model::{
    api::{Finding, Kind, ObjectId, Problem, RefusalCause, UncheckedRule, Warning, WorkloadKind},
    cache::{OwnedSnapshot, Snapshot},
    change::{
        Plan,
        forecast::{ChangedObjects, Forecast, PodEffect, forecast},
        new_pod::{AdmissionPreview, NewPod},
        pin::Harm,
        reload::{ReloadOutcome, add_reloads},
    },
    document::set_metadata,
};
use serde_json::Value;

use super::connected::Cluster;
use crate::{
    access::UserClient,
    client::{Api, Caller},
    read::{
        drain::list_budgets,
        new_pod::{Objects, missing_configs, new_pod},
    },
};

/// One plan asks the cluster about the pods of this many workloads.
const MAX_WORKLOADS: usize = 100;
const PARALLEL_WORKLOADS: usize = 8;

impl Cluster {
    /// A plan without a forecast can still be applied, so a failure here becomes a warning.
    pub(super) async fn add_forecast(
        &self,
        user: &UserClient,
        plan: &mut Plan,
        changed: &mut ChangedObjects,
    ) {
        match self.try_add_forecast(user, plan, changed).await {
            Ok(()) => {}
            Err(Problem::CannotList { kind } | Problem::NotWatched { kind }) => {
                plan.warnings.push(Warning::NoForecast { kind }.into())
            }
            Err(_) => plan.warnings.push(Warning::StaleCache.into()),
        }
        if let Some(harm) = Harm::of_plan(plan) {
            harm.add_to(&mut plan.pin);
        } else {
            // A user who cannot see nodes still hears what the cluster says of the pod.
            for (id, pod) in &changed.new_pods {
                plan.warnings.extend(pod.warnings().map(|warning| about(id, warning)));
            }
        }
        drop_repeats(&mut plan.warnings);
        plan.warnings.sort_by_key(|warning| !warning.what.is_severe());
    }

    async fn try_add_forecast(
        &self,
        user: &UserClient,
        plan: &mut Plan,
        changed: &mut ChangedObjects,
    ) -> Result<(), Problem> {
        let api = user.api.for_operation();
        let mut asked = BTreeSet::new();
        let workloads = [changed.pod_sources(), plan.workloads_beside_deletes()].concat();
        self.ask_about(&api, plan, workloads, &mut asked, changed).await;

        if let Some((forecast, warnings)) = self.forecast_from_own_pods(user, changed).await? {
            plan.add_forecast(forecast, warnings);
            return Ok(());
        }
        let (kinds, namespaces) = (changed.kinds(), Vec::from_iter(changed.namespaces()));
        let snapshot =
            self.with_current_snapshot(user, &kinds, &namespaces, |now| Ok(OwnedSnapshot::of(now))).await?;
        add_reloads(&snapshot.get(), changed, plan)?;
        if changed.removes_keys() {
            let warnings = removed_key_warnings(&api, plan).await;
            plan.warnings.extend(warnings);
        }
        if !changed.affects_pods() {
            return Ok(());
        }
        // Which DaemonSets create pods, and whether budgets matter, shows only in a forecast.
        let mut has_budgets = false;
        loop {
            let (forecast, warnings) = forecast(&snapshot.get(), changed)?;
            let mut has_news = self.ask_about(&api, plan, forecast.creators(), &mut asked, changed).await;
            if !has_budgets && preempts(&forecast) {
                (has_budgets, has_news) = (true, true);
                match list_budgets(&api).await {
                    Ok(budgets) => changed.budgets = budgets,
                    Err(_) => plan.warnings.push(Warning::Unsure { doubt: UncheckedRule::Budgets }.into()),
                }
            }
            if !has_news {
                plan.add_forecast(forecast, warnings);
                return Ok(());
            }
        }
    }

    /// Adds the new pod of each workload that is not in `asked` yet. Returns whether there was any.
    async fn ask_about(
        &self,
        api: &Api,
        plan: &mut Plan,
        mut workloads: Vec<ObjectId>,
        asked: &mut BTreeSet<String>,
        changed: &mut ChangedObjects,
    ) -> bool {
        let allowed = MAX_WORKLOADS.saturating_sub(asked.len());
        workloads.retain(|id| asked.insert(id.to_string()));
        let objects = &Objects::after(api, plan);
        let ask = |(position, id): (usize, ObjectId)| async move {
            let pod = if position < allowed { self.next_pod_of(objects, &id).await } else { None };
            (id, pod)
        };
        let asking = Vec::from_iter(workloads.into_iter().enumerate().map(ask));
        let answers: Vec<_> = stream::iter(asking).buffered(PARALLEL_WORKLOADS).collect().await;
        let known = changed.new_pods.len();
        for (id, pod) in answers {
            match pod {
                Some(pod) => changed.new_pods.push((id, pod)),
                None => plan.warnings.push(about(&id, Warning::Unsure { doubt: UncheckedRule::Admission })),
            }
        }
        changed.new_pods.len() > known
    }

    pub(super) async fn next_pod_of(&self, objects: &Objects<'_>, id: &ObjectId) -> Option<NewPod> {
        let (kind, workload) = read_workload(objects, id).await?;
        Some(new_pod(objects, &self.registries, kind, &workload).await)
    }

    /// Says what the cluster would make of the pods of a workload that is still being written.
    pub async fn preview_admission(
        &self,
        caller: &Caller,
        namespace: &str,
        mut workload: Value,
    ) -> Result<AdmissionPreview, Problem> {
        let user = self.user_client(caller)?;
        let id = ObjectId::of(&workload);
        let kind = WorkloadKind::of(&id).ok_or_else(|| Problem::wrong_kind(&id))?;
        set_metadata(&mut workload, "namespace", Some(namespace.into()));
        // The registries are asked with the console's credentials, so only for somebody who works in the namespace.
        user.until_reviewed(&[namespace]).await?;
        user.with_snapshot(|snapshot| snapshot.access.check(kind.cached(), Some(namespace)))?;
        let objects = Objects::in_cluster(&user.api);
        let pod = new_pod(&objects, &self.registries, kind, &workload).await;
        let preview = |snapshot: &Snapshot<'_>| AdmissionPreview::of(snapshot, kind, &workload, &pod);
        self.with_current_snapshot(&user, &[Kind::Nodes, Kind::Pods], &[namespace], preview).await
    }
}

/// The API server's warning about a template says the same as Pod Security's refusal of its pod.
fn drop_repeats(warnings: &mut Vec<Finding<Warning>>) {
    let mut kept: Vec<Finding<Warning>> = Vec::new();
    for warning in warnings.iter().rev() {
        let is_repeat = |later: &Finding<Warning>| match (&warning.what, &later.what) {
            (Warning::Server { detail }, Warning::PodsRefused(refusal)) => {
                warning.object == later.object
                    && refusal.cause == RefusalCause::PodSecurity
                    && detail.contains("PodSecurity")
            }
            _ => warning == later,
        };
        if !kept.iter().any(is_repeat) {
            kept.push(warning.clone());
        }
    }
    kept.reverse();
    *warnings = kept;
}

fn preempts(forecast: &Forecast) -> bool {
    forecast.pods.iter().any(PodEffect::is_preempted)
}

pub(super) fn about(id: &ObjectId, warning: Warning) -> Finding<Warning> {
    Finding { object: Some(id.to_string()), ..warning.into() }
}

/// The workloads that restart are in the forecast. The others keep running, and their next pods would not start.
async fn removed_key_warnings(api: &Api, plan: &Plan) -> Vec<Finding<Warning>> {
    let objects = Objects::after(api, plan);
    let staying = plan.reloads.iter().filter(|reload| reload.fate != ReloadOutcome::Restarts);
    let mut warnings = Vec::new();
    for id in Vec::from_iter(staying.map(|reload| &reload.workload.id).take(MAX_WORKLOADS)) {
        let Some((_, workload)) = read_workload(&objects, id).await else { continue };
        let namespace = id.namespace.as_deref().unwrap_or_default();
        let (failures, _) = missing_configs(&objects, namespace, &workload["spec"]["template"]["spec"]).await;
        warnings.extend(failures.into_iter().map(|failure| about(id, Warning::CannotStart(failure))));
    }
    warnings
}

async fn read_workload(objects: &Objects<'_>, id: &ObjectId) -> Option<(WorkloadKind, Value)> {
    let (kind, namespace) = (WorkloadKind::of(id)?, id.namespace.as_deref());
    let found = match kind {
        WorkloadKind::DaemonSet => objects.get::<DaemonSet>(namespace, &id.name).await,
        WorkloadKind::Deployment => objects.get::<Deployment>(namespace, &id.name).await,
        WorkloadKind::StatefulSet => objects.get::<StatefulSet>(namespace, &id.name).await,
        WorkloadKind::Pod => objects.get::<Pod>(namespace, &id.name).await,
    };
    Some((kind, found.ok()??))
}
