//! The cached records of one cluster: a table for each kind, indexes over them, and what each user may see.
//! Everything above this layer reads the cluster through a [`Snapshot`].
//!
//! It may not know scheduling rules, controllers or views.

mod access;
mod connection;
mod daemon_pods;
mod drains;
mod fingerprint;
mod hash_key;
mod index;
mod label_keys;
mod node_indexes;
mod node_pods;
mod node_summary;
mod owned_snapshot;
mod pod_incidents;
mod pod_indexes;
mod pod_name_matcher;
mod pod_texts;
mod pool_labels;
mod record;
mod recording;
mod snapshot;
mod table;
pub mod timeline;
mod unready_daemons;
mod visible_timeline;

pub use self::{
    access::{Access, Visibility},
    connection::{Connection, Outage, Watch, WatchState},
    fingerprint::{Fingerprint, Fingerprinted},
    index::Index,
    label_keys::LabelKeys,
    node_indexes::NodeIndexes,
    node_pods::{DaemonSetKey, NodePods},
    owned_snapshot::OwnedSnapshot,
    pod_indexes::PodIndexes,
    record::Record,
    recording::Observation,
    snapshot::Snapshot,
    table::{SecondaryIndex, Table},
};
pub(crate) use self::{
    daemon_pods::{DaemonPods, best_pod},
    hash_key::HashKey,
    node_summary::{NodeMemo, NodeSummary},
    pod_incidents::{Incident, PodHistory},
    pod_indexes::Templates,
    pod_name_matcher::PodNameMatcher,
    pool_labels::PoolLabels,
};
