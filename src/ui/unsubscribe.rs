//! For rows that are drawn again and again from a signal that lives as long as the page.

use leptos::{
    prelude::on_cleanup,
    reactive::graph::{Observer, ToAnySource},
};

/// Leptos keeps a dropped reader on a signal's list for good, so an open page would grow. Call this straight from the
/// closure or memo that reads `signal`: it takes that one off the list when it goes.
pub fn release_later(signal: impl ToAnySource) {
    if let Some(reader) = Observer::get() {
        let source = signal.to_any_source();
        on_cleanup(move || source.remove_subscriber(&reader));
    }
}
