//! The pages that create and edit a workload. Each loads the text that the editor starts from.

use std::time::Duration;

use leptos::prelude::*;
use rollcall_model::{
    api::{Name, Problem, WorkloadKind},
    change::Edit,
    document::manifest::to_yaml,
    editor::{draft::Draft, template},
};

use super::editor::{InitialDocument, WorkloadEditor};
use crate::{
    address::{object_page, use_cluster, use_url, workload_breadcrumbs},
    i18n::t,
    live::{
        request::{ServerResult, fetch},
        use_default_namespace,
    },
    pages::templates,
    paths,
    shared::review,
    ui::{heading::PageHeading, notice::problem_state},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum DocumentSource {
    Blank,
    BuiltIn(String),
    Saved(String),
    CloneOf(String),
}

pub fn create_page(kind: WorkloadKind) -> impl IntoView {
    let url = use_url();
    let cluster = StoredValue::new(use_cluster());
    let breadcrumbs =
        vec![(t!("workloads", kind = kind.name()), paths::workloads(&cluster.read_value(), kind))];
    let source = Memo::new(move |_| {
        let named =
            url.get("template").map(DocumentSource::BuiltIn).or(url.get("saved").map(DocumentSource::Saved));
        (
            named.or(url.get("clone").map(DocumentSource::CloneOf)).unwrap_or(DocumentSource::Blank),
            url.text("namespace"),
        )
    });
    let editor = move |(source, namespace): (DocumentSource, String)| {
        let cluster = cluster.get_value();
        let key = format!("{}new/{namespace}/{}", key_prefix(kind), source.key());
        let namespace = if namespace.is_empty() { use_default_namespace() } else { namespace };
        let initial = InitialDocument {
            key,
            kind,
            back: paths::workloads(&cluster, kind),
            namespace: namespace.clone(),
            ..InitialDocument::default()
        };
        load_editor(move || {
            let text = source.clone().text(kind, cluster.clone(), namespace.clone());
            let initial = initial.clone();
            async move { Ok(text.await?.map(|text| InitialDocument { text, ..initial })) }
        })
    };
    let templates_href = move || paths::templates(&cluster.read_value(), &url.text("namespace"));
    view! {
        <PageHeading title=t!("apply-create", kind = kind.name()) breadcrumbs>
            <a class="button" hidden=kind != WorkloadKind::DaemonSet href=templates_href>
                {t!("use-a-template")}
            </a>
        </PageHeading>
        <For each=move || [source.get()] key=Clone::clone children=editor />
    }
}

impl DocumentSource {
    fn key(&self) -> String {
        match self {
            Self::Blank => "blank".into(),
            Self::BuiltIn(name) => format!("template/{name}"),
            Self::Saved(name) => format!("saved/{name}"),
            Self::CloneOf(name) => format!("clone/{name}"),
        }
    }

    async fn text(self, kind: WorkloadKind, cluster: String, namespace: String) -> ServerResult<String> {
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

/// The start of the key that a draft is stored under.
fn key_prefix(kind: WorkloadKind) -> &'static str {
    if kind == WorkloadKind::DaemonSet { "" } else { kind.name() }
}

pub fn edit_page(kind: WorkloadKind) -> impl IntoView {
    object_page(move |name| edit_workload(kind, name))
}

fn edit_workload(kind: WorkloadKind, name: Name) -> impl IntoView {
    let cluster = use_cluster();
    let title = t!("edit-title", name = &name.name);
    let breadcrumbs = workload_breadcrumbs(&cluster, kind, &name.namespace, Some(name.name.clone()));
    let key = format!("{}edit/{name}", key_prefix(kind));
    let back = paths::workload(&cluster, kind, &name);
    let initial =
        InitialDocument { key, kind, back, namespace: name.namespace.clone(), ..InitialDocument::default() };
    let editor = load_editor(move || {
        let opened = review::open(cluster.clone(), kind.id(&name));
        let initial = initial.clone();
        async move {
            Ok(opened.await?.map(|edit: Edit| InitialDocument {
                text: edit.yaml.clone(),
                edit: Some(edit),
                ..initial
            }))
        }
    });
    view! {
        <PageHeading title breadcrumbs />
        {editor}
    }
}

/// Shows the editor once its document has loaded. Discarding a draft loads the document again, as the cluster has it
/// by then.
fn load_editor<F: Future<Output = ServerResult<InitialDocument>> + 'static>(
    open: impl Fn() -> F + 'static,
) -> impl IntoView {
    let reload = Trigger::new();
    let initial = fetch(Duration::ZERO, move || {
        reload.track();
        Some(open())
    });
    let opened = StoredValue::new(0_usize);
    let numbered = move || {
        opened.update_value(|count| *count += 1);
        [(opened.get_value(), initial.get())]
    };
    let show = move |(_, initial): (usize, Result<InitialDocument, Problem>)| match initial {
        Ok(initial) => {
            view! { <WorkloadEditor initial on_discard=Callback::new(move |()| reload.notify()) /> }
                .into_any()
        }
        Err(problem) => problem_state(&problem).into_any(),
    };
    view! { <For each=numbered key=|(number, _)| *number children=show /> }
}
