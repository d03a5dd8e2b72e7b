//! Finds the namespaces in which a caller may list DaemonSets, if they may not across the cluster.

use std::{sync::Arc, time::Duration};

use futures::{StreamExt, stream};
use k8s_openapi::api::core::v1::Namespace;
use kube::{ResourceExt, api::ListParams};
use parking_lot::Mutex;
use rollcall_model::api::{
    Kind, Problem,
    right::{Right, Verb},
};
use tokio::time::{Instant, timeout};

use super::UserClient;
use crate::{cache::Cache, client::await_response, util::RequestState};

/// Each of these namespaces costs one access review.
const MAX_REVIEWED: u32 = 500;
/// This leaves room among a caller's viewed namespaces for those that they name themselves.
const MAX_FOUND: usize = 24;
const PARALLEL_REVIEWS: usize = 4;
const DEADLINE: Duration = Duration::from_secs(30);
const REPEAT_INTERVAL: Duration = Duration::from_secs(300);
const RETRY_DELAY: Duration = Duration::from_secs(10);

pub struct NamespaceSearch {
    cache: Arc<Cache>,
    state: Mutex<State>,
}

struct State {
    request: RequestState,
    has_ended_once: bool,
}

impl NamespaceSearch {
    pub fn new(cache: Arc<Cache>) -> Arc<Self> {
        let state = State { request: RequestState::DueAt(Instant::now()), has_ended_once: false };
        Arc::new(Self { cache, state: Mutex::new(state) })
    }

    /// Starts a search in the background if one is due. It fails with [`Problem::Loading`] until the first has ended.
    pub fn keep_current(self: &Arc<Self>, user: &Arc<UserClient>) -> Result<(), Problem> {
        let mut state = self.state.lock();
        if state.request.is_due() {
            state.request = RequestState::InFlight;
            tokio::spawn(Arc::clone(self).run(Arc::clone(user)));
        }
        if state.has_ended_once { Ok(()) } else { Err(Problem::Loading) }
    }

    async fn run(self: Arc<Self>, user: Arc<UserClient>) {
        let pause = match timeout(DEADLINE, self.search(&user)).await {
            Ok(Ok(()) | Err(Problem::Forbidden { .. })) | Err(_) => REPEAT_INTERVAL,
            Ok(Err(_)) => RETRY_DELAY,
        };
        *self.state.lock() =
            State { request: RequestState::DueAt(Instant::now() + pause), has_ended_once: true };
        self.cache.notify_changed();
    }

    async fn search(&self, user: &UserClient) -> Result<(), Problem> {
        let namespaces = kube::Api::<Namespace>::all(user.api.client().clone());
        let first = ListParams::default().limit(MAX_REVIEWED);
        let listed = await_response("list namespaces", namespaces.list_metadata(&first)).await?;
        let mut names = Vec::from_iter(listed.iter().map(ResourceExt::name_any));
        self.cache.with_snapshot(|snapshot| {
            names.sort_by_cached_key(|name| snapshot.index.daemon_sets.in_namespace(name).next().is_none());
        });
        let review = |name: String| async move {
            (user.require(&Right::new(Verb::List, Kind::DaemonSets, Some(&name))).await, name)
        };
        let mut verdicts = stream::iter(names).map(review).buffered(PARALLEL_REVIEWS);
        let mut found = Vec::new();
        while found.len() < MAX_FOUND
            && let Some((verdict, name)) = verdicts.next().await
        {
            match verdict {
                Ok(()) => {
                    user.mark_namespace_viewed(&name);
                    found.push(name);
                }
                Err(Problem::LacksRightIn { .. }) => {}
                Err(problem) => return Err(problem),
            }
        }
        let found = Vec::from_iter(found.iter().map(String::as_str));
        user.until_reviewed(&found).await?;
        self.cache.until_current(&[Kind::DaemonSets], &found).await
    }
}
