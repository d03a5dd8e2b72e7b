//! The metrics of the clusters' watches and controllers. Each is the sum over all connected clusters.

use std::sync::atomic::AtomicU64;

use prometheus_client::{
    metrics::{counter, family::Family, gauge::Gauge},
    registry::Registry,
};
use rollcall_model::{cache::WatchState, view::cluster::Reachability};
use rollcall_reconciler::{Clusters, Counter, LeaseRole, Statistics, WatchStatistics};

use crate::i18n::code;

type Labels = Vec<(&'static str, String)>;

const WATCH_STATES: [&str; 4] = ["listing", "current", "stale", "forbidden"];

/// Registers the metrics with their present values.
pub fn register(registry: &mut Registry, clusters: &Clusters) {
    let by_state = Family::<Labels, Gauge>::default();
    let (down, up): (Vec<_>, Vec<_>) =
        clusters.connected().partition(|cluster| matches!(cluster.reachability(), Reachability::Down(_)));
    by_state.get_or_create(&labels([("state", "up")])).set(up.len() as i64);
    by_state.get_or_create(&labels([("state", "down")])).set(down.len() as i64);
    registry.register("clusters", "Clusters in use, by whether their API server answers", by_state);

    let statistics: Vec<_> = clusters.connected().map(|cluster| cluster.statistics()).collect();
    register_watches(registry, statistics.iter().flat_map(|cluster| &cluster.watches));
    register_leases(registry, &statistics);
    register_counters(registry, &statistics);
}

fn register_watches<'a>(registry: &mut Registry, watches: impl Iterator<Item = &'a WatchStatistics>) {
    let counts = Family::<Labels, Gauge>::default();
    let ages = Family::<Labels, Gauge<f64, AtomicU64>>::default();
    for WatchStatistics { kind, state, age, .. } in watches {
        let kind = code(kind);
        for name in WATCH_STATES {
            counts
                .get_or_create(&labels([("kind", &kind), ("state", name)]))
                .inc_by((name == state_name(state)).into());
        }
        if *state != WatchState::Forbidden {
            let oldest = ages.get_or_create(&labels([("kind", &kind)]));
            oldest.set(oldest.get().max(age.as_secs_f64()));
        }
    }
    registry.register("watches", "Watches, by kind and state", counts);
    registry.register(
        "watch_age_seconds",
        "The longest time since a watch of a kind heard from its API server",
        ages,
    );
}

fn state_name(state: &WatchState) -> &'static str {
    match state {
        WatchState::Listing => "listing",
        WatchState::Current => "current",
        WatchState::Stale(_) => "stale",
        WatchState::Forbidden => "forbidden",
    }
}

fn register_leases(registry: &mut Registry, statistics: &[Statistics]) {
    let leases = Family::<Labels, Gauge>::default();
    let roles =
        [(LeaseRole::Leader, "leader"), (LeaseRole::Standby, "standby"), (LeaseRole::Unable, "unable")];
    for controller in ["guard", "reload"] {
        for (role, name) in roles {
            let count = statistics.iter().filter_map(|cluster| cluster.leases.get(&(controller, role))).sum();
            leases.get_or_create(&labels([("controller", controller), ("role", name)])).set(count);
        }
    }
    registry.register("leases", "Namespaces with work, by this console's standing with their Lease", leases);
}

fn register_counters(registry: &mut Registry, statistics: &[Statistics]) {
    let lists = Family::<Labels, counter::Counter>::default();
    let actions = Family::<Labels, counter::Counter>::default();
    for (counter, count) in statistics.iter().flat_map(|cluster| &cluster.counters) {
        match *counter {
            Counter::List { kind, outcome } => {
                lists.get_or_create(&labels([("kind", &code(&kind)), ("outcome", outcome)])).inc_by(*count)
            }
            Counter::Action { controller, action, outcome } => {
                let labels = labels([("controller", controller), ("action", action), ("outcome", outcome)]);
                actions.get_or_create(&labels).inc_by(*count)
            }
        };
    }
    registry.register("lists", "Lists of a whole kind, by outcome", lists);
    registry.register("controller_actions", "The controllers' attempts to act, by outcome", actions);
}

fn labels<const N: usize>(pairs: [(&'static str, &str); N]) -> Labels {
    pairs.into_iter().map(|(name, value)| (name, value.into())).collect()
}
