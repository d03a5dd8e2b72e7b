//! The list of one kind of workload.

use leptos::prelude::*;
use rollcall_model::{
    api::{
        ObjectId, Problem, WorkloadKind,
        right::{Right, Verb},
    },
    view::{
        Page,
        list::{Column, Query, Row},
        queries,
    },
};

use crate::{
    address::{UrlState, use_cluster, use_url},
    browser,
    i18n::t,
    live::{self, use_default_namespace},
    pages::daemonsets::NeedsAttention,
    paths,
    shared::{
        badges::health_badge,
        image::images,
        lazy::{LazyView, lazy_view},
        pod_spec::older_pods_note,
        rights::{link_requiring_right, requiring_right},
    },
    ui::{
        button::text_button,
        field::{Select, TextFilter},
        heading::PageHeading,
        notice::{Callout, EmptyState, Tone, no_matches, problem_state},
        table::{Align, Selection, Sorting, pager, sort_heading},
        time::age,
    },
};

pub fn list_page(kind: WorkloadKind) -> impl IntoView {
    let url = use_url();
    let cluster = StoredValue::new(use_cluster());
    let query = Memo::new(move |_| Query {
        kind,
        namespace: url.get("namespace"),
        search: url.text("search"),
        selector: url.text("selector"),
        sort: url.choice("sort").unwrap_or_default(),
        descending: url.text("order") == "desc",
        page: url.page(),
    });
    let list = live::watch(move || Some(queries::workloads(query.get())));
    let limited = Memo::new(move |_| list.read(|list| list.limited) == Some(true));
    let namespaces = Memo::new(move |_| {
        let known = list.read(|list| list.namespaces.clone()).unwrap_or_default();
        [(
            String::new(),
            if limited.get() { t!("your-namespaces", count = known.len()) } else { t!("all-namespaces") },
        )]
        .into_iter()
        .chain(known.into_iter().map(|name| (name.clone(), name)))
        .collect()
    });
    let working_in = list
        .memo(move |list| url.get("namespace").filter(|name| list.limited && list.namespaces.contains(name)));
    Effect::new(move || {
        if let Some(namespace) = working_in.get() {
            browser::remember_namespace(&namespace);
        }
    });
    let total = move || {
        list.read(|list| {
            list.page.as_ref().ok().map(|page| t!("workload-count", count = page.total, kind = kind.name()))
        })
    };
    let namespace =
        Memo::new(move |_| url.get("namespace").or_else(|| limited.get().then(use_default_namespace)));
    let right_to = move |verb| {
        Right::new(verb, kind.cached(), Some(&namespace.get().unwrap_or_else(use_default_namespace)))
    };
    let create = move |view: &'static str, class, label: String| {
        let href = move || {
            paths::new_workload(
                &cluster.read_value(),
                kind,
                &[("namespace", &namespace.get().unwrap_or_default()), ("view", view)],
            )
        };
        move || link_requiring_right(right_to(Verb::Create), class, label.clone(), move || Some(href()))
    };
    let selection = Selection::<ObjectId>::new();
    let relabelling = RwSignal::new(false);
    let title = t!("workloads", kind = kind.name());
    let stop_relabelling = Callback::new(move |()| relabelling.set(false));
    view! {
        <PageHeading title>
            {create("yaml", "button", t!("create-from-yaml"))}
            {create("", "button primary", t!("apply-create", kind = kind.name()))}
        </PageHeading>
        <Show when=move || limited.get()>
            <NamespacePrompt kind />
        </Show>
        {(kind == WorkloadKind::DaemonSet).then(NeedsAttention)}
        <div class="card overflow-clip" class:stale=list.is_stale>
            <div class="card-heading" role="search">
                <Select key="namespace" label=t!("column-namespace") options=namespaces />
                <TextFilter key="search" label=t!("search") placeholder=t!("search-workloads") />
                <TextFilter
                    key="selector"
                    label=t!("label-selector")
                    placeholder=t!("label-selector-example")
                    mono=true
                />
                <span class="ml-auto text-muted" role="status">
                    {total}
                </span>
            </div>
            {list
                .show(move |list| match &list.page {
                    Ok(page) if page.total == 0 => empty(&cluster.read_value(), &query.read()).into_any(),
                    Ok(page) => table(&cluster.read_value(), url, &query.read(), page, selection).into_any(),
                    Err(Problem::CannotList { .. }) if query.read().namespace.is_none() => {
                        view! {
                            <EmptyState title=t!(
                                "no-namespace-yet"
                            )>{t!("no-namespace-yet-help")}</EmptyState>
                        }
                            .into_any()
                    }
                    Err(problem) => problem_state(problem).into_any(),
                })}
            {selection.bar(move || relabel_button(kind, selection, relabelling))}
        </div>
        <Show when=move || {
            relabelling.get()
        }>{lazy_view(LazyView::RelabelDialog(untrack(|| selection.items()), stop_relabelling))}</Show>
    }
}

/// The right is checked in the first selected workload's namespace. The plan names any other workload that is
/// refused.
fn relabel_button(
    kind: WorkloadKind,
    selection: Selection<ObjectId>,
    is_open: RwSignal<bool>,
) -> impl IntoView {
    let namespace = Memo::new(move |_| selection.items().first().and_then(|id| id.namespace.clone()));
    move || {
        let right = Right::new(Verb::Update, kind.cached(), namespace.get().as_deref());
        requiring_right(right, text_button(t!("edit-labels"), move || is_open.set(true)))
    }
}

/// The server finds the namespaces of a user who may list namespaces. Any other user has to name theirs.
#[component]
fn NamespacePrompt(kind: WorkloadKind) -> impl IntoView {
    let url = use_url();
    let typed = RwSignal::new(String::new());
    view! {
        <form
            class="mb-3"
            on:submit=move |event| {
                event.prevent_default();
                url.set(&[("namespace", typed.read().trim())]);
            }
        >
            <Callout tone=Tone::Quiet>
                <div class="flex flex-wrap items-center gap-2">
                    <p class="mr-auto">{t!("limited-namespaces", kind = kind.name())}</p>
                    <input
                        class="input font-mono"
                        aria-label=t!("other-namespace")
                        placeholder=t!("other-namespace")
                        maxlength="63"
                        bind:value=typed
                    />
                    <button type="submit" class="button">
                        {t!("open-namespace")}
                    </button>
                </div>
            </Callout>
        </form>
    }
}

fn empty(cluster: &str, query: &Query) -> impl IntoView + use<> {
    let all = paths::workloads(cluster, query.kind);
    let kind = query.kind.name();
    if query.namespace.is_none() && query.search.is_empty() && query.selector.is_empty() {
        let help = t!("no-workloads-help", kind = kind);
        view! { <EmptyState title=t!("no-workloads", kind = kind)>{help}</EmptyState> }.into_any()
    } else {
        no_matches(all)
    }
}

fn table(
    cluster: &str,
    url: UrlState,
    query: &Query,
    page: &Page<Row>,
    selection: Selection<ObjectId>,
) -> impl IntoView + use<> {
    let sorting = Sorting { column: query.sort, descending: query.descending };
    let heading = |column: Column, align| sort_heading(url, column, sorting, align);
    let all_ids = page.rows.iter().map(|row| query.kind.id(&row.name)).collect();
    let counts = [Column::Desired, Column::Current, Column::Ready, Column::Updated, Column::Available];
    view! {
        <div class="overflow-x-auto">
            <table class="data-table" aria-label=t!("workloads", kind = query.kind.name())>
                <thead>
                    <tr>
                        <td class="w-0">{selection.checkbox(t!("select-all"), all_ids)}</td>
                        {[Column::Name, Column::Namespace, Column::Status]
                            .map(|column| heading(column, Align::Text))}
                        {counts.map(|column| heading(column, Align::Number))}
                        <th scope="col" class="max-xl:hidden">
                            {t!("column-images")}
                        </th>
                        {heading(Column::Age, Align::Number)}
                    </tr>
                </thead>
                <tbody>
                    {page
                        .rows
                        .iter()
                        .map(|workload| row(cluster, query.kind, workload, selection))
                        .collect_view()}
                </tbody>
            </table>
        </div>
        {pager(url, page)}
    }
}

fn row(
    cluster: &str,
    kind: WorkloadKind,
    row: &Row,
    selection: Selection<ObjectId>,
) -> impl IntoView + use<> {
    let counts = row.counts;
    let count = |count: u32| {
        let class = if count < counts.desired { "number font-semibold text-warn" } else { "number" };
        view! { <td class=class>{count}</td> }
    };
    let href = paths::workload(cluster, kind, &row.name);
    view! {
        <tr>
            <td>
                {selection.checkbox(t!("select-one", name = row.name.to_string()), vec![kind.id(&row.name)])}
            </td>
            <th scope="row">
                <a class="link font-mono font-medium" href=href>
                    {row.name.name.clone()}
                </a>
            </th>
            <td class="font-mono">{row.name.namespace.clone()}</td>
            <td>{health_badge(kind, row.health)}</td>
            {[counts.desired, counts.current, counts.ready, counts.updated, counts.available].map(count)}
            <td class="w-1/3 max-xl:hidden">
                {images(&row.images)} {row.older_pods.as_ref().map(older_pods_note)}
            </td>
            <td class="number text-muted">{age(row.created)}</td>
        </tr>
    }
}
