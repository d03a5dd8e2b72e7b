//! Keeps the namespaces with guarded DaemonSets watched, where the console may not watch the whole cluster. Otherwise
//! a rollout would wait after a restart until somebody opened its page.
//!
//! A console that may list namespaces searches them. One that may not can only remember those that it has seen. It
//! does so in an annotation on the guard's Lease in the context's namespace, which needs no further rights.

use std::{collections::BTreeSet, time::Duration};

use k8s_openapi::api::coordination::v1::Lease;
use rollcall_model::{
    api::{Kind, Problem, WorkloadKind},
    controller::guard::GuardedNamespaces,
};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{LEASE_NAME, NAME};
use crate::{
    cache::live,
    client::{paths, read_change_write},
    controller::runner::Context,
    util::Backoff,
};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A search costs one request for each namespace. It finds the guards that were set up with other tools.
const SEARCH_INTERVAL: Duration = Duration::from_secs(300);
const MAX_ATTEMPTS: usize = 5;

pub async fn keep_watched(context: &Context) {
    let mut known = GuardedNamespaces::default();
    let mut shared = GuardedNamespaces::default();
    let (mut next_search, mut next_write) = (Instant::now(), Instant::now());
    let mut backoff = Backoff::up_to(SEARCH_INTERVAL / 10);
    loop {
        sleep(POLL_INTERVAL).await;
        if !context.cache.with_snapshot(GuardedNamespaces::are_needed) {
            continue;
        }
        context.cache.with_snapshot(|snapshot| known.update_from(snapshot));
        context.cache.keep_namespaces_watched(NAME, known.names().clone());
        let is_search_due = next_search <= Instant::now();
        if Instant::now() < next_write || known == shared && !is_search_due {
            continue;
        }
        let outcome =
            match context.cache.with_snapshot(|snapshot| snapshot.access.check(Kind::Namespaces, None)) {
                Ok(()) if is_search_due => search(context, &mut known).await,
                Ok(()) => Ok(()),
                Err(Problem::Loading) => continue,
                Err(_) => share(context, &mut known).await,
            };
        match outcome {
            Err(problem) if problem.is_transient() => {
                next_write = Instant::now() + backoff.next_wait();
                continue;
            }
            Err(problem) => {
                tracing::warn!(?problem, "cannot remember the namespaces with guarded DaemonSets")
            }
            Ok(()) => backoff.reset(),
        }
        shared = known.clone();
        if is_search_due {
            next_search = Instant::now() + SEARCH_INTERVAL;
        }
    }
}

/// Adds the namespaces that are not watched yet and have a guarded DaemonSet.
async fn search(Context { cache, api, .. }: &Context, known: &mut GuardedNamespaces) -> Result<(), Problem> {
    let unwatched: BTreeSet<_> = cache.with_snapshot(|snapshot| {
        let all = snapshot.index.namespaces.iter().map(|namespace| &namespace.meta.name);
        all.filter(|name| snapshot.access.check(Kind::DaemonSets, Some(name)).is_err()).cloned().collect()
    });
    for namespace in unwatched {
        match live::workloads(api.client(), WorkloadKind::DaemonSet, &namespace).await {
            Ok(daemon_sets) => known.add_guarded(&daemon_sets),
            Err(Problem::Forbidden { .. }) => {}
            Err(problem) => return Err(problem),
        }
    }
    Ok(())
}

/// Merges `known` with the namespaces that are stored, and stores the result.
async fn share(Context { cache, api, .. }: &Context, known: &mut GuardedNamespaces) -> Result<(), Problem> {
    let leases = paths::collection::<Lease>(api.client().default_namespace());
    let outcome = read_change_write(api, &leases, LEASE_NAME, MAX_ATTEMPTS, |live| {
        let mut lease = live.cloned().unwrap_or_else(|| json!({ "metadata": { "name": LEASE_NAME } }));
        let mut merged = GuardedNamespaces::of(&lease)?.union(known);
        cache.with_snapshot(|snapshot| merged.update_from(snapshot));
        merged.put_on(&mut lease);
        let is_worth_storing = live.is_some() || !merged.names().is_empty();
        Ok(is_worth_storing.then_some((lease, merged)))
    });
    if let Some(merged) = outcome.await?.stored()? {
        *known = merged;
    }
    Ok(())
}
