//! The controller of guarded rollouts. The model decides each move, and this carries it out.

mod act;
mod events;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use futures::{StreamExt, future::join_all, stream::FuturesUnordered};
use rollcall_model::{
    guard::{Turn, turn},
    problem::Problem,
    record::Workload,
    view::Scene,
};
use tokio::time::{sleep, timeout};

use crate::{api::Api, cache::Cache, lease::Lease};

const COALESCE: Duration = Duration::from_millis(50);
/// Soaks and deadlines end without any change to the cluster.
const TICK: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_secs(1);

/// Each namespace with something under way gets a keeper, so that none holds up another.
pub async fn run(cache: Arc<Cache>, api: Api, identity: String) {
    let (mut keepers, mut kept) = (FuturesUnordered::new(), BTreeSet::new());
    let mut reported = HashMap::new();
    loop {
        let turns = cache.look(|scene| turns(scene, |_| true));
        for (daemon_set, turn) in turns.into_iter().flatten() {
            let namespace = daemon_set.meta.namespace.clone();
            match turn {
                Err(flaw)
                    if reported.insert(daemon_set.meta.uid.clone(), flaw.clone()).as_ref() != Some(&flaw) =>
                {
                    tokio::spawn(events::flaw(api.clone(), daemon_set, flaw));
                }
                Ok(_) if kept.insert(namespace.clone()) => {
                    keepers.push(keep(&cache, &api, namespace, &identity))
                }
                _ => {}
            }
        }
        tokio::select! {
            Some(namespace) = keepers.next() => drop(kept.take(&namespace)),
            () = sleep(TICK) => {}
        }
    }
}

/// Holds the namespace's Lease until all there is at rest, and then returns the namespace.
async fn keep(cache: &Cache, api: &Api, namespace: String, identity: &str) -> String {
    let (mut changes, mut lease) = (cache.changes(), Lease::new(api, &namespace, "rollcall", identity));
    let mut seen = BTreeSet::new();
    loop {
        let holds = lease.hold().await;
        let turns = cache.look(|scene| turns(scene, |other| other == namespace));
        if turns.as_ref().is_some_and(|turns| turns.iter().all(|(_, turn)| turn.is_err())) {
            break;
        }
        seen.extend(turns.iter().flatten().map(|(daemon_set, _)| daemon_set.meta.uid.clone()));
        let play = async |(daemon_set, turn): (Workload, Result<Turn, Problem>)| {
            let outcome = match (&holds, turn) {
                (Ok(true), Ok(Turn::Act(next))) => act::carry_out(api, &daemon_set, &next).await,
                (holds, _) => holds.clone().map(drop),
            };
            if cache.set_hitch(&daemon_set.meta.uid, outcome.clone().err()) && outcome.is_err() {
                tracing::warn!(
                    namespace,
                    name = daemon_set.meta.name,
                    ?outcome,
                    "a guarded rollout cannot go on"
                );
            }
            outcome.is_ok()
        };
        if join_all(turns.into_iter().flatten().map(play)).await.contains(&false) {
            sleep(RETRY).await;
        }
        sleep(COALESCE).await;
        _ = timeout(TICK, changes.changed()).await;
    }
    seen.iter().for_each(|uid| _ = cache.set_hitch(uid, None));
    lease.release().await;
    namespace
}

/// Those that are not at rest. `None` while the cache is stale.
fn turns(
    scene: &Scene<'_>,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<Vec<(Workload, Result<Turn, Problem>)>> {
    let marked = scene
        .index
        .daemon_sets
        .iter()
        .filter(|found| !found.marks.is_empty() && is_wanted(&found.meta.namespace));
    let all = marked.map(|daemon_set| (daemon_set, turn(scene, daemon_set)));
    let busy = all.filter(|(_, turn)| !matches!(turn, Ok(Turn::Rest) | Err(Problem::Loading)));
    scene
        .connection
        .outage
        .is_none()
        .then(|| busy.map(|(daemon_set, turn)| (daemon_set.clone(), turn)).collect())
}
