//! Which of a page's views draw on a kind whose watch is stale.

use leptos::prelude::*;
use rollcall_model::{
    api::Kind,
    cache::{Connection, Outage},
    view::Topic,
};

#[derive(Clone, Copy)]
pub(super) struct Staleness {
    connection: Memo<Option<Connection>>,
    topics: RwSignal<Vec<Memo<Option<Topic>>>>,
}

impl Staleness {
    pub(super) fn provide(connection: Memo<Option<Connection>>) {
        provide_context(Self { connection, topics: RwSignal::default() });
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
        let (Some(connection), Some(Some(topic))) = (self.connection.get(), topic.try_get()) else {
            return Vec::new();
        };
        let kinds = topic.kinds();
        connection.stale(&kinds, topic.namespace()).map(|(kind, outage)| (kind, outage.clone())).collect()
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
    let connection = use_context::<Staleness>().and_then(|staleness| staleness.connection.get());
    connection.is_some_and(|connection| connection.stale(&[kind], None).next().is_some())
}
