//! Requests from observed use, as a plan.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    change::Change,
    rollout::Verb,
    usage::{Advice, Proposal, Query},
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    i18n::{describe, t},
    live::request::{Answer, fetch},
    routes::use_cluster,
    shared::review::Stages,
    ui::{
        button::action,
        dialog::Dialog,
        notice::{Callout, Tone, badge, problem_state},
        table::{Selection, column, number_column, table, wide_column},
        time::span,
    },
};

#[server(endpoint = "advise", input = Json)]
async fn advise(cluster: String, query: Query) -> Answer<Advice> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.advise(&caller, &query).await).await)
}

pub fn button(is_open: RwSignal<bool>, has_history: Memo<bool>) -> impl IntoView {
    let why_not = move || (!has_history.get()).then(|| t!("usage-no-history"));
    view! {
        <button type="button" class="button" disabled=move || !has_history.get() title=why_not on:click=move |_| is_open.set(true)>{t!("advice")}</button>
    }
}

pub fn dialog(query: Query, on_close: Callback<()>) -> impl IntoView {
    let cluster = use_cluster();
    let advice = fetch(Duration::ZERO, move || Some(advise(cluster.clone(), query.clone())));
    let content = move || {
        match advice.get() {
        Ok(advice) => untrack(|| stages(advice, on_close)).into_any(),
        Err(problem) => view! { {problem_state(&problem)} <div class="action-bar">{action(t!("cancel"), move || on_close.run(()))}</div> }.into_any(),
    }
    };
    view! { <Dialog title=t!("advice") on_close wide=true>{content}</Dialog> }
}

fn stages(advice: Advice, on_close: Callback<()>) -> impl IntoView {
    let (is_hasty, Advice { target, observed, proposals }) = (advice.is_hasty(), advice);
    let request = |found: &Proposal| (found.container.clone(), found.resource, found.request.clone());
    let chosen = Selection::of(proposals.iter().map(request).collect());
    let change = Callback::new(move |()| {
        Some(Change::Roll { target: target.clone(), verb: Verb::SetRequests(chosen.items()) })
    });
    let row = move |found: &Proposal| {
        let resource = describe("column", &found.resource);
        view! {
            <tr>
                <td>{chosen.checkbox(t!("advice-take", resource = &resource, container = &found.container), vec![request(found)])}</td>
                <td class="font-mono">{found.container.clone()}</td>
                <td>{resource} " " {found.is_at_limit.then(|| badge(Tone::Warn, t!("advice-at-limit")))}</td>
                <td class="number">{found.resource.roughly(found.used)}</td>
                <td class="number font-mono">{found.current.clone().unwrap_or_else(|| t!("none"))}</td>
                <td class="number font-mono font-medium">{found.request.clone()}</td>
            </tr>
        }
        .into_any()
    };
    let head = move || {
        let names = [column(t!("advice-set")), column(t!("container")), wide_column(t!("advice-resource"))];
        names
            .into_iter()
            .chain([t!("advice-used"), t!("advice-current"), t!("advice-suggested")].map(number_column))
            .collect()
    };
    view! {
        <Stages change on_close on_done=on_close>
            <div class="flex flex-col gap-3">
                <p class="text-muted">{t!("advice-help", span = span(observed))}</p>
                {is_hasty.then(|| view! { <Callout tone=Tone::Warn>{t!("advice-short")}</Callout> })}
                <div class="card">{table(t!("advice"), head(), proposals.iter().map(row).collect())}</div>
            </div>
        </Stages>
    }
}
