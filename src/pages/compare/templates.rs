//! The difference between one DaemonSet's pod templates in two clusters. The address says which.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{api::Name, change::diff::Line};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::{UrlState, use_url},
    i18n::t,
    live::request::{ServerResult, fetch},
    ui::{button::text_button, dialog::Dialog, diff::diff, notice::problem_state, text::breakable},
};

const KEYS: [&str; 4] = ["namespace", "name", "from", "to"];

#[server(endpoint = "compare-clusters", input = Json)]
async fn compare_templates(from: String, to: String, daemon_set: Name) -> ServerResult<Vec<Line>> {
    Ok(backend::with_cluster(&from, async |caller, cluster| {
        let (other_caller, other) = backend::connect(&to).await?;
        cluster.compare_with(&caller, (&other_caller, &other), &daemon_set).await
    })
    .await)
}

pub fn diff_address(url: UrlState, daemon_set: &Name, from: &str, to: &str) -> String {
    url.with(&Vec::from_iter(KEYS.into_iter().zip([&daemon_set.namespace, &daemon_set.name, from, to])))
}

#[component]
pub fn TemplateDiff() -> impl IntoView {
    let url = use_url();
    let on_close = Callback::new(move |()| url.set(&KEYS.map(|key| (key, ""))));
    let dialog = move |[namespace, name, from, to]: [String; 4]| {
        let title = t!("compare-templates-of", name = &name);
        let (from_note, to_note) =
            (t!("compare-only-in", cluster = &from), t!("compare-only-in", cluster = &to));
        let daemon_set = Name { namespace, name };
        let lines = fetch(Duration::ZERO, move || {
            Some(compare_templates(from.clone(), to.clone(), daemon_set.clone()))
        });
        let content = move || match &*lines.read() {
            Ok(lines) if lines.is_empty() => t!("compare-same-templates").into_any(),
            Ok(lines) => view! { <div class="card">{diff(lines)}</div> }.into_any(),
            Err(problem) => problem_state(problem).into_any(),
        };
        view! {
            <Dialog title on_close wide=true>
                <div>
                    <p class="text-bad">"− " {breakable(&from_note)}</p>
                    <p class="text-good">"+ " {breakable(&to_note)}</p>
                </div>
                {content}
                <div class="action-bar">{text_button(t!("close"), move || on_close.run(()))}</div>
            </Dialog>
        }
    };
    let chosen = move || url.get("name").map(|_| KEYS.map(|key| url.text(key)));
    view! { <For each=chosen key=Clone::clone children=dialog /> }
}
