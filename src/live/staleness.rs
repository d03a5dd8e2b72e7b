//! Which of a page's views draw on a kind whose watch is stale.

use leptos::prelude::*;
use rollcall_model::{
    api::Kind,
    cache::Outage,
    view::{Topic, cluster::Status},
};

use super::Live;

#[derive(Clone, Copy)]
pub(super) struct Staleness {
    status: Live<Status>,
    topics: RwSignal<Vec<Memo<Option<Topic>>>>,
}

impl Staleness {
    pub(super) fn provide(status: Live<Status>) {
        provide_context(Self { status, topics: RwSignal::default() });
    }

    /// Counts `topic` among the page's views for as long as the caller lives, and tells whether it is stale.
    pub(super) fn follow(self, topic: Memo<Option<Topic>>) -> Signal<bool> {
        Effect::new(move || {
            self.topics.write().push(topic);
            on_cleanup(move || _ = self.topics.try_update(|topics| topics.retain(|other| *other != topic)));
        });
        Signal::derive(move || !self.stale_kinds(topic).is_empty())
    }

    fn stale_kinds(self, topic: Memo<Option<Topic>>) -> Vec<(Kind, Outage)> {
        let Some(Some(topic)) = topic.try_get() else { return Vec::new() };
        let kinds = topic.kinds();
        let stale = self.status.read(|Status { connection, .. }| {
            connection.stale(&kinds, topic.namespace()).map(|(kind, outage)| (kind, outage.clone())).collect()
        });
        stale.unwrap_or_default()
    }
}

/// The stale kinds that the open page draws on, each with its cause.
pub fn stale_kinds_of_page() -> Vec<(Kind, Outage)> {
    let Some(staleness) = use_context::<Staleness>() else { return Vec::new() };
    let mut kinds = Vec::new();
    for (kind, outage) in staleness.topics.get().into_iter().flat_map(|topic| staleness.stale_kinds(topic)) {
        if kinds.iter().all(|(known, _)| *known != kind) {
            kinds.push((kind, outage));
        }
    }
    kinds
}

pub fn is_kind_stale(kind: Kind) -> bool {
    let Some(Staleness { status, .. }) = use_context() else { return false };
    status.read(|status| status.connection.stale(&[kind], None).next().is_some()) == Some(true)
}
