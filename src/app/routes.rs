//! The routes. The document around them is in `server/html/app_page.rs`.

use leptos::prelude::*;
use leptos_router::{
    components::{ParentRoute, Route, Router, Routes},
    path,
};
use rollcall_model::{
    config::ConfigKind::{ConfigMap, Secret},
    workload::WorkloadKind::{DaemonSet, Deployment, StatefulSet},
};

use super::lazy_registry::load_lazy_code;
use crate::{
    live::{self, Seed},
    pages::{
        cluster::Frame,
        nodes::NodesPage,
        not_found::NoSuchPage,
        workloads::{detail_page, list_page},
    },
    shared::lazy::{
        Deferred::{self, *},
        LazyCode, deferred, provide_lazy_code,
    },
    ui::time::provide_clock,
};

/// `code` is that of the deferred views. It must be there if the server rendered one.
#[component]
pub fn App(seed: Seed, code: LazyCode) -> impl IntoView {
    provide_clock(seed.now());
    live::start(seed);
    provide_lazy_code(code, || Box::pin(load_lazy_code()));
    view! {
        <Router base=crate::paths::base()>
            <Routes fallback=NoSuchPage>
                <Route path=path!("/clusters") view=later(Clusters) />
                <ParentRoute path=path!("/clusters/:cluster") view=Frame>
                    <Route path=path!("daemonsets") view=|| list_page(DaemonSet) />
                    <Route path=path!("daemonsets/new") view=later(Create(DaemonSet)) />
                    <Route path=path!("daemonsets/:namespace/:name") view=|| detail_page(DaemonSet) />
                    <Route path=path!("daemonsets/:namespace/:name/edit") view=later(Edit(DaemonSet)) />
                    <Route path=path!("deployments") view=|| list_page(Deployment) />
                    <Route path=path!("deployments/new") view=later(Create(Deployment)) />
                    <Route path=path!("deployments/:namespace/:name") view=|| detail_page(Deployment) />
                    <Route path=path!("deployments/:namespace/:name/edit") view=later(Edit(Deployment)) />
                    <Route path=path!("statefulsets") view=|| list_page(StatefulSet) />
                    <Route path=path!("statefulsets/new") view=later(Create(StatefulSet)) />
                    <Route path=path!("statefulsets/:namespace/:name") view=|| detail_page(StatefulSet) />
                    <Route path=path!("statefulsets/:namespace/:name/edit") view=later(Edit(StatefulSet)) />
                    <Route path=path!("pods") view=later(Pods) />
                    <Route path=path!("pods/:namespace/:name") view=later(Pod) />
                    <Route path=path!("pods/:namespace/:name/logs") view=later(PodLogs) />
                    <Route path=path!("configmaps") view=later(Configs(ConfigMap)) />
                    <Route path=path!("configmaps/new") view=later(CreateConfig(ConfigMap)) />
                    <Route path=path!("configmaps/:namespace/:name") view=later(Config(ConfigMap)) />
                    <Route path=path!("secrets") view=later(Configs(Secret)) />
                    <Route path=path!("secrets/new") view=later(CreateConfig(Secret)) />
                    <Route path=path!("secrets/:namespace/:name") view=later(Config(Secret)) />
                    <Route path=path!("coverage") view=later(Coverage) />
                    <Route path=path!("nodes") view=NodesPage />
                    <Route path=path!("nodes/:name") view=later(Node) />
                    <Route path=path!("join") view=later(Join) />
                    <Route path=path!("templates") view=later(Templates) />
                </ParentRoute>
            </Routes>
        </Router>
    }
}

/// All such routes get one type, and so share their code.
fn later(page: Deferred) -> impl Fn() -> AnyView + Clone + Send + 'static {
    move || deferred(page.clone()).into_any()
}
