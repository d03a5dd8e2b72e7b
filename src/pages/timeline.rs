//! What has changed: in the whole cluster as a page, and for one workload or node as a tab.

use leptos::prelude::*;
use rollcall_model::{
    api::{ObjectId, WorkloadKind},
    cache::timeline::What,
    view::{
        events::Subject,
        queries,
        timeline::{Query, Row, Timeline},
    },
};

use crate::{
    address::{use_cluster, use_url},
    i18n::t,
    live,
    pages::rollout::RevisionDiff,
    shared::{
        rights::left_out_notes,
        timeline::{author, object_links, what_happened},
    },
    ui::{
        button::text_button,
        dialog::Dialog,
        field::{Select, TextFilter, Toggle},
        heading::PageHeading,
        notice::EmptyState,
        table::{column, pager, table, wide_column},
        time::{age, format_duration, now},
    },
};

const PERIODS: [u32; 5] = [900, 3600, 21_600, 86_400, 604_800];

/// A workload, and the numbers of the two revisions to compare.
type OpenDiff = RwSignal<Option<(ObjectId, [i64; 2])>>;

#[component]
pub fn TimelinePage() -> impl IntoView {
    view! {
        <PageHeading title=t!("timeline") />
        <TimelineCard of=None />
    }
}

/// Without a subject it shows the whole cluster, with filters.
#[component]
pub fn TimelineCard(of: Option<Subject>) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let has_filters = of.is_none();
    let timeline = live::watch(move || {
        let query = Query {
            seconds: url.text("period").parse().unwrap_or(0),
            hides_warnings: url.get("warnings").is_some(),
            page: url.page(),
            ..Query::default()
        };
        Some(queries::timeline(match of.clone() {
            Some(Subject::Node(node)) => Query { node, ..query },
            Some(Subject::Workload(kind, name)) => {
                Query { namespace: name.namespace, workload: name.name, workload_kind: Some(kind), ..query }
            }
            None => Query {
                namespace: url.text("namespace"),
                workload: url.text("workload"),
                node: url.text("node"),
                ..query
            },
        }))
    });
    let periods = PERIODS.map(|seconds| (seconds.to_string(), format_duration(seconds.into())));
    let periods = Vec::from_iter([(String::new(), t!("log-any-time"))].into_iter().chain(periods));
    let filters = has_filters.then(|| {
        let filter = |key: &'static str, label: String| view! { <TextFilter key label=label.clone() placeholder=label mono=true /> };
        [filter("namespace", t!("column-namespace")), filter("workload", t!("column-workload")), filter("node", t!("column-node"))]
    });
    let open_diff = OpenDiff::new(None);
    let rows = move |Timeline { page, left_out, .. }: &Timeline| {
        let head = vec![
            column(t!("timeline-when")),
            column(t!("column-object")),
            wide_column(t!("timeline-what")),
            column(t!("timeline-who")),
        ];
        let list = if page.total == 0 {
            view! { <EmptyState title=t!("timeline-empty")>{t!("timeline-empty-help")}</EmptyState> }
                .into_any()
        } else {
            table(
                t!("timeline"),
                head,
                page.rows.iter().map(|found| row(&cluster, found, open_diff)).collect(),
            )
        };
        (list, pager(url, page), left_out_notes(left_out))
    };
    let clock = now();
    let reach = move || {
        let [changes, warnings] = timeline
            .read(|found| [found.changes_since, found.warnings_since])?
            .map(|since| format_duration(clock.get() - since));
        let fewer_warnings = (warnings != changes).then(|| t!("timeline-warnings-reach", span = warnings));
        Some(view! { <p class="card-note">{t!("timeline-reach", span = changes)} " " {fewer_warnings}</p> })
    };
    let on_close = Callback::new(move |()| open_diff.set(None));
    let diff_dialog = move |(id, numbers): (ObjectId, [i64; 2])| {
        let title = t!("timeline-diff-title", name = &id.name, from = numbers[0], to = numbers[1]);
        view! {
            <Dialog title on_close wide=true>
                <div class="card">
                    <RevisionDiff id numbers=Signal::stored(numbers) />
                </div>
                <div class="action-bar">{text_button(t!("close"), move || on_close.run(()))}</div>
            </Dialog>
        }
    };
    view! {
        <section class="card" class:stale=timeline.is_stale aria-label=t!("timeline")>
            <div class="card-heading" role="search">
                <Select key="period" label=t!("log-since") options=periods />
                {filters}
                <Toggle key="warnings" label=t!("timeline-show-warnings") is_on_by_default=true />
            </div>
            {timeline.show(rows)}
            {reach}
        </section>
        {move || open_diff.get().map(diff_dialog)}
    }
}

fn row(cluster: &str, row: &Row, open_diff: OpenDiff) -> AnyView {
    let workload = WorkloadKind::named(&row.kind).zip(row.objects.first()).map(|(kind, name)| kind.id(name));
    let diff_button = workload.zip(row.revisions).map(|diff| {
        let label = t!("timeline-diff", from = diff.1[0], to = diff.1[1]);
        view! {
            <button type="button" class="link" on:click=move |_| open_diff.set(Some(diff.clone()))>
                {label}
            </button>
        }
    });
    let needs_nobody = matches!(
        row.what,
        What::Warning { .. } | What::Joined | What::Rebooted | What::Upgraded { .. } | What::Condition { .. }
    );
    let who = match author(row) {
        Some(name) => name.into_any(),
        None if needs_nobody => ().into_any(),
        None => view! {
            <span class="text-muted" title=t!("timeline-unknown-help")>
                {t!("timeline-unknown")}
            </span>
        }
        .into_any(),
    };
    view! {
        <tr>
            <td class="align-top tabular-nums">
                {age(row.at)} " " <span class="block text-xs text-muted">{row.time.clone()} " UTC"</span>
            </td>
            <td class="min-w-56 align-top whitespace-normal">{object_links(cluster, row)}</td>
            <td class="min-w-56 align-top whitespace-normal">{what_happened(&row.what)} " " {diff_button}</td>
            <td class="align-top">{who}</td>
        </tr>
    }
    .into_any()
}
