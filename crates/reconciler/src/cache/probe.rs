//! Notices that the API server is lost, which a watch on a dead connection does not.

use std::time::Duration;

use kube::Client;
use tokio::time::sleep;

use super::store::{Cache, OutageSource};
use crate::{client::await_response_within, util::Delay};

const PROBE_INTERVAL: Duration = Duration::from_secs(2);
const PROBE_DEADLINE: Delay = Delay::seconds("probe", 8);

pub async fn run(cache: &Cache, client: &Client) {
    loop {
        let response =
            await_response_within(PROBE_DEADLINE.get(), "get /version", client.apiserver_version()).await;
        if response.is_err() {
            cache.probe_failed.send_replace(());
        }
        cache.update_if(|state| {
            let before = state.connection.clone();
            match response {
                Ok(version) => {
                    state.connection.version = Some(version.git_version);
                    state.set_failure(OutageSource::Probe, None);
                }
                Err(failure) => state.set_failure(OutageSource::Probe, Some(failure.into())),
            }
            state.connection != before
        });
        sleep(PROBE_INTERVAL).await;
    }
}
