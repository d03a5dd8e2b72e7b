//! Tables: headings, paging and selection.

use leptos::prelude::*;
use rollcall_model::{
    api::{ObjectId, Target},
    view::Page,
};
use serde::Serialize;

use super::unsubscribe::unsubscribe_on_cleanup;
use crate::{
    address::UrlState,
    i18n::{code, describe, t},
};

/// Where a table is too wide, `js/tables.ts` wraps or stacks its cells. Until that has loaded, it scrolls sideways.
pub fn table(label: String, head: Vec<AnyView>, rows: Vec<AnyView>) -> AnyView {
    view! {
        <div class="overflow-x-auto" tabindex="0">
            <table class="data-table" aria-label=label>
                <thead>
                    <tr>{head}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}

pub fn column(label: String) -> AnyView {
    heading(label, "")
}

/// The heading of the column that takes the remaining width.
pub fn wide_column(label: String) -> AnyView {
    heading(label, "w-full")
}

pub fn number_column(label: String) -> AnyView {
    heading(label, "number")
}

fn heading(label: String, class: &'static str) -> AnyView {
    view! {
        <th scope="col" class=class>
            {label}
        </th>
    }
    .into_any()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Text,
    Number,
}

/// The column that a table is sorted by, and the direction.
#[derive(Clone, Copy)]
pub struct Sorting<C> {
    pub column: C,
    pub descending: bool,
}

/// A heading that sorts the table by `column`, or reverses the order if it is sorted by that column already.
pub fn sort_heading<C: PartialEq + Serialize>(
    url: UrlState,
    column: C,
    current: Sorting<C>,
    align: Align,
) -> AnyView {
    let (order, next_order) = if current.column != column {
        (None, "")
    } else if current.descending {
        (Some("descending"), "")
    } else {
        (Some("ascending"), "desc")
    };
    let href = url.with(&[("sort", &code(&column)), ("order", next_order)]);
    let label = describe("column", &column);
    let is_number = align == Align::Number;
    view! {
        <th scope="col" aria-sort=order class:number=is_number>
            <a href=href data-noscroll>
                {label}
            </a>
        </th>
    }
    .into_any()
}

/// Links to the previous and the next page. Returns `None` if all rows fit on one page.
pub fn pager<T>(url: UrlState, page: &Page<T>) -> Option<impl IntoView + use<T>> {
    let link = |number: usize, label: String| {
        let exists = (1..=page.pages).contains(&number);
        let href = exists.then(|| url.with(&[("page", &number.to_string())]));
        view! {
            <a class="button" role="link" href=href aria-disabled=(!exists).to_string() data-noscroll>
                {label}
            </a>
        }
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

/// A row that stands for an object, which the bar of a selection can name.
pub trait ObjectRow {
    fn id(&self) -> &ObjectId;
}

impl ObjectRow for ObjectId {
    fn id(&self) -> &ObjectId {
        self
    }
}

impl ObjectRow for Target {
    fn id(&self) -> &ObjectId {
        &self.id
    }
}

fn qualified_name(ObjectId { namespace, name, .. }: &ObjectId) -> String {
    namespace.as_ref().map_or_else(|| name.clone(), |namespace| format!("{namespace}/{name}"))
}

/// The rows that are ticked. The selection survives paging and filtering.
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

    /// Shows the actions while anything is ticked. It names the rows, because a filter may hide some of them.
    pub fn bar<V: IntoView + 'static>(self, actions: impl Fn() -> V + Send + Sync + 'static) -> impl IntoView
    where
        T: ObjectRow,
    {
        let names =
            move || Vec::from_iter(self.0.read().iter().map(|row| qualified_name(row.id()))).join(", ");
        view! {
            <div class="selection-bar">
                <Show when=move || self.count() != 0>
                    <div class="card-heading bg-accent/6">
                        <span class="font-medium" role="status">
                            {move || t!("selected-count", count = self.count())}
                        </span>
                        {actions()}
                        <button type="button" class="button plain" on:click=move |_| self.clear()>
                            {t!("clear-selection")}
                        </button>
                        <p class="max-h-16 w-full overflow-y-auto font-mono text-xs" tabindex="0">
                            {names}
                        </p>
                    </div>
                </Show>
            </div>
        }
    }

    /// A checkbox that ticks all of `items` at once.
    pub fn checkbox(self, label: String, items: Vec<T>) -> impl IntoView {
        let watched = items.clone();
        let is_on = move || {
            unsubscribe_on_cleanup(self.0);
            watched.iter().all(|item| self.0.read().contains(item))
        };
        let change = move |is_on: bool| {
            self.0.update(|all| {
                all.retain(|item| !items.contains(item));
                if is_on {
                    all.extend(items.iter().cloned());
                }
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
