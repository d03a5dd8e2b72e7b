//! The lines and the status that the server sends for one query.

use leptos::prelude::*;
use rollcall_model::{
    api::Problem,
    view::{
        logs::{Batch, Buffer, Query, Status},
        socket::Source,
    },
};

use crate::{address::use_cluster, live};

#[derive(Clone, Copy)]
pub struct LogStream {
    pub buffer: RwSignal<Buffer>,
    pub status: RwSignal<Result<Status, Problem>>,
}

impl LogStream {
    /// Follows `query`. The buffer is cleared for each new query, and after a lost socket the log resumes where it
    /// was.
    pub fn follow(query: Memo<Option<Query>>) -> Self {
        let stream = Self { buffer: RwSignal::default(), status: RwSignal::new(Err(Problem::Loading)) };
        let last_query = StoredValue::new(None);
        let source = move || {
            let query = query.get()?;
            let previous = last_query.write_value().replace(query.clone());
            if previous.as_ref() != Some(&query) {
                stream.buffer.set(Buffer::default());
                stream.status.set(Err(Problem::Loading));
            }
            Some(Source::Logs(Box::new(query), stream.buffer.read_untracked().resume()))
        };
        live::subscribe(use_cluster(), source, move |mut batch: Batch| {
            if let Some(status) = batch.status.take() {
                stream.status.set(status);
            }
            stream.buffer.write().add_batch(batch);
        });
        stream
    }
}
