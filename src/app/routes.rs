//! The route table. The HTML document around the app is in `server/html/app_page.rs`.

use leptos::prelude::*;
use leptos_router::{
    components::{ParentRoute, Route, Router, Routes},
    path,
};
use rollcall_model::api::{
    ConfigKind::{ConfigMap, Secret},
    WorkloadKind::{DaemonSet, Deployment, StatefulSet},
};

use super::lazy_registry::load_lazy_code;
use crate::{
    live::{self, InitialData},
    pages::{
        cluster::ClusterLayout,
        nodes::NodesPage,
        not_found::NoSuchPage,
        workloads::{detail_page, list_page},
    },
    shared::lazy::{
        LazyCode,
        LazyView::{self, *},
        lazy_view, provide_lazy_code,
    },
    ui::time::provide_clock,
};

/// `code` must be loaded already if the server has rendered a lazy view, or the page could not be hydrated.
#[component]
pub fn App(initial_data: InitialData, code: LazyCode) -> impl IntoView {
    provide_clock(initial_data.now());
    live::start(initial_data);
    provide_lazy_code(code, || Box::pin(load_lazy_code()));
    view! {
        <Router base=crate::paths::base()>
            <Routes fallback=NoSuchPage>
                <Route path=path!("/clusters") view=lazy_page(Clusters) />
                <Route path=path!("/compare") view=lazy_page(Compare) />
                <ParentRoute path=path!("/clusters/:cluster") view=ClusterLayout>
                    <Route path=path!("daemonsets") view=|| list_page(DaemonSet) />
                    <Route path=path!("daemonsets/new") view=lazy_page(Create(DaemonSet)) />
                    <Route path=path!("daemonsets/:namespace/:name") view=|| detail_page(DaemonSet) />
                    <Route path=path!("daemonsets/:namespace/:name/edit") view=lazy_page(Edit(DaemonSet)) />
                    <Route path=path!("deployments") view=|| list_page(Deployment) />
                    <Route path=path!("deployments/new") view=lazy_page(Create(Deployment)) />
                    <Route path=path!("deployments/:namespace/:name") view=|| detail_page(Deployment) />
                    <Route path=path!("deployments/:namespace/:name/edit") view=lazy_page(Edit(Deployment)) />
                    <Route path=path!("statefulsets") view=|| list_page(StatefulSet) />
                    <Route path=path!("statefulsets/new") view=lazy_page(Create(StatefulSet)) />
                    <Route path=path!("statefulsets/:namespace/:name") view=|| detail_page(StatefulSet) />
                    <Route
                        path=path!("statefulsets/:namespace/:name/edit")
                        view=lazy_page(Edit(StatefulSet))
                    />
                    <Route path=path!("pods") view=lazy_page(Pods) />
                    <Route path=path!("pods/:namespace/:name") view=lazy_page(Pod) />
                    <Route path=path!("pods/:namespace/:name/logs") view=lazy_page(PodLogs) />
                    <Route path=path!("configmaps") view=lazy_page(Configs(ConfigMap)) />
                    <Route path=path!("configmaps/new") view=lazy_page(CreateConfig(ConfigMap)) />
                    <Route path=path!("configmaps/:namespace/:name") view=lazy_page(Config(ConfigMap)) />
                    <Route path=path!("secrets") view=lazy_page(Configs(Secret)) />
                    <Route path=path!("secrets/new") view=lazy_page(CreateConfig(Secret)) />
                    <Route path=path!("secrets/:namespace/:name") view=lazy_page(Config(Secret)) />
                    <Route path=path!("coverage") view=lazy_page(Coverage) />
                    <Route path=path!("fleet") view=lazy_page(Fleet) />
                    <Route path=path!("timeline") view=lazy_page(Timeline) />
                    <Route path=path!("nodes") view=NodesPage />
                    <Route path=path!("nodes/:name") view=lazy_page(Node) />
                    <Route path=path!("join") view=lazy_page(Join) />
                    <Route path=path!("templates") view=lazy_page(Templates) />
                </ParentRoute>
            </Routes>
        </Router>
    }
}

/// Every lazy route gets a closure of the same type, so the router's generic code is compiled once for all of them.
fn lazy_page(page: LazyView) -> impl Fn() -> AnyView + Clone + Send + 'static {
    move || lazy_view(page.clone()).into_any()
}
