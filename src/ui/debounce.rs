//! Work that waits for a pause in typing.

use std::time::Duration;

use leptos::prelude::*;

/// Runs `action` whenever the signals that `track` reads have been unchanged for `delay`.
pub fn debounce(delay: Duration, track: impl Fn() + 'static, action: impl Fn() + Copy + 'static) {
    Effect::new(move || {
        track();
        if let Ok(timer) = set_timeout_with_handle(action, delay) {
            on_cleanup(move || timer.clear());
        }
    });
}

/// A memo that is computed again once the signals that `track` reads have been unchanged for `delay`. A signal that
/// `compute` reads itself updates the memo at once.
pub fn debounced_memo<T: PartialEq + Send + Sync + 'static>(
    delay: Duration,
    track: impl Fn() + 'static,
    compute: impl Fn() -> T + Send + Sync + 'static,
) -> Memo<T> {
    let settled = Trigger::new();
    debounce(delay, track, move || settled.notify());
    Memo::new(move |_| {
        settled.track();
        compute()
    })
}
