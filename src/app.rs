//! The routes. The document around them is in `server/page.rs`.

use leptos::prelude::*;
use leptos_router::{
    components::{ParentRoute, Route, Router, Routes},
    path,
};

use crate::{
    live,
    pages::{NoSuchPage, authoring, cluster::Frame, daemonsets, logs::LogsPage, templates::TemplatesPage},
    ui::time::provide_clock,
};

#[component]
pub fn App() -> impl IntoView {
    provide_clock(live::start().now());
    view! {
        <Router>
            <Routes fallback=NoSuchPage>
                <ParentRoute path=path!("/clusters/:cluster") view=Frame>
                    <Route path=path!("daemonsets") view=daemonsets::ListPage />
                    <Route path=path!("daemonsets/new") view=authoring::CreatePage />
                    <Route path=path!("daemonsets/:namespace/:name") view=daemonsets::DetailPage />
                    <Route path=path!("daemonsets/:namespace/:name/edit") view=authoring::EditPage />
                    <Route path=path!("templates") view=TemplatesPage />
                    <Route path=path!("pods/:namespace/:name/logs") view=LogsPage />
                </ParentRoute>
            </Routes>
        </Router>
    }
}
