//! Work that waits for a pause in typing.

use std::time::Duration;

use leptos::prelude::*;

/// Runs `action` each time that what `track` reads has been still for `pause`.
pub fn after_pause(pause: Duration, track: impl Fn() + 'static, action: impl Fn() + Copy + 'static) {
    Effect::new(move || {
        track();
        if let Ok(timer) = set_timeout_with_handle(action, pause) {
            on_cleanup(move || timer.clear());
        }
    });
}

/// A memo of `compute` that waits for what `track` reads to be still. What `compute` reads itself counts at once.
pub fn paused_memo<T: PartialEq + Send + Sync + 'static>(
    pause: Duration,
    track: impl Fn() + 'static,
    compute: impl Fn() -> T + Send + Sync + 'static,
) -> Memo<T> {
    let paused = Trigger::new();
    after_pause(pause, track, move || paused.notify());
    Memo::new(move |_| {
        paused.track();
        compute()
    })
}
