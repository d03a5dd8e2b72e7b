//! Calling the server functions that only read.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use rollcall_model::api::Problem;

use super::use_is_stale;

/// What a server function returns. The outer error is a failed request, and the inner one is the cluster's or the
/// console's answer.
pub type ServerResult<T> = Result<Result<T, Problem>, ServerFnError>;

pub fn flatten_result<T>(answer: ServerResult<T>) -> Result<T, Problem> {
    answer.unwrap_or_else(|error| Err(refusal_in(&error).unwrap_or(Problem::ConsoleUnreachable)))
}

/// Why the console has refused a call without running it, if it has.
pub fn refusal_in(error: &ServerFnError) -> Option<Problem> {
    if let ServerFnError::MiddlewareError(json) = error { serde_json::from_str(json).ok() } else { None }
}

/// Sends `request` once the signals that it reads have been unchanged for `delay`, and again after an outage if it
/// had failed. The last answer stays until the next has come.
///
/// Only one request is in flight at a time, because a browser has few connections and slow answers must not use them
/// all.
pub fn fetch<T, F>(
    delay: Duration,
    request: impl Fn() -> Option<F> + 'static,
) -> ReadSignal<Result<T, Problem>>
where
    T: Send + Sync + 'static,
    F: Future<Output = ServerResult<T>> + 'static,
{
    let (answer, set_answer) = signal(Err(Problem::Loading));
    let latest_number = StoredValue::new(0_u32);
    let is_in_flight = StoredValue::new(false);
    let retry = Trigger::new();
    let is_stale = use_is_stale();
    Effect::watch(
        move || is_stale.get(),
        move |_, _, _| {
            if answer.read_untracked().is_err() {
                retry.notify();
            }
        },
        false,
    );
    Effect::new(move || {
        retry.track();
        latest_number.update_value(|latest_number| *latest_number += 1);
        let number = latest_number.get_value();
        let Some(request) = request() else { return };
        let send = async move {
            if latest_number.try_get_value() != Some(number) || is_in_flight.get_value() {
                return;
            }
            is_in_flight.set_value(true);
            let answer = flatten_result(request.await);
            is_in_flight.try_set_value(false);
            match latest_number.try_get_value() {
                Some(latest_number) if latest_number == number => set_answer.set(answer),
                Some(_) => retry.notify(),
                None => {}
            }
        };
        set_timeout(move || spawn_local(send), delay);
    });
    answer
}
