//! One watch request, from which events are read until the API server ends it.

use std::time::Duration;

use futures::{StreamExt, stream::BoxStream};
use kube::{
    Api, Resource,
    api::{ListParams, WatchEvent, WatchParams},
};
use rollcall_model::api::Problem;
use tokio::{sync::mpsc, task::JoinSet, time::timeout};

use super::feed::{Feed, Watched};
use crate::{
    client::{Failure, await_response_within},
    util::Delay,
};

/// The API server ends each request after this time. That is the only sign of life that a quiet kind is sure to give.
const DURATION: Delay = Delay::seconds("watch", 30);
/// Events are handed from the parser to the index this many at a time.
const BATCH_SIZE: usize = 64;
const MAX_QUEUED_BATCHES: usize = 16;

pub type Batch<F> = Vec<kube::Result<WatchEvent<Watched<F>>>>;

pub struct EventStream<F: Feed> {
    batches: mpsc::Receiver<Batch<F>>,
    /// The parser is a task of its own, so that it goes on while a view holds the index's lock.
    _parser: JoinSet<()>,
}

impl<F: Feed> EventStream<F> {
    /// Asks for the changes since `resource_version`.
    pub async fn open(
        api: &Api<Watched<F>>,
        selectors: ListParams,
        resource_version: &str,
    ) -> Result<Self, Failure> {
        let ListParams { label_selector, field_selector, .. } = selectors;
        let parameters = WatchParams { label_selector, field_selector, ..WatchParams::default() }
            .timeout(DURATION.get().as_secs().try_into().unwrap_or(1));
        let opening = api.watch(&parameters, resource_version);
        let events = await_response_within(longest_silence(), &Self::request_name(), opening).await?;
        let (sender, batches) = mpsc::channel(MAX_QUEUED_BATCHES);
        let parser = JoinSet::from_iter([forward::<F>(events.ready_chunks(BATCH_SIZE).boxed(), sender)]);
        Ok(Self { batches, _parser: parser })
    }

    /// Returns `None` once the response has ended, and fails if it has gone silent.
    pub async fn next_batch(&mut self) -> Result<Option<Batch<F>>, Failure> {
        let silent = |_| Failure::Other(Problem::TimedOut { seconds: longest_silence().as_secs() });
        timeout(longest_silence(), self.batches.recv()).await.map_err(silent)
    }

    pub fn request_name() -> String {
        format!("watch {}", F::Object::plural(&()))
    }
}

fn longest_silence() -> Duration {
    DURATION.get() * 4 / 3
}

async fn forward<F: Feed>(mut batches: BoxStream<'static, Batch<F>>, sender: mpsc::Sender<Batch<F>>) {
    while let Some(batch) = batches.next().await
        && sender.send(batch).await.is_ok()
    {}
}
