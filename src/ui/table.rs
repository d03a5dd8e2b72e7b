//! Tables: headings, paging and selection.

use leptos::prelude::*;
use rollcall_model::view::Page;

use super::unsubscribe::release_later;
use crate::{i18n::t, routes::UrlState};

/// It scrolls sideways where it is too wide.
pub fn table(label: String, head: Vec<AnyView>, rows: Vec<AnyView>) -> AnyView {
    view! {
        <div class="overflow-x-auto" tabindex="0">
            <table class="data-table" aria-label=label><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>
        </div>
    }
    .into_any()
}

pub fn column(label: String) -> AnyView {
    heading(label, "")
}

/// It takes the width that is left over.
pub fn wide_column(label: String) -> AnyView {
    heading(label, "w-full")
}

pub fn number_column(label: String) -> AnyView {
    heading(label, "number")
}

fn heading(label: String, class: &'static str) -> AnyView {
    view! { <th scope="col" class=class>{label}</th> }.into_any()
}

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

/// The rows that are ticked. It outlasts paging and filtering.
pub struct Selection<T: Send + Sync + 'static>(RwSignal<Vec<T>>);

impl<T: Send + Sync> Clone for Selection<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Selection<T> {}

impl<T: Clone + PartialEq + Send + Sync> Selection<T> {
    pub fn new() -> Self {
        Self::of(Vec::new())
    }

    pub fn of(items: Vec<T>) -> Self {
        Self(RwSignal::new(items))
    }

    pub fn count(self) -> usize {
        self.0.read().len()
    }

    pub fn items(self) -> Vec<T> {
        self.0.get()
    }

    pub fn clear(self) {
        self.0.set(Vec::new());
    }

    /// Shows the actions while anything is ticked.
    pub fn bar<V: IntoView + 'static>(
        self,
        actions: impl Fn() -> V + Send + Sync + 'static,
    ) -> impl IntoView {
        view! {
            <div class="selection-bar">
                <Show when=move || self.count() != 0>
                    <div class="card-heading bg-accent/6">
                        <span class="font-medium" role="status">{move || t!("selected-count", count = self.count())}</span>
                        {actions()}
                        <button type="button" class="button plain" on:click=move |_| self.clear()>{t!("clear-selection")}</button>
                    </div>
                </Show>
            </div>
        }
    }

    /// Ticks all of `items` at once.
    pub fn checkbox(self, label: String, items: Vec<T>) -> impl IntoView {
        let watched = items.clone();
        let is_on = move || {
            release_later(self.0);
            watched.iter().all(|item| self.0.read().contains(item))
        };
        let change = move |is_on: bool| {
            self.0.update(|all| {
                all.retain(|item| !items.contains(item));
                all.extend(items.iter().filter(|_| is_on).cloned());
            });
        };
        view! {
            <input
                type="checkbox"
                class="align-middle"
                aria-label=label
                prop:checked=is_on
                on:change:target=move |event| change(event.target().checked())
            />
        }
    }
}
