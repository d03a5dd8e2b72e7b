//! What a cluster's watches and controllers report as metrics. Nothing in it names an object or a namespace.

use std::{collections::BTreeMap, time::Duration};

use rollcall_model::{api::Kind, cache::WatchState};

#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Statistics {
    pub watches: Vec<WatchStatistics>,
    pub counters: BTreeMap<Counter, u64>,
    /// The number of namespaces with work, by the controller's name and its standing with their Lease.
    pub leases: BTreeMap<(&'static str, LeaseRole), i64>,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct WatchStatistics {
    pub kind: Kind,
    pub state: WatchState,
    /// The time since the API server last gave this watch a page, an event or a new response.
    pub age: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counter {
    /// A list of a whole kind that was completed, or a page of one that failed.
    List {
        kind: Kind,
        outcome: &'static str,
    },
    Action {
        controller: &'static str,
        action: &'static str,
        outcome: &'static str,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeaseRole {
    Leader,
    /// Another console holds the Lease.
    Standby,
    /// This console cannot read or write the Lease, or has let go of it because it cannot work.
    Unable,
}
