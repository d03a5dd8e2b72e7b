//! Bounds the number of open WebSockets, of pages and terminals together.

use std::sync::Arc;

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const MAX_SOCKETS: u32 = 1000;

pub struct SocketLimit(Arc<Semaphore>);

pub struct TooManySockets;

impl Default for SocketLimit {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MAX_SOCKETS as usize)))
    }
}

impl SocketLimit {
    /// A socket counts as open until its permit is dropped.
    pub(super) fn try_open(&self) -> Result<OwnedSemaphorePermit, TooManySockets> {
        Arc::clone(&self.0).try_acquire_owned().map_err(|_| TooManySockets)
    }

    pub(super) fn open_count(&self) -> usize {
        MAX_SOCKETS as usize - self.0.available_permits()
    }

    /// No socket can open while this waits, so it is only for a shutdown.
    pub async fn until_all_closed(&self) {
        _ = self.0.acquire_many(MAX_SOCKETS).await;
    }
}

impl IntoResponse for TooManySockets {
    fn into_response(self) -> Response {
        (StatusCode::SERVICE_UNAVAILABLE, format!("{MAX_SOCKETS} sockets are open already\n")).into_response()
    }
}
