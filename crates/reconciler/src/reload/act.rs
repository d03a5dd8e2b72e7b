//! The controller's writes.

use http::Method;
use jiff::{SignedDuration, Timestamp};
use rollcall_model::{
    problem::Problem,
    record::{self, Workload},
    reload::{Book, Due, Ledger, Strategy, resumed},
};
use serde_json::Value;

use crate::{
    api::{Api, apps, segment},
    cache,
    events::{NORMAL, WARNING, record},
    now,
};

const ATTEMPTS: usize = 10;

pub async fn reload(api: &Api, due: &Due, strategy: Strategy) -> Result<(), Problem> {
    let (workload, now) = (&due.workload, now());
    let period = workload.reload.pause().1.filter(|period| !period.is_empty());
    let pauses = period.is_some_and(|period| duration(period).is_some());
    let time = Timestamp::from_second(now).unwrap_or_default().to_string();
    if let Some(done) =
        update(api, workload, |live| due.applied_to(live, strategy, (now, &time), pauses)).await?
    {
        record(api, workload, NORMAL, "Reloaded", done.cause()).await;
        if let Some(period) = period.filter(|_| !pauses) {
            record(
                api,
                workload,
                WARNING,
                "InvalidReload",
                format!("The pause period {period:?} is not a duration, and is skipped"),
            )
            .await;
        }
    }
    Ok(())
}

/// A pause whose times cannot be read ends at once. So does one that somebody has cut short, whose mark would
/// otherwise end their next.
pub fn should_resume(deployment: &Workload) -> bool {
    let (Some(since), period) = deployment.reload.pause() else { return false };
    let end = || since.parse::<Timestamp>().ok()?.checked_add(duration(period?)?).ok();
    deployment.strategy != record::Strategy::Paused || end().is_none_or(|end| end <= Timestamp::now())
}

pub async fn resume(api: &Api, deployment: &Workload) -> Result<(), Problem> {
    update(api, deployment, |live| cache::workload(live).filter(should_resume).map(|_| (resumed(live), ())))
        .await
        .map(drop)
}

fn duration(text: &str) -> Option<SignedDuration> {
    text.parse().ok().filter(SignedDuration::is_positive)
}

pub async fn store(api: &Api, namespace: &str, book: &Book) -> Result<(), Problem> {
    let all = format!("/api/v1/namespaces/{}/{}s", segment(namespace), book.kind.name().to_lowercase());
    let (method, path) = if book.replaces.is_some() {
        (Method::PUT, format!("{all}/{}", Ledger::NAME))
    } else {
        (Method::POST, all)
    };
    let object = book.ledger.object(book.kind, namespace, book.replaces.as_deref());
    api.send_unless_stale(method, &format!("{path}?fieldManager=rollcall"), &object).await
}

/// `None` if the workload is gone, or `change` finds nothing to do.
async fn update<T>(
    api: &Api,
    Workload { kind, meta, .. }: &Workload,
    change: impl Fn(&Value) -> Option<(Value, T)>,
) -> Result<Option<T>, Problem> {
    let path = format!("{}/{}", apps(kind.name(), &meta.namespace), segment(&meta.name));
    for _ in 0..ATTEMPTS {
        let live = api.fetch(&path).await?.filter(|live| live["metadata"]["uid"] == meta.uid);
        let Some((wanted, outcome)) = live.as_ref().and_then(&change) else { return Ok(None) };
        match api.write(Method::PUT, &format!("{path}?fieldManager=rollcall"), &wanted).await {
            Err(failure) if failure.code() == Some(409) => {}
            written => return written.map(|_| Some(outcome)).map_err(Into::into),
        }
    }
    Err(Problem::PlanOutdated)
}
