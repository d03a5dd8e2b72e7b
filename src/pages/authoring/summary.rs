//! Beside the form: what the document comes to, and what else it holds.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    document::ObjectId,
    form::Kept,
    placement::Placement,
    problem::Problem,
    quantity::{Quantity, pod_request},
    view::{Topic, nodes::Reach},
};
use serde_json::Value;

use super::document::Document;
use crate::{
    i18n::{describe, t},
    live::{self, Live},
    ui::{button::icon_button, time::after_pause},
};

const PAUSE: Duration = Duration::from_millis(200);
const SHOWN_CHARACTERS: usize = 120;

fn of_pod<T: PartialEq + Send + Sync + 'static>(document: Document, part: fn(&Value) -> T) -> Memo<T> {
    Memo::new(move |_| part(&document.form.read().document["spec"]["template"]["spec"]))
}

pub fn watch_reach(document: Document) -> Live<Reach> {
    let placement = of_pod(document, Placement::of);
    live::watch(move || placement.get().map(Topic::Reach))
}

/// It walks the whole form, so it waits for a pause in typing.
fn kept_fields(document: Document) -> Memo<Vec<Kept>> {
    let paused = Trigger::new();
    after_pause(PAUSE, move || document.form.track(), move || paused.notify());
    Memo::new(move |_| {
        paused.track();
        document.form.read_untracked().kept()
    })
}

#[component]
pub fn Summary(document: Document, reach: Live<Reach>) -> impl IntoView {
    let is_countable = of_pod(document, |pod| Placement::of(pod).is_some());
    let nodes = move || {
        match reach.read(|reach| (reach.matching, reach.total)).filter(|_| is_countable.get()) {
        Some((matching, total)) => {
            view! { <p class="text-base font-semibold" class=("text-warn", matching == 0)>{t!("reach", matching = matching, total = total)}</p> }.into_any()
        }
        None if is_countable.get() => describe("problem", &reach.problem().unwrap_or(Problem::Loading)).into_any(),
        None => t!("reach-unknown").into_any(),
    }
    };
    let requests = of_pod(document, |pod| ["cpu", "memory"].map(|resource| pod_request(pod, resource)));
    let requests = move || match requests.get() {
        none if none == [Quantity::default(); 2] => t!("requests-none"),
        [cpu, memory] => t!("requests", cpu = t!("cores", count = cpu.decimal()), memory = memory.bytes()),
    };
    let (companions, kept) = (document.companions(), kept_fields(document));
    let companion = move |id: ObjectId| {
        let name = format!("{} {}", id.kind, id.name);
        let remove = icon_button("✕", t!("remove", name = &name), false.into(), move || {
            document.change_companions(|draft| draft.remove(&id))
        });
        view! { <li class="flex items-center justify-between font-mono text-xs">{name} {remove}</li> }
    };
    let field = |Kept { field, value }| {
        let cut = if value.chars().count() > SHOWN_CHARACTERS { "…" } else { "" };
        let value: String = value.chars().take(SHOWN_CHARACTERS).chain(cut.chars()).collect();
        let short = field.replacen("spec.template.spec.", "", 1);
        view! { <li class="font-mono text-xs" title=field>{short} <span class="block text-muted">{value}</span></li> }
    };
    view! {
        <aside class="summary" aria-label=t!("summary")>
            <section>
                <div role="status">{nodes}</div>
                <p class="text-muted">{t!("reach-help")}</p>
                <p>{requests}</p>
            </section>
            <section hidden=move || companions.read().is_empty()>
                <h2>{t!("companions")}</h2>
                <ul aria-label=t!("companions") tabindex="0">{move || companions.get().into_iter().map(companion).collect_view()}</ul>
            </section>
            <section hidden=move || kept.read().is_empty()>
                <h2>{t!("kept")}</h2>
                <p class="text-muted">{t!("kept-help")}</p>
                <ul class="gap-2" aria-label=t!("kept") tabindex="0">{move || kept.get().into_iter().map(field).collect_view()}</ul>
            </section>
        </aside>
    }
}
