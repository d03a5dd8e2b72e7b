//! The page of one node.

use leptos::prelude::*;
use rollcall_model::{
    api::{Kind, Name, ObjectId, Target, WorkloadKind},
    object::Condition,
    view::{
        events::Subject,
        explain::Group,
        nodes::{Detail, Usage},
        pods::Scope,
        queries,
    },
};

use super::{
    actions::NodeActions,
    badges::{meter, node_badges, usage_text},
    drain::DrainProgress,
};
use crate::{
    address::{object_page, use_cluster, use_url},
    i18n::{describe_node, t},
    live::{self, Live},
    pages::{
        object::{EventsTab, YamlTab},
        pods::PodTable,
        shell::NodeShellTab,
        timeline::TimelineCard,
        usage::UsageTab,
    },
    paths,
    shared::{
        badges::{live_badge, verdict_badge},
        fixes::NodeFixes,
        open_dialog::NodeDialog,
        rights::left_out_notes,
        scheduling::group_notes,
    },
    ui::{
        facts::{chips, fact, pairs},
        heading::PageHeading,
        notice::{Tone, problem_state},
        tabs::tabs,
        text::breakable,
        time::age,
    },
};

#[component]
pub fn NodePage() -> impl IntoView {
    object_page(page)
}

fn page(Name { name, .. }: Name) -> impl IntoView {
    let url = use_url();
    let cluster = use_cluster();
    let title = name.clone();
    let list = paths::nodes(&cluster);
    let breadcrumbs = vec![(t!("nodes"), list.clone())];
    let (tab, tab_links) = tabs(
        paths::node(&cluster, &name),
        vec![
            ("charts", t!("tab-charts")),
            ("events", t!("tab-events")),
            ("timeline", t!("timeline")),
            ("terminal", t!("terminal")),
            ("yaml", t!("tab-yaml")),
        ],
    );
    let name = StoredValue::new(name);
    let detail = live::watch(move || Some(queries::node(name.get_value())));
    let problem = Memo::new(move |_| detail.problem());
    let version = Signal::derive(move || detail.read(|detail| detail.resource_version.clone()));
    let node = detail.memo(|detail| Some(detail.row.target()));
    let targets = move || Vec::from_iter(node.get());
    let actions = NodeActions::new(targets, Callback::new(move |()| url.go(list.clone())));
    let status = move || move || detail.read(|detail| node_badges(&detail.row));
    let is_cordoned = move || detail.read(|detail| detail.row.cordoned).or(Some(false));
    view! {
        <PageHeading title breadcrumbs status>
            {actions.buttons(is_cordoned)}
        </PageHeading>
        {tab_links}
        {move || match (problem.get(), tab.get()) {
            (Some(problem), _) => problem_state(&problem).into_any(),
            (_, Some("charts")) => view! { <UsageTab of=Subject::Node(name.get_value()) /> }.into_any(),
            (_, Some("events")) => view! { <EventsTab of=Subject::Node(name.get_value()) /> }.into_any(),
            (_, Some("terminal")) => view! { <NodeShellTab node /> }.into_any(),
            (_, Some("timeline")) => {
                view! { <TimelineCard of=Some(Subject::Node(name.get_value())) /> }.into_any()
            }
            (_, Some(_)) => view! { <YamlTab id=ObjectId::node(&name.read_value()) version /> }.into_any(),
            (_, None) => view! { <Overview name=name.get_value() detail actions /> }.into_any(),
        }}
        {actions.dialogs()}
    }
}

#[component]
fn Overview(name: String, detail: Live<Detail>, actions: NodeActions) -> impl IntoView {
    let cluster = use_cluster();
    let fixes = NodeFixes::new();
    let target = Memo::new(move |_| {
        Vec::from_iter(detail.read(|detail| detail.row.cordoned.then(|| detail.row.target())).flatten())
    });
    let daemon_set = move |(target, group): &(Target, Group)| {
        let name =
            Name { namespace: target.id.namespace.clone().unwrap_or_default(), name: target.id.name.clone() };
        let href = paths::workload(&cluster, WorkloadKind::DaemonSet, &name);
        let needs_explaining = !group.account.reasons.is_empty() || group.account.is_gap();
        let why = needs_explaining.then(|| breakable(&describe_node(&group.account)));
        view! {
            <li>
                <div>{verdict_badge(&group.account)}</div>
                <div class="flex flex-col gap-1">
                    <p class="wrap-anywhere">
                        <a class="link mr-2 font-mono font-medium" href=href>
                            {name.to_string()}
                        </a>
                        " "
                        <span class="text-muted">{why}</span>
                    </p>
                    {group_notes(&cluster, group)}
                </div>
                {fixes.folded_buttons(target, group)}
            </li>
        }
    };
    let title = || t!("workloads", kind = WorkloadKind::DaemonSet.name());
    view! {
        <div class="mb-4 flex flex-col gap-4 empty:hidden">
            <DrainProgress nodes=target on_go_on=Callback::new(move |()| actions.open(NodeDialog::Drain)) />
        </div>
        <div class="flex flex-col gap-4" class:stale=detail.is_stale>
            {detail.show(|detail| (usage(detail), conditions(&detail.conditions), facts(detail)))}
            <section class="card" aria-label=title()>
                <div class="card-heading">
                    <h2>{title()}</h2>
                </div>
                {detail
                    .show(move |detail| {
                        view! {
                            <ul class="verdicts readings">
                                {detail.daemon_sets.iter().map(&daemon_set).collect_view()}
                            </ul>
                            {detail
                                .daemon_sets
                                .is_empty()
                                .then(|| view! { <p class="px-4 py-3 text-muted">{t!("none")}</p> })}
                            {left_out_notes(&detail.left_out)}
                        }
                    })}
            </section>
            <PodTable scope=Scope::OnNode(name) />
        </div>
        {fixes.dialog()}
    }
}

fn usage(detail: &Detail) -> Option<impl IntoView + use<>> {
    let line = |usage: &Usage| {
        view! {
            <div>
                <dt class="font-mono">{usage.resource.clone()}</dt>
                <dd>{meter(usage)} " " <p class="text-muted">{usage_text(usage)}</p></dd>
            </div>
        }
    };
    let all = detail.row.usage.as_ref()?.iter().chain(&detail.other_usage);
    Some(view! {
        <section class="card" aria-label=t!("requested")>
            <div class="card-heading">
                <h2>{t!("requested")}</h2>
            </div>
            <dl class="figures readings sm:[&_.meter]:w-36">{all.map(line).collect_view()}</dl>
        </section>
    })
}

fn conditions(conditions: &[Condition]) -> impl IntoView + use<> {
    let row = |condition: &Condition| {
        view! {
            <tr class="first:border-0">
                <th scope="row" class="font-mono">
                    {condition.name.clone()}
                </th>
                <td>{live_badge(&[Kind::Nodes], condition_tone(condition), condition.status.clone())}</td>
                <td class="w-full whitespace-normal text-muted wrap-anywhere">
                    {breakable(&condition.message)}
                </td>
                <td class="number text-muted">{condition.since.map(age)}</td>
            </tr>
        }
    };
    view! {
        <section class="card">
            <div class="card-heading">
                <h2>{t!("conditions")}</h2>
            </div>
            <table class="data-table" aria-label=t!("conditions")>
                <tbody>{conditions.iter().map(row).collect_view()}</tbody>
            </table>
        </section>
    }
}

fn facts(Detail { row, labels, machine, .. }: &Detail) -> impl IntoView + use<> {
    let reported = [
        (t!("address"), &machine.address),
        (t!("kubelet"), &machine.kubelet),
        (t!("system"), &machine.system),
        (t!("runtime"), &machine.runtime),
    ];
    let reported = reported
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(term, text)| fact(term, text.clone()));
    view! {
        <section class="card" aria-label=t!("spec")>
            <dl class="facts">
                {fact(t!("roles"), chips(row.roles.clone()))} {fact(t!("taints"), chips(row.taints.clone()))}
                {fact(t!("labels"), chips(pairs(labels)))} {reported.collect_view()}
                {fact(t!("column-age"), age(row.created))}
            </dl>
        </section>
    }
}

fn condition_tone(condition: &Condition) -> Tone {
    match condition.shows_problem() {
        Some(true) => Tone::Bad,
        Some(false) => Tone::Good,
        None => Tone::Quiet,
    }
}
