//! Ages and pauses.

use std::time::Duration;

use leptos::prelude::*;
use web_sys::js_sys::Date;

use super::unsubscribe::release_later;
use crate::i18n::t;

/// The server's clock: the browser's may be wrong.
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

/// In Unix seconds.
pub fn now() -> Signal<i64> {
    use_context().map_or(0.into(), |Clock(now)| now.into())
}

/// For a closure in a view.
fn ticking() -> impl Fn() -> i64 {
    let clock = use_context();
    move || clock.map(|Clock(now)| now).inspect(|&now| release_later(now)).map_or(0, |now| now.get())
}

/// The time since `then`, kept current.
pub fn age(then: i64) -> impl IntoView {
    let now = ticking();
    move || span(now() - then)
}

pub fn time_left(then: i64) -> impl IntoView {
    let now = ticking();
    move || Some(then - now()).filter(|left| *left > 0).map(|left| t!("time-left", span = span(left)))
}

pub fn span(seconds: i64) -> String {
    match seconds.max(0) {
        seconds @ ..120 => t!("age-seconds", count = seconds),
        seconds @ 120..7200 => t!("age-minutes", count = seconds / 60),
        seconds @ 7200..172_800 => t!("age-hours", count = seconds / 3600),
        seconds => t!("age-days", count = seconds / 86_400),
    }
}
