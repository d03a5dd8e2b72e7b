//! What all requests share.

use std::sync::Arc;

use rollcall_reconciler::Clusters;
use tokio::sync::watch;

use super::{auth::Authenticator, metrics::Metrics, socket_limit::SocketLimit};

pub struct ServerState {
    pub clusters: Clusters,
    pub auth: Authenticator,
    pub sockets: SocketLimit,
    pub(super) debug_image: String,
    pub(super) metrics: Arc<Metrics>,
    is_stopping: watch::Sender<bool>,
}

impl ServerState {
    pub fn new(clusters: Clusters, auth: Authenticator, debug_image: String) -> Arc<Self> {
        Arc::new(Self {
            clusters,
            auth,
            debug_image,
            sockets: SocketLimit::default(),
            metrics: Arc::new(Metrics::new()),
            is_stopping: watch::Sender::new(false),
        })
    }

    /// Tells the sockets to close, so that their tabs move to another replica.
    pub fn begin_shutdown(&self) {
        self.is_stopping.send_replace(true);
    }

    pub async fn until_shutdown_begins(&self) {
        // Waiting fails only if the sender is dropped, and `self` holds it.
        _ = self.is_stopping.subscribe().wait_for(|is_stopping| *is_stopping).await;
    }
}
