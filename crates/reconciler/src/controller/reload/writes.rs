//! The reload controller's writes.

use http::Method;
use jiff::Timestamp;
use rollcall_model::{
    api::Problem,
    controller::reload::{BaselinesUpdate, DueReload, PausePeriod, resumed, should_resume},
    object::{Workload, config::Baselines, reload::Strategy},
};
use serde_json::Value;

use crate::{
    cache::parse,
    client::{Api, UpdateOutcome, paths, read_change_write},
    controller::events::{self, EventType},
    util::now,
};

const MAX_ATTEMPTS: usize = 10;

/// Changes the workload's template, which restarts its pods.
pub async fn reload(api: &Api, due: &DueReload, strategy: Strategy) -> Result<(), Problem> {
    let workload = &due.workload;
    let pause_period = PausePeriod::of(workload);
    let pauses = matches!(pause_period, PausePeriod::Valid(_));
    let now = now();
    let timestamp = Timestamp::from_second(now).unwrap_or_default().to_string();
    let change = |live: &Value| due.applied_to(live, strategy, (now, &timestamp), pauses);
    let Some(reloaded) = update_workload(api, workload, change).await? else { return Ok(()) };

    events::record(api, workload, EventType::Normal, "Reloaded", reloaded.cause()).await;
    if let PausePeriod::Invalid(text) = pause_period {
        let message = format!("The pause period {text:?} is not a duration, and is skipped");
        events::record(api, workload, EventType::Warning, "InvalidReload", message).await;
    }
    Ok(())
}

/// Ends a reload's pause, if the live Deployment agrees that it is over.
pub async fn resume(api: &Api, deployment: &Workload) -> Result<(), Problem> {
    let change = |live: &Value| {
        let is_over = should_resume(&parse::workload(live)?, Timestamp::now());
        is_over.then(|| (resumed(live), ()))
    };
    update_workload(api, deployment, change).await?;
    Ok(())
}

pub async fn store_baselines(api: &Api, namespace: &str, baselines: &BaselinesUpdate) -> Result<(), Problem> {
    let collection = paths::configs(baselines.kind, namespace);
    let (method, path) = match baselines.replaces {
        Some(_) => (Method::PUT, format!("{collection}/{}", Baselines::NAME)),
        None => (Method::POST, collection),
    };
    let object = baselines.ledger.object(baselines.kind, namespace, baselines.replaces.as_deref());
    api.write_unless_stale(method, &format!("{path}?fieldManager=rollcall"), &object).await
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
    match outcome.await? {
        UpdateOutcome::Stored(output) => Ok(Some(output)),
        UpdateOutcome::Skipped => Ok(None),
        UpdateOutcome::Conflicted(problem) => Err(problem),
    }
}
