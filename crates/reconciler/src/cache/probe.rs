//! Notices that the connection to the API server is lost, which an open watch does not until its deadline.

use std::time::Duration;

use kube::Client;
use tokio::time::sleep;

use super::store::{Cache, Interruption};
use crate::{
    client::{Failure, await_response_within},
    util::Delay,
};

const INTERVAL: Duration = Duration::from_secs(2);
const DEADLINE: Delay = Delay::seconds("probe", 5);
/// One unanswered request can be bad luck, and is no reason to give up every watch.
const FAILURES_UNTIL_LOST: u32 = 2;

pub async fn run(cache: &Cache, client: &Client) {
    let mut failures: u32 = 0;
    loop {
        match await_response_within(DEADLINE.get(), "get /version", client.apiserver_version()).await {
            Err(Failure::Other(cause)) => {
                failures = failures.saturating_add(1);
                if failures < FAILURES_UNTIL_LOST {
                    continue;
                }
                cache.interrupt_watches(Interruption::ConnectionLost(cause));
            }
            // Even a refusal shows that the connection works. Each watch finds out for itself whether it is refused.
            answered => {
                if std::mem::take(&mut failures) >= FAILURES_UNTIL_LOST {
                    cache.interrupt_watches(Interruption::ConnectionReturned);
                }
                if let Ok(version) = answered {
                    let version = Some(version.git_version);
                    cache.update_if(|state| {
                        std::mem::replace(&mut state.connection.version, version.clone()) != version
                    });
                }
            }
        }
        sleep(INTERVAL).await;
    }
}
