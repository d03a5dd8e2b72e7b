//! The page's clock, and the ages and countdowns that follow it.

use std::time::Duration;

use leptos::prelude::*;
use web_sys::js_sys::Date;

use super::unsubscribe::unsubscribe_on_cleanup;
use crate::i18n::t;

/// The time on the server, which is used because the browser's clock may be wrong.
#[derive(Clone, Copy)]
struct Clock(RwSignal<i64>);

pub fn provide_clock(server_now: i64) {
    let now = RwSignal::new(server_now);
    provide_context(Clock(now));
    Effect::new(move || {
        let loaded = Date::now();
        set_interval(
            move || now.set(server_now + ((Date::now() - loaded) / 1000.0) as i64),
            Duration::from_secs(1),
        );
    });
}

/// The server's time, in Unix seconds.
pub fn now() -> Signal<i64> {
    use_context().map_or(0.into(), |Clock(now)| now.into())
}

/// Reads the clock from a closure in a view, and unsubscribes that closure when its row is dropped.
fn clock_reader() -> impl Fn() -> i64 {
    let clock = use_context();
    move || {
        let Some(Clock(now)) = clock else { return 0 };
        unsubscribe_on_cleanup(now);
        now.get()
    }
}

/// The time since `then`, kept current.
pub fn age(then: i64) -> impl IntoView {
    let now = clock_reader();
    move || format_duration(now() - then)
}

pub fn time_left(then: i64) -> impl IntoView {
    countdown(then, |span| t!("time-left", span = span))
}

/// The same, where `words` makes the text from the duration.
pub fn countdown(then: i64, words: fn(String) -> String) -> impl IntoView {
    let now = clock_reader();
    move || Some(then - now()).filter(|left| *left > 0).map(|left| words(format_duration(left)))
}

pub fn format_duration(seconds: i64) -> String {
    match seconds.max(0) {
        seconds @ ..120 => t!("age-seconds", count = seconds),
        seconds @ 120..7200 => t!("age-minutes", count = seconds / 60),
        seconds @ 7200..172_800 => t!("age-hours", count = seconds / 3600),
        seconds => t!("age-days", count = seconds / 86_400),
    }
}
