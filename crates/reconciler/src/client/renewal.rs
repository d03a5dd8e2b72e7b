//! Renews a client certificate that comes from a credential plugin. kube renews a plugin's tokens, but builds a
//! certificate into the client for good.

use std::sync::Arc;

use http::{Request, Response, StatusCode};
use jiff::Timestamp;
use kube::{Client, Config, client::Body};
use tokio::{sync::Mutex, task::spawn_blocking, time::Instant};

use crate::util::Delay;

/// A plugin that fails, or whose certificate is refused, is run this often at most.
const RETRY_DELAY: Delay = Delay::seconds("credential-retry", 10);

struct Credentials {
    config: Config,
    client: Client,
    renew_at: Option<Timestamp>,
    /// The API server has answered 401. A plugin need not say when its certificate expires.
    were_refused: bool,
    not_before: Instant,
}

/// `client` was made from `config`, which names a plugin.
pub fn renewing(config: Config, client: Client) -> Client {
    let namespace = client.default_namespace().to_owned();
    let renew_at = renewal_time(&client);
    let credentials =
        Credentials { config, client, renew_at, were_refused: false, not_before: Instant::now() };
    let credentials = Arc::new(Mutex::new(credentials));
    Client::new(tower::service_fn(move |request| send(Arc::clone(&credentials), request)), namespace)
}

async fn send(credentials: Arc<Mutex<Credentials>>, request: Request<Body>) -> kube::Result<Response<Body>> {
    let mut locked = Arc::clone(&credentials).lock_owned().await;
    let mut client = locked.client.clone();
    if locked.is_renewal_due() {
        // The lock goes with the task, so a plugin that waits for a person is not run twice if this request gives up.
        client = spawn_blocking(move || locked.renew()).await.unwrap_or(client);
    } else {
        drop(locked);
    }
    let response = client.send(request).await?;
    if response.status() == StatusCode::UNAUTHORIZED {
        credentials.lock().await.were_refused = true;
    }
    Ok(response)
}

impl Credentials {
    fn is_renewal_due(&self) -> bool {
        let is_expiring = self.renew_at.is_some_and(|time| time <= Timestamp::now());
        (is_expiring || self.were_refused) && self.not_before <= Instant::now()
    }

    /// Returns the client to use, which is the old one if the plugin fails.
    fn renew(&mut self) -> Client {
        match Client::try_from(self.config.clone()) {
            Ok(client) => {
                self.renew_at = renewal_time(&client);
                self.client = client;
                self.were_refused = false;
            }
            Err(error) => tracing::warn!(%error, "cannot renew the credentials"),
        }
        self.not_before = Instant::now() + RETRY_DELAY.get();
        self.client.clone()
    }
}

/// A certificate is renewed when a fifth of its time is left.
fn renewal_time(client: &Client) -> Option<Timestamp> {
    let expires = (*client.valid_until())?;
    expires.checked_sub(expires.duration_since(Timestamp::now()) / 5).ok()
}
