//! How much is followed, what was dropped, and which containers cannot be read.

use leptos::prelude::*;
use rollcall_model::{
    api::{Problem, WorkloadKind},
    view::logs::Status,
};

use super::LogStream;
use crate::{
    i18n::{describe, t},
    ui::{
        notice::{Tone, badge},
        text::breakable,
    },
};

pub fn summary(kind: WorkloadKind, LogStream { buffer, status }: LogStream) -> impl IntoView {
    let state = move || match &*status.read() {
        Err(Problem::Loading) => describe("problem", &Problem::Loading).into_any(),
        Err(problem) => (badge(Tone::Warn, t!("log-failed")), describe("problem", problem)).into_any(),
        Ok(Status { pods: 0, .. }) => badge(Tone::Quiet, t!("log-no-pods")).into_any(),
        Ok(status) => {
            let state = match status {
                Status { is_live: true, .. } => badge(Tone::Good, t!("log-following")),
                Status { has_ended: true, .. } => badge(Tone::Quiet, t!("log-ended")),
                _ => badge(Tone::Quiet, t!("log-waiting")),
            };
            let pods = if status.followed < status.pods {
                t!("log-some-pods", followed = status.followed, pods = status.pods)
            } else {
                t!("log-all-pods", pods = status.pods)
            };
            (state, (kind != WorkloadKind::Pod).then_some(pods)).into_any()
        }
    };
    let dropped = Memo::new(move |_| buffer.read().dropped);
    let dropped_text = move || (dropped.get() > 0).then(|| t!("log-dropped", count = dropped.get()));
    view! {
        <p class="flex items-baseline gap-2" role="status">
            {state}
        </p>
        <p class="mr-auto text-muted tabular-nums">{dropped_text}</p>
    }
}

pub fn unreadable_containers(status: RwSignal<Result<Status, Problem>>) -> impl IntoView {
    move || {
        let status = status.get().ok().filter(|status| status.silent_count > 0)?;
        let more = status.silent_count - status.silent.len();
        let items = status.silent.into_iter().map(|(origin, problem)| {
            view! {
                <li>
                    <span class="font-mono text-ink">{super::lines::tag(&origin)}</span>
                    " "
                    {breakable(&describe("problem", &problem))}
                </li>
            }
        });
        Some(view! {
            <ul
                class="max-h-28 shrink-0 overflow-auto border-b border-line bg-warn/7 px-4 py-2 text-xs leading-5 text-muted wrap-anywhere"
                tabindex="0"
                aria-label=t!("log-silent")
            >
                {items.collect_view()}
                {(more > 0).then(|| view! { <li>{t!("log-more-silent", count = more)}</li> })}
            </ul>
        })
    }
}
