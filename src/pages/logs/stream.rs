//! The lines and the status that the server sends for one query.

use leptos::prelude::*;
use rollcall_model::{
    live::Source,
    logs::{Batch, Buffer, Query, Status},
    problem::Problem,
};

use crate::live;

#[derive(Clone, Copy)]
pub struct Log {
    pub buffer: RwSignal<Buffer>,
    pub status: RwSignal<Result<Status, Problem>>,
}

impl Log {
    /// It starts anew with each query, and goes on where it was after a lost socket.
    pub fn follow(query: Memo<Option<Query>>) -> Self {
        let this = Self { buffer: RwSignal::default(), status: RwSignal::new(Err(Problem::Loading)) };
        let last = StoredValue::new(None);
        let source = move || {
            let query = query.get()?;
            if last.write_value().replace(query.clone()).as_ref() != Some(&query) {
                this.buffer.set(Buffer::default());
                this.status.set(Err(Problem::Loading));
            }
            Some(Source::Logs(Box::new(query), this.buffer.read_untracked().resume()))
        };
        live::subscribe(source, move |mut batch: Batch| {
            batch.status.take().into_iter().for_each(|status| this.status.set(status));
            this.buffer.write().take(batch);
        });
        this
    }
}
