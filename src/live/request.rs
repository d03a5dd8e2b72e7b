//! Calling the server functions that only read.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use rollcall_model::problem::Problem;

use super::use_is_stale;

/// A problem is an answer like any other, so it travels inside `Ok`.
pub type Answer<T> = Result<Result<T, Problem>, ServerFnError>;

pub fn flatten<T>(answer: Answer<T>) -> Result<T, Problem> {
    answer.unwrap_or(Err(Problem::ConsoleUnreachable))
}

/// Asks once what `request` tracks has been still for `delay`, and again after an outage if it had failed. The
/// last answer stays until the next has come.
///
/// One request is out at a time: a browser has few connections, and slow answers must not use them all.
pub fn fetch<T, F>(
    delay: Duration,
    request: impl Fn() -> Option<F> + 'static,
) -> ReadSignal<Result<T, Problem>>
where
    T: Send + Sync + 'static,
    F: Future<Output = Answer<T>> + 'static,
{
    let (answer, set_answer) = signal(Err(Problem::Loading));
    let (latest, is_out) = (StoredValue::new(0_u32), StoredValue::new(false));
    let (again, is_stale) = (Trigger::new(), use_is_stale());
    Effect::watch(
        move || is_stale.get(),
        move |_, _, _| answer.read_untracked().is_err().then(|| again.notify()),
        false,
    );
    Effect::new(move || {
        again.track();
        latest.update_value(|latest| *latest += 1);
        let (this, Some(request)) = (latest.get_value(), request()) else { return };
        let ask = async move {
            if latest.try_get_value() != Some(this) || is_out.get_value() {
                return;
            }
            is_out.set_value(true);
            let answer = flatten(request.await);
            is_out.try_set_value(false);
            match latest.try_get_value() {
                Some(latest) if latest == this => set_answer.set(answer),
                Some(_) => again.notify(),
                None => {}
            }
        };
        set_timeout(move || spawn_local(ask), delay);
    });
    answer
}
