//! Limits the calls of server functions that are in flight, and runs each on a thread of its own. The runtime's
//! threads then stay free to answer probes and to renew Leases, however long a call computes.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::StatusCode,
    middleware::Next,
    response::{IntoResponse, Response},
};
use rollcall_model::api::Problem;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, oneshot},
    task::spawn_blocking,
};

use super::refusal::Refusal;

const MAX_PLANS: usize = 16;
const MAX_APPLIES: usize = 16;
const MAX_OTHER_CALLS: usize = 256;

/// Each kind of call has its own limit, so that slow plans keep nobody from applying one or from reading.
#[derive(Clone)]
pub struct CallLimit {
    plans: Arc<Semaphore>,
    applies: Arc<Semaphore>,
    others: Arc<Semaphore>,
}

impl Default for CallLimit {
    fn default() -> Self {
        let [plans, applies, others] =
            [MAX_PLANS, MAX_APPLIES, MAX_OTHER_CALLS].map(|limit| Semaphore::new(limit).into());
        Self { plans, applies, others }
    }
}

pub async fn run_call(
    State(limit): State<CallLimit>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    // Closing the tab must not stop an apply halfway.
    let (slots, ends_with_client) = match request.uri().path() {
        "/api/plan" => (limit.plans, true),
        "/api/apply" => (limit.applies, false),
        _ => (limit.others, true),
    };
    let slot = slots.try_acquire_owned().map_err(|_| Problem::Busy)?;
    let (mut sender, response) = oneshot::channel();
    let call = async move {
        tokio::select! {
            response = next.run(request) => {
                drop(slot);
                _ = sender.send(response);
            }
            () = sender.closed(), if ends_with_client => {}
        }
    };
    spawn_blocking(|| Handle::current().block_on(call));
    Ok(response.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response()))
}
