//! Badges, callouts, and the states that stand in for content: loading, empty and failed.

use leptos::prelude::*;
use rollcall_model::api::Problem;

use crate::i18n::{describe, t};

#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Busy,
    Warn,
    Bad,
    Quiet,
}

impl Tone {
    fn class(self, base: &str) -> String {
        let tone = match self {
            Self::Good => "good",
            Self::Busy => "busy",
            Self::Warn => "warn",
            Self::Bad => "bad",
            Self::Quiet => "quiet",
        };
        format!("{base} tone-{tone}")
    }
}

/// Shows a state as a word, with a colour and a shape.
pub fn badge(tone: Tone, text: String) -> impl IntoView {
    view! { <span class=tone.class("badge")>{text}</span> }
}

#[component]
pub fn Callout(tone: Tone, children: Children) -> impl IntoView {
    let role = if matches!(tone, Tone::Bad | Tone::Warn) { "alert" } else { "status" };
    view! {
        <div class=tone.class("callout") role=role>
            {children()}
        </div>
    }
}

#[component]
pub fn EmptyState(title: String, children: Children) -> impl IntoView {
    view! {
        <div class="mx-auto flex max-w-lg flex-col items-center gap-2 px-6 py-14 text-center" role="status">
            <p class="text-base font-medium">{title}</p>
            <div class="flex flex-col items-center gap-3 text-muted wrap-anywhere">{children()}</div>
        </div>
    }
}

pub fn problem_state(problem: &Problem) -> impl IntoView + use<> {
    let title = match problem {
        Problem::Loading => {
            return view! {
                <p class="loading" role="status">
                    {describe("problem", problem)}
                </p>
            }
            .into_any();
        }
        Problem::NotFound | Problem::UnknownCluster { .. } => t!("state-not-found"),
        Problem::CannotList { .. }
        | Problem::NotWatched { .. }
        | Problem::NoTokenFor { .. }
        | Problem::Forbidden { .. }
        | Problem::Unauthorized => {
            t!("state-forbidden")
        }
        _ => t!("state-failed"),
    };
    let cause = describe("problem", problem);
    view! { <EmptyState title>{cause}</EmptyState> }.into_any()
}

pub fn problem_alert(problem: Problem) -> impl IntoView {
    view! {
        <p class="text-bad" role="alert">
            {describe("problem", &problem)}
        </p>
    }
}

/// Says how many items a shortened list leaves out.
pub fn and_more(count: usize) -> Option<impl IntoView> {
    (count > 0).then(|| view! { <span class="text-muted">{t!("and-more", count = count)}</span> })
}

/// Stands in for a table whose filters match no row. `unfiltered` is the address of the table without them.
pub fn no_matches(unfiltered: String) -> AnyView {
    view! {
        <EmptyState title=t!("no-matches")>
            <a class="button" href=unfiltered>
                {t!("clear-filters")}
            </a>
        </EmptyState>
    }
    .into_any()
}
