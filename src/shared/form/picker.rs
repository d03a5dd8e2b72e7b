//! Inputs that suggest what the cluster or a registry has. Typing always works without them.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::Problem,
    editor::{
        form::{Format, Input, Offers},
        suggest::{Query, Source, Suggestions, split_tag},
    },
};

use super::FormState;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live::request::{ServerResult, fetch},
    ui::textbox::{Menu, TextBox},
};

const DEBOUNCE: Duration = Duration::from_millis(120);

#[server(endpoint = "suggest", input = Json)]
pub async fn suggest(cluster: String, query: Query) -> ServerResult<Suggestions> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.suggest(&caller, &query).await).await)
}

/// `about` returns the neighbouring text that the suggestions depend on, such as the label key for a label value.
pub fn text_box(
    form_state: FormState,
    input: Input,
    text: TextBox,
    about: impl Fn(Source) -> String + 'static,
) -> AnyView {
    let filter = RwSignal::new(None::<String>);
    let menu = match input.offers {
        _ if input.format == Format::Free => return text.multiline(),
        Offers::Nothing => None,
        Offers::Server(source) => Some(server_menu(form_state.namespace, source, filter, text.value, about)),
        local => {
            let items = move || {
                Suggestions::matching(
                    &filter.get().unwrap_or_default(),
                    local.local(&form_state.form.read().document),
                )
                .items
            };
            Some(Menu {
                filter,
                items: Signal::derive(items),
                footer: None.into(),
                has_next_choice: |_| false,
            })
        }
    };
    text.line(menu)
}

pub fn image_box(text: TextBox) -> AnyView {
    let menu =
        server_menu(String::new().into(), Source::Images, RwSignal::new(None), text.value, |_| String::new());
    text.line(Some(menu))
}

fn server_menu(
    namespace: Signal<String>,
    source: Source,
    filter: RwSignal<Option<String>>,
    value: Signal<String>,
    about: impl Fn(Source) -> String + 'static,
) -> Menu {
    let cluster = use_cluster();
    let answer = fetch(DEBOUNCE, move || {
        let typed = match (filter.get()?, split_tag(&value.read_untracked())) {
            // If the menu is opened on an image that is filled in, it lists that image's other tags.
            (typed, (repository, Some(_))) if typed.is_empty() && source == Source::Images => {
                format!("{repository}:")
            }
            (typed, _) => typed.trim().into(),
        };
        let query = Query { source, namespace: namespace.get_untracked(), about: about(source), typed };
        Some(suggest(cluster.clone(), query))
    });
    // Until the next answer comes, the last one is narrowed to what has been typed since.
    let items = move || {
        let found = answer.read().as_ref().map(|found| found.items.clone()).unwrap_or_default();
        let typed = filter.get().unwrap_or_default();
        let wanted = if source == Source::Images { split_tag(&typed).0 } else { &typed };
        let narrowed = Suggestions::matching(wanted.trim(), found).items.into_iter();
        narrowed.filter(|item| *item != typed).collect()
    };
    let footer = move || match &*answer.read() {
        Ok(found) => found.truncated.then(|| t!("more-matches")),
        Err(Problem::Loading) => None,
        Err(problem) => Some(t!("no-suggestions", cause = describe("problem", problem))),
    };
    let has_next_choice: fn(&str) -> bool =
        if source == Source::Images { |item| item.ends_with([':', '/']) } else { |_| false };
    Menu { filter, items: Signal::derive(items), footer: Signal::derive(footer), has_next_choice }
}
