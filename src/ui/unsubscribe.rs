//! Prevents a leak in rows that are redrawn from a signal that lives as long as the page.

use leptos::{
    prelude::on_cleanup,
    reactive::graph::{Observer, Source, ToAnySource},
};

/// Leptos never removes a dropped reader from a signal's subscribers, so an open page would grow. Call this directly
/// from the closure or memo that reads `signal`, and that reader is unsubscribed when it is dropped.
pub fn unsubscribe_on_cleanup(signal: impl ToAnySource) {
    if let Some(reader) = Observer::get() {
        let source = signal.to_any_source();
        on_cleanup(move || source.remove_subscriber(&reader));
    }
}
