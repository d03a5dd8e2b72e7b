//! The current usage of one resource: its figures, the nodes that stand out, and the revisions side by side.

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, WorkloadKind},
    view::{
        events::Subject,
        usage::{Chart, Outlier, RevisionUsage},
    },
};

use crate::{
    i18n::{describe, t},
    paths,
    ui::table::{number_column, table, wide_column},
};

pub fn figures(Chart { resource, levels, now, .. }: &Chart, subject: &Subject) -> impl IntoView + use<> {
    let figure = |term: String, text: String| {
        view! {
            <div>
                <dt>{term}</dt>
                <dd class="text-base font-medium">{text}</dd>
            </div>
        }
    };
    let is_workload = matches!(subject, Subject::Workload(kind, _) if *kind != WorkloadKind::Pod);
    let used = now.median.map_or_else(|| t!("usage-unknown"), |amount| resource.roughly(amount));
    view! {
        <dl class="figures">
            {figure(if is_workload { t!("usage-median") } else { t!("usage-now") }, used)}
            {levels
                .iter()
                .map(|(level, amount)| figure(describe("level", level), resource.roughly(*amount)))
                .collect_view()}
            {is_workload.then(|| figure(t!("usage-reporting"), format!("{} / {}", now.reporting, now.pods)))}
        </dl>
    }
}

pub fn outliers(
    cluster: &str,
    subject: &Subject,
    Chart { resource, now, .. }: &Chart,
) -> Option<impl IntoView + use<>> {
    let Subject::Workload(_, of) = subject else { return None };
    let item = |Outlier { node, pod, amount }: &Outlier| {
        let href = paths::workload(cluster, WorkloadKind::Pod, &Name { name: pod.clone(), ..of.clone() })
            + "?tab=charts";
        view! {
            <li>
                <a class="chip link" href=href title=pod.clone()>
                    {format!("{node} {}", resource.roughly(*amount))}
                </a>
            </li>
        }
    };
    let title = t!("usage-outliers", count = now.outlier_count);
    (now.outlier_count > 0).then(|| {
        view! {
            <div class="flex flex-col gap-1.5 border-t border-line px-4 py-3">
                <h3 class="text-xs text-muted">{title}</h3>
                <ul class="chips" aria-label=t!("usage-outlying")>
                    {now.outliers.iter().map(item).collect_view()}
                </ul>
            </div>
        }
    })
}

pub fn revisions(Chart { resource, now, .. }: &Chart) -> Option<impl IntoView + use<>> {
    let row = |RevisionUsage { revision, pods, median, change }: &RevisionUsage| {
        view! {
            <tr>
                <td>{*revision}</td>
                <td class="number">{*pods}</td>
                <td class="number">{resource.roughly(*median)}</td>
                <td class="number font-medium">{change.map(|percent| format!("{percent:+}%"))}</td>
            </tr>
        }
        .into_any()
    };
    let head = vec![
        wide_column(t!("column-revision")),
        number_column(t!("column-pods")),
        number_column(t!("usage-median")),
        number_column(t!("usage-change")),
    ];
    let rows = now.revisions.iter().map(row).collect();
    (now.revisions.len() > 1).then(
        || view! { <div class="border-t border-line">{table(t!("usage-by-revision"), head, rows)}</div> },
    )
}
