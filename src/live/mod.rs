//! How pages get data. Views are rendered on the server and then kept current over the tab's one socket. Other data is
//! fetched through server functions. This folder knows no page and no particular server.

#[cfg(feature = "ssr")]
pub mod backend;
mod cluster_status;
mod initial_data;
pub mod request;
mod socket;
mod staleness;
mod view;

use leptos::prelude::*;

#[cfg(feature = "ssr")]
pub use self::initial_data::INITIAL_DATA_ELEMENT;
pub use self::{
    cluster_status::{
        is_any_stale, provide_cluster_status, use_connection, use_default_namespace, use_is_stale,
    },
    initial_data::InitialData,
    socket::{SocketState, subscribe, use_socket_state},
    staleness::{is_kind_stale, stale_kinds_of_page},
    view::{Live, watch, watch_in},
};

/// Opens the socket, and makes `initial_data` available to views. Call this once, above the routes.
pub fn start(initial_data: InitialData) {
    provide_context(initial_data.clone());
    socket::connect();
    // Effects run after hydration. A view that is opened from then on must not start from the page's old data.
    Effect::new(move || {
        initial_data.clear();
        crate::browser::mark_interactive();
    });
}
