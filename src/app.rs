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
    live::{self, Seed},
    pages::{
        NoSuchPage,
        cluster::Frame,
        deferred::{self, Code, Deferred::*, deferred},
        nodes::NodesPage,
        workloads::{detail_page, list_page},
    },
    ui::time::provide_clock,
};

/// `code` is that of the deferred views. It must be there if the server rendered one.
#[component]
pub fn App(seed: Seed, code: Code) -> impl IntoView {
    provide_clock(seed.now());
    live::start(seed);
    deferred::provide(code);
    view! {
        <Router base=crate::paths::base()>
            <Routes fallback=NoSuchPage>
                <Route path=path!("/clusters") view=|| deferred(Clusters) />
                <ParentRoute path=path!("/clusters/:cluster") view=Frame>
                    <Route path=path!("daemonsets") view=|| list_page(DaemonSet) />
                    <Route path=path!("daemonsets/new") view=|| deferred(Create(DaemonSet)) />
                    <Route path=path!("daemonsets/:namespace/:name") view=|| detail_page(DaemonSet) />
                    <Route path=path!("daemonsets/:namespace/:name/edit") view=|| deferred(Edit(DaemonSet)) />
                    <Route path=path!("deployments") view=|| list_page(Deployment) />
                    <Route path=path!("deployments/new") view=|| deferred(Create(Deployment)) />
                    <Route path=path!("deployments/:namespace/:name") view=|| detail_page(Deployment) />
                    <Route path=path!("deployments/:namespace/:name/edit") view=|| deferred(Edit(Deployment)) />
                    <Route path=path!("statefulsets") view=|| list_page(StatefulSet) />
                    <Route path=path!("statefulsets/new") view=|| deferred(Create(StatefulSet)) />
                    <Route path=path!("statefulsets/:namespace/:name") view=|| detail_page(StatefulSet) />
                    <Route path=path!("statefulsets/:namespace/:name/edit") view=|| deferred(Edit(StatefulSet)) />
                    <Route path=path!("pods") view=|| deferred(Pods) />
                    <Route path=path!("pods/:namespace/:name") view=|| deferred(Pod) />
                    <Route path=path!("pods/:namespace/:name/logs") view=|| deferred(PodLogs) />
                    <Route path=path!("configmaps") view=|| deferred(Configs(ConfigMap)) />
                    <Route path=path!("configmaps/new") view=|| deferred(CreateConfig(ConfigMap)) />
                    <Route path=path!("configmaps/:namespace/:name") view=|| deferred(Config(ConfigMap)) />
                    <Route path=path!("secrets") view=|| deferred(Configs(Secret)) />
                    <Route path=path!("secrets/new") view=|| deferred(CreateConfig(Secret)) />
                    <Route path=path!("secrets/:namespace/:name") view=|| deferred(Config(Secret)) />
                    <Route path=path!("coverage") view=|| deferred(Coverage) />
                    <Route path=path!("nodes") view=NodesPage />
                    <Route path=path!("nodes/:name") view=|| deferred(Node) />
                    <Route path=path!("join") view=|| deferred(Join) />
                    <Route path=path!("templates") view=|| deferred(Templates) />
                </ParentRoute>
            </Routes>
        </Router>
    }
}
