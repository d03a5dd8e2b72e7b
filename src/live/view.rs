//! Following one view: its first value comes with the page, and its updates come over the socket.

use std::cell::RefCell;

use leptos::prelude::*;
use rollcall_model::{
    api::Problem,
    view::{ViewQuery, delta::Delta, socket::Source},
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{InitialData, staleness::Staleness, subscribe};
use crate::{
    address::use_cluster,
    ui::{notice::problem_state, unsubscribe::unsubscribe_on_cleanup},
};

pub struct Live<T: Send + Sync + 'static> {
    answer: ReadSignal<Result<T, Problem>>,
    /// The watch of a kind that the view draws on is stale.
    pub is_stale: Signal<bool>,
}

impl<T: Send + Sync> Clone for Live<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Live<T> {}

/// Follows the view that `query` asks for. When the query changes, the old data stays until the new has come.
pub fn watch<T>(query: impl Fn() -> Option<ViewQuery<T>> + Send + Sync + 'static) -> Live<T>
where
    T: DeserializeOwned + Send + Sync + 'static,
{
    watch_in(use_cluster(), query)
}

/// Does the same for a cluster other than the page's.
pub fn watch_in<T>(
    cluster: String,
    query: impl Fn() -> Option<ViewQuery<T>> + Send + Sync + 'static,
) -> Live<T>
where
    T: DeserializeOwned + Send + Sync + 'static,
{
    let topic = Memo::new(move |_| query().map(ViewQuery::into_topic));
    let initial = use_context::<InitialData>().zip(topic.get_untracked());
    let first = initial.and_then(|(initial_data, topic)| initial_data.view(&cluster, &topic));
    let (view, set_view) = signal(first.as_ref().map_or(Err(Problem::Loading), parse));
    let received = RefCell::new(Value::Null);
    subscribe(
        cluster,
        move || topic.get().map(Source::View),
        move |delta: Delta| {
            delta.apply(&mut received.borrow_mut());
            set_view.set(parse(&received.borrow()));
        },
    );
    let is_stale = use_context::<Staleness>().map_or(false.into(), |staleness| staleness.follow(topic));
    Live { answer: view, is_stale }
}

/// An answer is unreadable only if the console was upgraded under an open page.
fn parse<T: DeserializeOwned>(answer: &Value) -> Result<T, Problem> {
    ViewQuery::decode(answer).unwrap_or(Err(Problem::PageOutdated))
}

impl<T: Send + Sync> Live<T> {
    /// Reads a part of the view. Returns `None` while the view is loading or has failed.
    pub fn read<U>(self, part: impl FnOnce(&T) -> U) -> Option<U> {
        self.answer.with(|view| view.as_ref().ok().map(part))
    }

    /// A memo of a part of the view, which can come and go while the view stays.
    pub fn memo<U: PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&T) -> Option<U> + Send + Sync + 'static,
    ) -> Memo<Option<U>> {
        Memo::new(move |_| {
            unsubscribe_on_cleanup(self.answer);
            self.read(&part).flatten()
        })
    }

    pub fn problem(self) -> Option<Problem> {
        self.answer.with(|view| view.as_ref().err().cloned())
    }

    /// Renders the view, or the reason why there is none. Each update changes the elements in place, but runs
    /// `render` again. So keep anything that has state of its own, such as an input, outside it. Leptos also sets
    /// every attribute again, so a large view that changes often needs [`Self::show_part`] or [`Self::each`].
    pub fn show<V: IntoView + 'static>(
        self,
        render: impl Fn(&T) -> V + Send + Sync + 'static,
    ) -> impl IntoView {
        move || {
            self.answer.with(|view| match view {
                Ok(view) => render(view).into_any(),
                Err(problem) => problem_state(problem).into_any(),
            })
        }
    }

    /// Like [`Self::show`], but `render` runs again only when its part of the view has changed.
    pub fn show_part<P: PartialEq + Send + Sync + 'static, V: IntoView + 'static>(
        self,
        part: impl Fn(&T) -> P + Send + Sync + 'static,
        render: impl Fn(&P) -> V + Send + Sync + 'static,
    ) -> impl IntoView {
        let part =
            Memo::new(move |_| self.answer.with(|view| view.as_ref().map(&part).map_err(Clone::clone)));
        move || {
            part.with(|part| match part {
                Ok(part) => render(part).into_any(),
                Err(problem) => problem_state(problem).into_any(),
            })
        }
    }

    /// Renders a list in the view, and after that only the items that change.
    pub fn each<R: Clone + PartialEq + Send + Sync + 'static, V: IntoView + 'static>(
        self,
        items: fn(&T) -> &[R],
        render: impl Fn(&R) -> V + Clone + Send + Sync + 'static,
    ) -> impl IntoView {
        let count = Memo::new(move |_| self.read(|view| items(view).len()).unwrap_or(0));
        let item = move |index: usize| {
            let item = self.memo(move |view| items(view).get(index).cloned());
            let render = render.clone();
            move || item.with(|item| item.as_ref().map(&render))
        };
        view! { <For each=move || 0..count.get() key=|index| *index children=item /> }
    }
}
