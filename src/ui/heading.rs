//! The top of a page.

use leptos::prelude::*;

use super::text::breakable;
use crate::i18n::t;

/// `breadcrumbs` holds the text and address of each page above this one. The children are the page's actions.
#[component]
pub fn PageHeading(
    title: String,
    #[prop(optional, into)] breadcrumbs: Signal<Vec<(String, String)>>,
    #[prop(optional, into)] status: ViewFn,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let tab_title = format!("{title} · Rollcall");
    Effect::new(move || document().set_title(&tab_title));
    let step = |(text, href)| {
        view! {
            <a href=href class="hover:text-ink">
                {text}
            </a>
            <span aria-hidden="true">"/"</span>
        }
    };
    view! {
        <header class="mb-4">
            <nav class="flex min-h-5 flex-wrap gap-1.5 text-muted" aria-label=t!("breadcrumbs")>
                {move || breadcrumbs.get().into_iter().map(step).collect_view()}
            </nav>
            <div class="flex min-h-9 flex-wrap items-center gap-3">
                <h1 class="text-xl font-semibold tracking-tight wrap-anywhere">{breakable(&title)}</h1>
                {status.run()}
                <div class="flex flex-wrap sm:ml-auto items-center gap-2">
                    {children.map(|children| children())}
                </div>
            </div>
        </header>
    }
}
