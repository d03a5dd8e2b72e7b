//! Problems and warnings, each with its place.

use leptos::prelude::*;
use rollcall_model::api::{Finding, Place, Problem};
use serde::Serialize;

use crate::{
    i18n::{describe, t},
    ui::{
        notice::{Callout, Tone},
        text::breakable,
    },
};

/// Lists why a change was refused. With a `cursor`, each line number is a button that moves the cursor there.
pub fn refusal_list(
    refusal: &[Finding<Problem>],
    cursor: Option<RwSignal<Option<Place>>>,
) -> Option<impl IntoView + use<>> {
    let list = finding_list("problem", refusal, cursor);
    (!refusal.is_empty()).then(|| view! { <Callout tone=Tone::Bad>{list}</Callout> })
}

pub fn finding_list<T: Serialize>(
    prefix: &str,
    findings: &[Finding<T>],
    cursor: Option<RwSignal<Option<Place>>>,
) -> impl IntoView + use<T> {
    let place = |place: Place| {
        let text = t!("line", line = place.line);
        match cursor {
            Some(cursor) => {
                let go_there = move |_| cursor.set(Some(place));
                view! {
                    <button type="button" class="link shrink-0 font-medium underline" on:click=go_there>
                        {text}
                    </button>
                }
                .into_any()
            }
            None => view! { <span class="shrink-0 font-medium">{text}</span> }.into_any(),
        }
    };
    let item = |finding: &Finding<T>| {
        let object = finding.object.clone().map(|object| {
            view! {
                " "
                <span class="ml-1 font-mono text-xs text-muted">{object}</span>
            }
        });
        view! {
            <li class="flex items-baseline gap-3">
                {finding.place.map(place)}
                <p class="min-w-0 wrap-anywhere">{breakable(&describe(prefix, &finding.what))} {object}</p>
            </li>
        }
    };
    view! {
        <ul class="flex max-h-48 flex-col gap-1 overflow-auto" tabindex="0">
            {findings.iter().map(item).collect_view()}
        </ul>
    }
}
