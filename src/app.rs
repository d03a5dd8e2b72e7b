//! The routes. The document around them is in `server/page.rs`.

use leptos::prelude::*;
use leptos_router::{
    components::{ParentRoute, Route, Router, Routes},
    path,
};
use rollcall_model::{
    config::ConfigKind::{ConfigMap, Secret},
    workload::WorkloadKind::{DaemonSet, Deployment, StatefulSet},
};

use crate::{
    live,
    pages::{
        NoSuchPage,
        authoring::{create_page, edit_page},
        cluster::{ClustersPage, Frame},
        configs,
        daemonsets::CoveragePage,
        logs::LogsPage,
        nodes::{JoinPage, NodePage, NodesPage},
        pods::{PodPage, PodsPage},
        templates::TemplatesPage,
        workloads::{detail_page, list_page},
    },
    ui::time::provide_clock,
};

#[component]
pub fn App() -> impl IntoView {
    provide_clock(live::start().now());
    view! {
        <Router base=crate::paths::base()>
            <Routes fallback=NoSuchPage>
                <Route path=path!("/clusters") view=ClustersPage />
                <ParentRoute path=path!("/clusters/:cluster") view=Frame>
                    <Route path=path!("daemonsets") view=|| list_page(DaemonSet) />
                    <Route path=path!("daemonsets/new") view=|| create_page(DaemonSet) />
                    <Route path=path!("daemonsets/:namespace/:name") view=|| detail_page(DaemonSet) />
                    <Route path=path!("daemonsets/:namespace/:name/edit") view=|| edit_page(DaemonSet) />
                    <Route path=path!("deployments") view=|| list_page(Deployment) />
                    <Route path=path!("deployments/new") view=|| create_page(Deployment) />
                    <Route path=path!("deployments/:namespace/:name") view=|| detail_page(Deployment) />
                    <Route path=path!("deployments/:namespace/:name/edit") view=|| edit_page(Deployment) />
                    <Route path=path!("statefulsets") view=|| list_page(StatefulSet) />
                    <Route path=path!("statefulsets/new") view=|| create_page(StatefulSet) />
                    <Route path=path!("statefulsets/:namespace/:name") view=|| detail_page(StatefulSet) />
                    <Route path=path!("statefulsets/:namespace/:name/edit") view=|| edit_page(StatefulSet) />
                    <Route path=path!("pods") view=PodsPage />
                    <Route path=path!("pods/:namespace/:name") view=PodPage />
                    <Route path=path!("pods/:namespace/:name/logs") view=LogsPage />
                    <Route path=path!("configmaps") view=|| configs::list_page(ConfigMap) />
                    <Route path=path!("configmaps/new") view=|| configs::create_page(ConfigMap) />
                    <Route path=path!("configmaps/:namespace/:name") view=|| configs::detail_page(ConfigMap) />
                    <Route path=path!("secrets") view=|| configs::list_page(Secret) />
                    <Route path=path!("secrets/new") view=|| configs::create_page(Secret) />
                    <Route path=path!("secrets/:namespace/:name") view=|| configs::detail_page(Secret) />
                    <Route path=path!("coverage") view=CoveragePage />
                    <Route path=path!("nodes") view=NodesPage />
                    <Route path=path!("nodes/:name") view=NodePage />
                    <Route path=path!("join") view=JoinPage />
                    <Route path=path!("templates") view=TemplatesPage />
                </ParentRoute>
            </Routes>
        </Router>
    }
}
