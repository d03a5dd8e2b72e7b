//! Turns one subscribed view into a stream of deltas.

use std::time::Duration;

use futures::{Stream, stream};
use rollcall_model::view::{Topic, socket::Update};
use rollcall_reconciler::Frame;
use tokio::{
    sync::watch,
    time::{sleep, sleep_until, timeout},
};

use crate::server::session::Session;

/// A view is computed this often even if the cache does not change, which keeps its access reviews fresh.
const REFRESH_INTERVAL: Duration = Duration::from_secs(5);
const TIME_DEPENDENT_REFRESH_INTERVAL: Duration = Duration::from_secs(1);
const CONNECTING_POLL_INTERVAL: Duration = Duration::from_millis(300);

/// The first update holds the whole view, and each later one what has changed since.
pub fn view_updates(session: Session, cluster: String, topic: Topic) -> impl Stream<Item = Update> {
    let subscription = ViewSubscription { session, cluster, topic, cache_changes: None, last_sent: None };
    stream::unfold(subscription, async |mut subscription| {
        let update = subscription.next_update().await;
        Some((update, subscription))
    })
}

struct ViewSubscription {
    session: Session,
    cluster: String,
    topic: Topic,
    /// This is `None` until the cluster is connected.
    cache_changes: Option<watch::Receiver<()>>,
    last_sent: Option<Frame>,
}

impl ViewSubscription {
    async fn next_update(&mut self) -> Update {
        loop {
            self.until_stale().await;
            // Subscribing comes before computing, so that no change can fall between the two.
            self.cache_changes = self.session.changes(&self.cluster);
            let current = self.session.frame(&self.cluster, &self.topic);
            let delta = current.delta_from(self.last_sent.as_ref());
            self.last_sent = Some(current);
            if let Some(delta) = delta {
                return Update::View(delta);
            }
        }
    }

    async fn until_stale(&mut self) {
        let Some(last_sent) = &self.last_sent else { return };
        let refresh_interval =
            if self.topic.is_timed() { TIME_DEPENDENT_REFRESH_INTERVAL } else { REFRESH_INTERVAL };
        if !last_sent.is_behind {
            match &mut self.cache_changes {
                Some(changes) => _ = timeout(refresh_interval, changes.changed()).await,
                None => sleep(CONNECTING_POLL_INTERVAL).await,
            }
        }
        sleep_until(last_sent.rests_until).await;
    }
}
