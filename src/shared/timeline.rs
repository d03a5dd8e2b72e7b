//! The rows of a timeline, which a diagnosis shows too.

use leptos::prelude::*;
use rollcall_model::{
    api::{ConfigKind, Name, WorkloadKind},
    cache::timeline::{TemplateChange, What},
    view::timeline::{Author, Row},
};

use crate::{
    i18n::{describe, t},
    paths,
    ui::{
        notice::{Tone, and_more, badge},
        text::breakable,
    },
};

pub fn object_links(cluster: &str, row: &Row) -> AnyView {
    let link = |name: &Name| {
        let config = ConfigKind::ALL.into_iter().find(|kind| kind.name() == row.kind);
        let address = match (WorkloadKind::named(&row.kind), config) {
            _ if row.what == What::Deleted => None,
            (Some(kind), _) => Some(paths::workload(cluster, kind, name)),
            (_, Some(kind)) => Some(paths::config(cluster, kind, name)),
            _ => (row.kind == "Node").then(|| paths::node(cluster, &name.name)),
        };
        let text = breakable(&if row.kind == "Node" { name.name.clone() } else { name.to_string() });
        let (is_link, has_several) = (address.is_some(), row.count > 1);
        view! {
            <a class="mr-1 font-mono" class:link=is_link class:block=has_several href=address>
                {text}
            </a>
            " "
        }
    };
    let links = row.objects.iter().map(link).collect_view();
    view! {
        <span class="text-muted">{row.kind.clone()}</span>
        " "
        {links}
        {and_more(row.count - row.objects.len())}
    }
    .into_any()
}

pub fn what_happened(what: &What) -> AnyView {
    let sentence = breakable(&describe("happened", what));
    let mark = match what {
        What::Warning { .. } => Some(badge(Tone::Warn, t!("timeline-warning"))),
        What::GuardFailed { .. } | What::Condition { is_bad: true, .. } => {
            Some(badge(Tone::Bad, t!("timeline-problem")))
        }
        _ => None,
    };
    let details = match what {
        What::Template { how, images, cause } => vec![
            (!images.is_empty()).then(|| t!("timeline-images", images = images)),
            (!cause.is_empty()).then(|| {
                if *how == TemplateChange::Reload {
                    cause.clone()
                } else {
                    t!("timeline-cause", cause = cause)
                }
            }),
        ],
        What::Revision { images } => vec![Some(t!("timeline-images", images = images))],
        What::GuardFailed { node, .. } => {
            vec![(!node.is_empty()).then(|| t!("timeline-failed-on", node = node))]
        }
        What::Warning { count, .. } => {
            vec![(*count > 1).then(|| t!("timeline-repeats", count = *count))]
        }
        _ => Vec::new(),
    };
    let detail = |text: String| {
        view! {
            " "
            <span class="text-muted">{breakable(&text)}</span>
        }
    };
    view! {
        {mark}
        " "
        {sentence}
        {details.into_iter().flatten().map(detail).collect_view()}
    }
    .into_any()
}

pub fn author(row: &Row) -> Option<String> {
    match (&row.author, &row.what) {
        (Some(Author::Person(name)), _) => Some(t!("timeline-person", name = name)),
        (Some(Author::Manager(name)), _) => Some(name.clone()),
        (
            None,
            What::GuardStarted { .. }
            | What::GuardWaits { .. }
            | What::GuardPassed { .. }
            | What::GuardFailed { .. },
        ) => Some(t!("timeline-guard")),
        (None, _) => None,
    }
}

/// The changes that came just before a pod's trouble.
pub fn changes_before(cluster: &str, changes: &[Row]) -> Option<AnyView> {
    let line = |change: &Row| {
        let by = author(change).map(|name| t!("timeline-by", name = name));
        view! {
            <li>
                <span class="mr-1 text-muted tabular-nums">{change.time.clone()} " UTC"</span>
                " "
                {object_links(cluster, change)}
                {what_happened(&change.what)}
                " "
                <span class="text-muted">{by}</span>
            </li>
        }
    };
    (!changes.is_empty()).then(|| {
        view! {
            <div class="border-l-2 border-line pl-3">
                <p class="text-xs font-medium">{t!("timeline-before-trouble")}</p>
                <ul aria-label=t!("timeline-before-trouble")>{changes.iter().map(line).collect_view()}</ul>
            </div>
        }
        .into_any()
    })
}
