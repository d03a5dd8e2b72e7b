//! The two pages, which find the text to start from.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    change::Edit, draft::Draft, manifest::to_yaml, problem::Problem, template, view::Name,
    workload::WorkloadKind,
};

use super::editor::{Start, Workbench};
use crate::{
    i18n::t,
    live::{
        request::{Answer, fetch},
        use_default_namespace,
    },
    pages::templates,
    paths,
    routes::{about_object, trail, use_cluster, use_url},
    shared::review,
    ui::{heading::PageHeading, notice::problem_state},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Origin {
    Blank,
    BuiltIn(String),
    Saved(String),
    CloneOf(String),
}

pub fn create_page(kind: WorkloadKind) -> impl IntoView {
    let (url, cluster) = (use_url(), StoredValue::new(use_cluster()));
    let trail = vec![(t!("workloads", kind = kind.name()), paths::workloads(&cluster.read_value(), kind))];
    let origin = Memo::new(move |_| {
        let named = url.get("template").map(Origin::BuiltIn).or(url.get("saved").map(Origin::Saved));
        (named.or(url.get("clone").map(Origin::CloneOf)).unwrap_or(Origin::Blank), url.text("namespace"))
    });
    let workbench = move |(origin, namespace): (Origin, String)| {
        let (cluster, key) =
            (cluster.get_value(), format!("{}new/{namespace}/{}", key_prefix(kind), origin.key()));
        let namespace = if namespace.is_empty() { use_default_namespace() } else { namespace };
        let start = Start {
            key,
            kind,
            back: paths::workloads(&cluster, kind),
            namespace: namespace.clone(),
            ..Start::default()
        };
        opening(move || {
            let (text, start) =
                (origin.clone().text(kind, cluster.clone(), namespace.clone()), start.clone());
            async move { Ok(text.await?.map(|text| Start { text, ..start })) }
        })
    };
    view! {
        <PageHeading title=t!("apply-create", kind = kind.name()) trail>
            <a class="button" hidden=kind != WorkloadKind::DaemonSet href=move || paths::templates(&cluster.read_value(), &url.text("namespace"))>{t!("use-a-template")}</a>
        </PageHeading>
        <For each=move || [origin.get()] key=Clone::clone children=workbench />
    }
}

impl Origin {
    fn key(&self) -> String {
        match self {
            Self::Blank => "blank".into(),
            Self::BuiltIn(name) => format!("template/{name}"),
            Self::Saved(name) => format!("saved/{name}"),
            Self::CloneOf(name) => format!("clone/{name}"),
        }
    }

    async fn text(self, kind: WorkloadKind, cluster: String, namespace: String) -> Answer<String> {
        Ok(match self {
            Self::Blank => Ok(template::blank(kind)),
            Self::BuiltIn(wanted) => template::BUILT_IN
                .iter()
                .find(|(key, _)| *key == wanted)
                .map(|(_, text)| (*text).into())
                .ok_or(Problem::NotFound),
            Self::Saved(wanted) => templates::list_templates(cluster).await?.and_then(|all| {
                all.into_iter().find(|saved| saved.target.id.name == wanted).ok_or(Problem::NotFound)?.text
            }),
            Self::CloneOf(name) => {
                review::open(cluster, kind.id(&Name { namespace, name })).await?.map(|edit| {
                    to_yaml(&template::copy_of(Draft::open(&edit.yaml, None).unwrap_or_default().workload()))
                })
            }
        })
    }
}

/// Of the key that a draft is stored under.
fn key_prefix(kind: WorkloadKind) -> &'static str {
    if kind == WorkloadKind::DaemonSet { "" } else { kind.name() }
}

pub fn edit_page(kind: WorkloadKind) -> impl IntoView {
    about_object(move |name| editing(kind, name))
}

fn editing(kind: WorkloadKind, name: Name) -> impl IntoView {
    let cluster = use_cluster();
    let (title, trail) = (
        t!("edit-title", name = &name.name),
        trail(&cluster, kind, &name.namespace, Some(name.name.clone())),
    );
    let (key, back) = (format!("{}edit/{name}", key_prefix(kind)), paths::workload(&cluster, kind, &name));
    let start = Start { key, kind, back, namespace: name.namespace.clone(), ..Start::default() };
    let workbench = opening(move || {
        let (opened, start) = (review::open(cluster.clone(), kind.id(&name)), start.clone());
        async move {
            Ok(opened.await?.map(|edit: Edit| Start { text: edit.yaml.clone(), edit: Some(edit), ..start }))
        }
    });
    view! { <PageHeading title trail /> {workbench} }
}

/// Discarding a draft opens the workbench again, on what the cluster has by then.
fn opening<F: Future<Output = Answer<Start>> + 'static>(open: impl Fn() -> F + 'static) -> impl IntoView {
    let again = Trigger::new();
    let start = fetch(Duration::ZERO, move || {
        again.track();
        Some(open())
    });
    let opened = StoredValue::new(0_usize);
    let numbered = move || {
        opened.update_value(|count| *count += 1);
        [(opened.get_value(), start.get())]
    };
    let show = move |(_, start): (usize, Result<Start, Problem>)| match start {
        Ok(start) => {
            view! { <Workbench start on_discard=Callback::new(move |()| again.notify()) /> }.into_any()
        }
        Err(problem) => problem_state(&problem).into_any(),
    };
    view! { <For each=numbered key=|(number, _)| *number children=show /> }
}
