//! Sortable headings and paging.

use leptos::prelude::*;
use rollcall_model::view::Page;

use super::url::UrlState;
use crate::i18n::t;

/// A heading that sorts by `column`. `descending` is `None` unless the table is sorted by it.
pub fn sort_heading(
    url: UrlState,
    column: &str,
    label: String,
    descending: Option<bool>,
    numeric: bool,
) -> impl IntoView + use<> {
    let href = url.with(&[("sort", column), ("order", if descending == Some(false) { "desc" } else { "" })]);
    let order = descending.map(|descending| if descending { "descending" } else { "ascending" });
    view! {
        <th scope="col" aria-sort=order class:number=numeric>
            <a href=href data-noscroll>{label}</a>
        </th>
    }
}

/// Nothing, where all rows fit on one page.
pub fn pager<T>(url: UrlState, page: &Page<T>) -> Option<impl IntoView + use<T>> {
    let link = |number: usize, label: String| {
        let exists = (1..=page.pages).contains(&number);
        let href = exists.then(|| url.with(&[("page", &number.to_string())]));
        view! { <a class="button" role="link" href=href aria-disabled=(!exists).to_string() data-noscroll>{label}</a> }
    };
    let range =
        t!("pager-range", first = page.offset + 1, last = page.offset + page.rows.len(), total = page.total);
    (page.pages > 1).then(|| {
        view! {
            <nav class="flex items-center gap-2 border-t border-line px-4 py-2" aria-label=t!("pager")>
                <span class="mr-auto text-muted">{range}</span>
                {link(page.number - 1, t!("pager-previous"))}
                {link(page.number + 1, t!("pager-next"))}
            </nav>
        }
    })
}
