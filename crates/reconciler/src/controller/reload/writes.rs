//! The reload controller's writes. One that a silent watch could make wrong is confirmed with the API server first.

use http::Method;
use jiff::Timestamp;
use rollcall_model::{
    api::Problem,
    controller::reload::{BaselinesUpdate, DueReload, PausePeriod, resumed, should_resume},
    object::Workload,
};
use serde_json::Value;

use super::context::ReloadContext;
use crate::{
    cache::{live, parse},
    client::{Api, paths, read_change_write},
    controller::{
        events::{self, EventType},
        outcome::{Outcome, write_with_precondition},
    },
    util::{now, timestamp},
};

const MAX_ATTEMPTS: usize = 10;

/// Changes the workload's template, which restarts its pods.
pub async fn reload(
    ReloadContext { api, cache, options }: &ReloadContext,
    due: &DueReload,
) -> Result<Outcome, Problem> {
    // Another console may have reloaded for newer data than this cache has, which looks like a change from here.
    for cached in due.configs() {
        if live::config(api.client(), cached).await?.is_none_or(|live| live.hash != cached.hash) {
            cache.report_behind(&[cached.kind.cached()]);
            return Ok(Outcome::CacheBehind);
        }
    }
    let workload = &due.workload;
    let pause_period = PausePeriod::of(workload);
    let pauses = matches!(pause_period, PausePeriod::Valid(_));
    let now = now();
    let timestamp = Timestamp::from_second(now).unwrap_or_default().to_string();
    let change = |live: &Value| due.applied_to(live, options.strategy, (now, &timestamp), pauses);
    let Some(reloaded) = update_workload(api, workload, change).await? else {
        return Ok(Outcome::CacheBehind);
    };

    events::record(api, workload, EventType::Normal, "Reloaded", reloaded.cause()).await;
    if let PausePeriod::Invalid(text) = pause_period {
        let message = format!("The pause period {text:?} is not a duration, and is skipped");
        events::record(api, workload, EventType::Warning, "InvalidReload", message).await;
    }
    Ok(Outcome::Done)
}

/// Ends a reload's pause, if the live Deployment agrees that it is over.
pub async fn resume(api: &Api, deployment: &Workload) -> Result<Outcome, Problem> {
    let change = |live: &Value| {
        let is_over = should_resume(&parse::workload(live)?, timestamp());
        is_over.then(|| (resumed(live), ()))
    };
    let written = update_workload(api, deployment, change).await?;
    Ok(written.map_or(Outcome::CacheBehind, |()| Outcome::Done))
}

pub async fn store_baselines(
    ReloadContext { api, cache, .. }: &ReloadContext,
    namespace: &str,
    baselines: &BaselinesUpdate,
) -> Result<Outcome, Problem> {
    for kind in baselines.kinds_to_confirm() {
        let live = live::workloads(api.client(), kind, namespace).await?;
        if !cache.with_snapshot(|snapshot| baselines.is_confirmed_by(snapshot.index, &live)) {
            cache.report_behind(&[kind.cached()]);
            return Ok(Outcome::CacheBehind);
        }
    }
    let collection = paths::configs(baselines.kind, namespace);
    let (method, path) = match baselines.replaces {
        Some(_) => (Method::PUT, format!("{collection}/{}", baselines.name())),
        None => (Method::POST, collection),
    };
    let path = format!("{path}?fieldManager=rollcall");
    let outcome = write_with_precondition(api, method, &path, &baselines.object(namespace)).await?;
    if let (Outcome::Done, Some(damaged)) = (outcome, &baselines.damaged) {
        let message = "The baseline could not be read, and has been recorded anew. A config that changed while it \
                       was damaged has caused no reload: the workloads' pages name the pods that started before that";
        events::record_on(api, damaged, EventType::Warning, "BaselineReset", message.into()).await;
    }
    Ok(outcome)
}

/// Returns `None` if the workload has gone or been replaced, or if `change` finds nothing to do.
async fn update_workload<T>(
    api: &Api,
    Workload { kind, meta, .. }: &Workload,
    change: impl Fn(&Value) -> Option<(Value, T)>,
) -> Result<Option<T>, Problem> {
    let collection = paths::workloads(*kind, &meta.namespace);
    let outcome = read_change_write(api, &collection, &meta.name, MAX_ATTEMPTS, |live| match live {
        Some(live) if live["metadata"]["uid"] == meta.uid => Ok(change(live)),
        _ => Ok(None),
    });
    outcome.await?.stored()
}
