//! The dialog that suggests resource requests from observed usage, and applies them.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    change::{Change, rollout::Verb},
    view::usage::{Advice, Proposal, Query},
};

#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::use_cluster,
    i18n::{describe, t},
    live::request::{ServerResult, fetch},
    shared::review::{EditAndReview, Edits},
    ui::{
        dialog::{Dialog, dialog_problem},
        notice::{Callout, Tone, badge},
        table::{Selection, column, number_column, table, wide_column},
        time::format_duration,
    },
};

#[server(endpoint = "advise", input = Json)]
async fn advise(cluster: String, query: Query) -> ServerResult<Advice> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.advise(&caller, &query).await).await)
}

pub fn button(is_open: RwSignal<bool>, has_history: Memo<bool>) -> impl IntoView {
    let why_not = move || (!has_history.get()).then(|| t!("usage-no-history"));
    let is_disabled = move || !has_history.get();
    let open = move |_| is_open.set(true);
    view! {
        <button type="button" class="button" disabled=is_disabled title=why_not on:click=open>
            {t!("advice")}
        </button>
    }
}

pub fn dialog(query: Query, on_close: Callback<()>) -> impl IntoView {
    let cluster = use_cluster();
    let advice = fetch(Duration::ZERO, move || Some(advise(cluster.clone(), query.clone())));
    let content = move || match advice.get() {
        Ok(advice) => untrack(|| proposals_form(advice, on_close)).into_any(),
        Err(problem) => dialog_problem(&problem, t!("cancel"), on_close),
    };
    view! {
        <Dialog title=t!("advice") on_close wide=true>
            {content}
        </Dialog>
    }
}

fn proposals_form(advice: Advice, on_close: Callback<()>) -> impl IntoView {
    let has_short_history = advice.has_little_data();
    let Advice { target, observed, proposals } = advice;
    let request =
        |proposal: &Proposal| (proposal.container.clone(), proposal.resource, proposal.request.clone());
    let chosen = Selection::of(proposals.iter().map(request).collect());
    let change = Callback::new(move |()| {
        Some(Change::Roll { target: target.clone(), verb: Verb::SetRequests(chosen.items()) })
    });
    let row = move |proposal: &Proposal| {
        let resource = describe("column", &proposal.resource);
        let label = t!("advice-take", resource = &resource, container = &proposal.container);
        view! {
            <tr>
                <td>{chosen.checkbox(label, vec![request(proposal)])}</td>
                <td class="font-mono">{proposal.container.clone()}</td>
                <td>
                    {resource} " " {proposal.is_at_limit.then(|| badge(Tone::Warn, t!("advice-at-limit")))}
                </td>
                <td class="number">{proposal.resource.roughly(proposal.used)}</td>
                <td class="number font-mono">{proposal.current.clone().unwrap_or_else(|| t!("none"))}</td>
                <td class="number font-mono font-medium">{proposal.request.clone()}</td>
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
        <EditAndReview edits=Edits::of(move || chosen.items()) change on_close on_done=on_close>
            <div class="flex flex-col gap-3">
                <p class="text-muted">{t!("advice-help", span = format_duration(observed))}</p>
                {has_short_history.then(|| view! { <Callout tone=Tone::Warn>{t!("advice-short")}</Callout> })}
                <div class="card">{table(t!("advice"), head(), proposals.iter().map(row).collect())}</div>
            </div>
        </EditAndReview>
    }
}
