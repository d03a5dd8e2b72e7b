//! Honours Retry-After for the requests that the console repeats by itself.
//!
//! Until the time has passed, a repeat of a refused request gets the same refusal without being sent. So each caller
//! keeps its own retry loop and deadline, and none can ask the API server too early.

use std::{collections::HashMap, sync::Arc, time::Duration};

use http::{Method, Request, Response, StatusCode, header};
use kube::{Client, client::Body};
use parking_lot::Mutex;
use tokio::time::Instant;

/// A proxy's absurd header must not blind the console for good.
pub const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(300);

/// The key is a method and a path, so a list and a watch of one kind wait together, and other kinds go on.
type Refusals = Mutex<HashMap<(Method, String), Refusal>>;

#[derive(Clone)]
struct Refusal {
    status: StatusCode,
    body: Vec<u8>,
    until: Instant,
}

pub fn honouring_retry_after(client: &Client) -> Client {
    let (namespace, client) = (client.default_namespace().to_owned(), client.clone());
    let refusals = Arc::new(Refusals::default());
    let service = move |request| send(client.clone(), Arc::clone(&refusals), request);
    Client::new(tower::service_fn(service), namespace)
}

async fn send(
    client: Client,
    refusals: Arc<Refusals>,
    request: Request<Body>,
) -> kube::Result<Response<Body>> {
    let key = (request.method().clone(), request.uri().path().to_owned());
    if let Some(refusal) = refusals.lock().get(&key).filter(|refusal| Instant::now() < refusal.until) {
        return Ok(refusal.clone().into_response());
    }
    let response = client.send(request).await?;
    let Some(wait) = retry_after(&response) else { return Ok(response) };
    let status = response.status();
    let body = response.into_body().collect_bytes().await?.into();
    let refusal = Refusal { status, body, until: Instant::now() + wait };
    let mut refusals = refusals.lock();
    refusals.retain(|_, earlier| Instant::now() < earlier.until);
    refusals.insert(key, refusal.clone());
    Ok(refusal.into_response())
}

fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let seconds = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?.parse().ok()?;
    (!response.status().is_success()).then(|| Duration::from_secs(seconds).min(LONGEST_RETRY_AFTER))
}

impl Refusal {
    fn into_response(self) -> Response<Body> {
        let mut response = Response::new(self.body.into());
        *response.status_mut() = self.status;
        response
    }
}
