//! Every context of the kubeconfig, with its health.

use leptos::prelude::*;
use rollcall_model::view::{
    cluster::{Listed, Reachability},
    queries,
};

use super::sidebar::{Brand, Preferences};
use crate::{
    i18n::{describe, t},
    live, paths,
    ui::{
        heading::PageHeading,
        notice::{Tone, badge},
        table::{column, table, wide_column},
        text::breakable,
    },
};

#[component]
pub fn ClustersPage() -> impl IntoView {
    let clusters = live::watch(|| Some(queries::clusters()));
    let rows = |clusters: &Vec<Listed>| {
        let head =
            vec![column(t!("column-name")), column(t!("column-status")), wide_column(t!("column-message"))];
        table(t!("clusters"), head, clusters.iter().map(row).collect())
    };
    view! {
        <main class="mx-auto flex max-w-4xl flex-col gap-2 px-6 py-4">
            <div class="flex items-center justify-between">
                <Brand />
                <Preferences />
            </div>
            <PageHeading title=t!("clusters")>
                <a class="button" href=paths::at(paths::COMPARE) rel="external">
                    {t!("compare-clusters")}
                </a>
            </PageHeading>
            <div class="card">{clusters.show(rows)}</div>
        </main>
    }
}

fn row(Listed { name, health, needs_token }: &Listed) -> AnyView {
    let (tone, word, detail) = match health {
        Reachability::Checking => (Tone::Quiet, t!("cluster-checking"), String::new()),
        Reachability::Reachable => (Tone::Good, t!("cluster-reachable"), t!("cluster-reachable-help")),
        Reachability::Connected { version } => (Tone::Good, t!("cluster-connected"), version.clone()),
        Reachability::Down(problem) => (Tone::Bad, t!("cluster-down"), describe("problem", problem)),
    };
    let token_badge = needs_token.then(|| badge(Tone::Quiet, t!("cluster-needs-token")));
    view! {
        <tr>
            // This link loads a new page, so that nothing of one cluster carries over to another.
            <th scope="row">
                <a class="link font-mono font-medium" href=paths::home(name) rel="external">
                    {breakable(name)}
                </a>
            </th>
            <td>{badge(tone, word)}</td>
            <td class="whitespace-normal text-muted wrap-anywhere">{detail} " " {token_badge}</td>
        </tr>
    }
    .into_any()
}
