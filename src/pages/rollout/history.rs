//! A workload's revisions: where each runs, how any two differ, and the way back.

use std::time::Duration;

use leptos::{prelude::*, server_fn::codec::Json};
use rollcall_model::{
    api::{Name, ObjectId, Target, WorkloadKind},
    change::diff::Line,
    view::{
        history::{History, Row},
        queries,
    },
};

use super::RolloutActions;
#[cfg(feature = "ssr")]
use crate::live::backend;
use crate::{
    address::{UrlState, use_cluster, use_url},
    i18n::t,
    live::{
        self,
        request::{ServerResult, fetch},
    },
    shared::{
        image::{image, images},
        links::node_links,
        rights::{left_out_notes, requiring_right, right_to_update},
    },
    ui::{
        diff::diff,
        field::Select,
        notice::{Tone, badge, problem_state},
        table::{column, number_column, table, wide_column},
        time::age,
    },
};

#[server(endpoint = "compare", input = Json)]
async fn compare(cluster: String, id: ObjectId, numbers: [i64; 2]) -> ServerResult<Vec<Line>> {
    Ok(backend::with_cluster(&cluster, async |caller, cluster| cluster.compare(&caller, &id, numbers).await)
        .await)
}

#[component]
pub fn HistoryTab(kind: WorkloadKind, name: StoredValue<Name>, actions: RolloutActions) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let history = live::watch(move || Some(queries::history(kind, name.get_value())));
    let numbers = Memo::new(move |_| {
        history
            .read(|history| Vec::from_iter(history.revisions.iter().map(|row| row.number)))
            .unwrap_or_default()
    });
    let rows = move |history: &History| {
        let head = vec![
            column(t!("column-revision")),
            wide_column(t!("change-cause")),
            column(t!("column-images")),
            column(t!("column-where")),
            number_column(t!("column-age")),
            column(t!("column-actions")),
        ];
        let rows = history
            .revisions
            .iter()
            .map(|revision| row(&cluster, url, &history.target, revision, actions))
            .collect();
        (table(t!("tab-history"), head, rows), left_out_notes(&history.left_out))
    };
    view! {
        <div class="flex flex-col gap-4">
            <section class="card" class:stale=history.is_stale>
                {history.show(rows)}
            </section>
            <Show when=move || numbers.read().get(1).is_some()>
                <Comparison id=kind.id(&name.read_value()) numbers />
            </Show>
        </div>
    }
}

fn row(cluster: &str, url: UrlState, target: &Target, revision: &Row, actions: RolloutActions) -> AnyView {
    let number = revision.number;
    let target = target.clone();
    let label = t!("undo-to", number = number);
    let is_daemon_set = WorkloadKind::of(&target.id) == Some(WorkloadKind::DaemonSet);
    let all_pods = is_daemon_set.then(|| {
        url.with(&[("tab", "rollout"), ("revision", &number.to_string()), ("from", ""), ("to", "")])
    });
    let undo = (!revision.is_current).then(|| {
        let right = right_to_update(&target);
        let undo = move |_| actions.roll_back(target.clone(), number);
        requiring_right(
            right,
            view! {
                <button type="button" class="button" aria-label=label on:click=undo>
                    {t!("undo")}
                </button>
            },
        )
    });
    let places = (revision.pods > 0).then(|| {
        view! {
            <a class:link=is_daemon_set href=all_pods>
                {t!("pod-count", count = revision.pods)}
            </a>
            " "
            {node_links(cluster, revision.nodes.iter(), revision.node_count)}
        }
    });
    let init_image = |reference: &String| {
        view! { <p>{image(reference)} <span class="text-xs text-muted">{t!("init-container", name = "")}</span></p> }
    };
    let init_images = revision.init_images.iter().map(init_image).collect_view();
    let first_made = revision.returned.map(
        |_| view! { <p class="text-xs text-muted">{t!("revision-returned")} " " {age(revision.created)}</p> },
    );
    view! {
        <tr>
            <th scope="row" class="tabular-nums">
                <span class="mr-1 font-medium">{number}</span>
                " "
                {revision.is_current.then(|| badge(Tone::Good, t!("revision-current")))}
                " "
                {revision.is_rejected.then(|| badge(Tone::Bad, t!("revision-rejected")))}
                {revision.is_aborted.then(|| badge(Tone::Warn, t!("revision-aborted")))}
            </th>
            <td
                class="min-w-24 lg:min-w-48 whitespace-normal wrap-anywhere"
                class=("text-muted", revision.cause.is_none())
            >
                {revision.cause.clone().unwrap_or_else(|| t!("none"))}
                " "
                {revision
                    .later_cause
                    .as_ref()
                    .map(|cause| {
                        view! { <p class="text-xs text-muted">{t!("later-cause", cause = cause)}</p> }
                    })}
                {first_made}
            </td>
            <td>{init_images} {images(&revision.images)}</td>
            <td class="min-w-32 whitespace-normal lg:min-w-72">{places}</td>
            <td class="number text-muted">{age(revision.returned.unwrap_or(revision.created))}</td>
            <td>{undo}</td>
        </tr>
    }
    .into_any()
}

/// `numbers` holds the revisions' numbers, newest first.
#[component]
fn Comparison(id: ObjectId, numbers: Memo<Vec<i64>>) -> impl IntoView {
    let url = use_url();
    let options = Signal::derive(move || {
        Vec::from_iter(numbers.read().iter().map(|number| (number.to_string(), number.to_string())))
    });
    let default_revision = move |position: usize| numbers.read().get(position).copied().unwrap_or(0);
    let pair = Memo::new(move |_| {
        [("from", 1), ("to", 0)]
            .map(|(key, position)| url.text(key).parse().unwrap_or_else(|_| default_revision(position)))
    });
    view! {
        <section class="card" aria-label=t!("comparison")>
            <div class="card-heading">
                <h2 class="mr-auto">{t!("comparison")}</h2>
                <Select
                    key="from"
                    label=t!("compare-from")
                    options
                    default=Signal::derive(move || default_revision(1).to_string())
                />
                <Select
                    key="to"
                    label=t!("compare-to")
                    options
                    default=Signal::derive(move || default_revision(0).to_string())
                />
            </div>
            <RevisionDiff id numbers=pair.into() />
        </section>
    }
}

/// The difference between the pod templates of two of a workload's revisions.
#[component]
pub fn RevisionDiff(id: ObjectId, numbers: Signal<[i64; 2]>) -> impl IntoView {
    let cluster = use_cluster();
    let lines = fetch(Duration::ZERO, move || Some(compare(cluster.clone(), id.clone(), numbers.get())));
    move || match &*lines.read() {
        Ok(lines) if lines.is_empty() => {
            view! { <p class="px-4 py-3 text-muted">{t!("no-difference")}</p> }.into_any()
        }
        Ok(lines) => diff(lines).into_any(),
        Err(problem) => problem_state(problem).into_any(),
    }
}
