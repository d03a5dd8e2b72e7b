//! Beside the form: what the document comes to, and what else it holds.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, ObjectId, Problem, Quantity, WorkloadKind, paths::POD_SPEC},
    document::pointer,
    editor::form::UnshownField,
    object::placement::Requirements,
    view::{queries, reach::TemplateFit},
};
use serde_json::Value;

use super::document::Document;
use crate::{
    i18n::{describe, t},
    live::{self, Live},
    shared::scheduling::eligibility,
    ui::{button::icon_button, debounce::debounced_memo},
};

const DEBOUNCE: Duration = Duration::from_millis(200);
const SHOWN_CHARACTERS: usize = 120;
const SHOWN_NODES: usize = 6;

/// It reads the whole form, so it waits for a pause in typing.
fn of_form<T: PartialEq + Send + Sync + 'static>(document: Document, part: fn(Document) -> T) -> Memo<T> {
    debounced_memo(DEBOUNCE, move || document.track(), move || untrack(|| part(document)))
}

fn kind_of(workload: &Value) -> WorkloadKind {
    WorkloadKind::of(&ObjectId::of(workload)).unwrap_or_default()
}

pub fn watch_reach(document: Document) -> Live<TemplateFit> {
    let query = of_form(document, |document| {
        let workload = &document.form.read().document;
        let opened = ObjectId::of(&document.opened.read_value());
        let edited = WorkloadKind::of(&opened)
            .zip(opened.namespace.map(|namespace| Name { namespace, name: opened.name }));
        queries::template_fit(kind_of(workload).placement(workload, &document.namespace()).into(), edited)
    });
    live::watch(move || Some(query.get()))
}

#[component]
pub fn Summary(document: Document, reach: Live<TemplateFit>) -> impl IntoView {
    let kind = kind_of(&document.form.read_untracked().document);
    let nodes = move || {
        let Some(found) = reach.read(|reach| reach.eligibility.clone()) else {
            return describe("problem", &reach.problem().unwrap_or(Problem::Loading)).into_any();
        };
        let (headline, help) = match kind {
            WorkloadKind::DaemonSet => (
                t!("reach", matching = found.matching, total = found.total),
                t!("reach-help", pending = found.matching - found.fitting),
            ),
            _ => (t!("eligible", fitting = found.fitting, total = found.total), t!("eligible-help")),
        };
        view! {
            <p class="text-base font-semibold" class=("text-warn", found.fitting == 0) role="status">{headline}</p>
            <p class="text-muted">{help}</p>
            <div class="flex flex-col gap-2 text-xs">{eligibility(&found, SHOWN_NODES)}</div>
        }
        .into_any()
    };
    let requests = of_form(document, |document| {
        let demand = Requirements::of(pointer::get(&document.form.read().document, POD_SPEC));
        ["cpu", "memory"].map(|resource| demand.request(resource))
    });
    let requests = move || match requests.get() {
        none if none == [Quantity::default(); 2] => t!("requests-none"),
        [cpu, memory] => t!("requests", cpu = t!("cores", count = cpu.decimal()), memory = memory.bytes()),
    };
    let companions = document.companions();
    let kept = of_form(document, |document| document.form.read().kept());
    let companion = move |id: ObjectId| {
        let name = format!("{} {}", id.kind, id.name);
        let remove = icon_button("✕", t!("remove", name = &name), false.into(), move || {
            document.change_companions(|draft| draft.remove(&id))
        });
        view! { <li class="flex items-center justify-between font-mono text-xs">{name} {remove}</li> }
    };
    let field = |UnshownField { field, value }| {
        let cut = if value.chars().count() > SHOWN_CHARACTERS { "…" } else { "" };
        let value: String = value.chars().take(SHOWN_CHARACTERS).chain(cut.chars()).collect();
        let short = field.replacen("spec.template.spec.", "", 1);
        view! { <li class="font-mono text-xs" title=field>{short} <span class="block text-muted">{value}</span></li> }
    };
    view! {
        <aside class="summary" aria-label=t!("summary")>
            <section>
                {nodes}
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
