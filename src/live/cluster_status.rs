//! The state of the connection to the open cluster, for every page under its layout.

use leptos::prelude::*;
use rollcall_model::{
    api::Kind,
    cache::Connection,
    view::{cluster::Status, queries},
};

use super::{
    Live, SocketState,
    staleness::{Staleness, is_kind_stale},
    use_socket_state, watch,
};

#[derive(Clone, Copy)]
struct ClusterStatus {
    status: Live<Status>,
    is_stale: Memo<bool>,
}

/// Follows the cluster's status, and provides it to the functions below. Call this once, above a cluster's pages.
pub fn provide_cluster_status() -> Live<Status> {
    let status = watch(|| Some(queries::cluster_status()));
    let socket = use_socket_state();
    let is_stale = Memo::new(move |_| {
        socket.get() != SocketState::Open
            || status.read(|status| status.connection.outage.is_some()) == Some(true)
    });
    Staleness::provide(status);
    provide_context(ClusterStatus { status, is_stale });
    status
}

/// Whether the console or the cluster is out of reach.
pub fn use_is_stale() -> Signal<bool> {
    use_context().map_or(false.into(), |ClusterStatus { is_stale, .. }| is_stale.into())
}

/// Whether what the page knows of these kinds may be out of date.
pub fn is_any_stale(kinds: &[Kind]) -> bool {
    use_is_stale().get() || kinds.iter().any(|kind| is_kind_stale(*kind))
}

pub fn use_default_namespace() -> String {
    use_connection().default_namespace
}

pub fn use_connection() -> Connection {
    let status = use_context().map(|ClusterStatus { status, .. }| status);
    untrack(|| status?.read(|status| status.connection.clone())).unwrap_or_default()
}
