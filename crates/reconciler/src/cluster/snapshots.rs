//! How a request gets a current snapshot: from the console's cache, or from one that is filled for this request alone.

use std::{sync::Arc, time::Duration};

use futures::FutureExt;
use rollcall_model::{
    api::{Finding, Kind, Name, Problem, Warning},
    cache::{OwnedSnapshot, Snapshot},
    change::forecast::{ChangedObjects, Forecast, forecast_from_own_pods},
    view::{
        Topic,
        explain::{Explanation, explain},
    },
};
use tokio::time::timeout;

use super::connected::Cluster;
use crate::{
    access::UserClient,
    cache::{self, Cache, Selection, live},
};

/// A plan or an explanation waits this long for the cluster's pods and nodes to be listed.
const FILL_DEADLINE: Duration = Duration::from_secs(120);

impl Cluster {
    /// Reads the cache once `kinds` are current. If [`Self::watch`] is not running, a cache is filled for this one call.
    pub(super) async fn with_current_snapshot<T>(
        &self,
        user: &UserClient,
        kinds: &[Kind],
        namespaces: &[&str],
        read: impl FnOnce(&Snapshot<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        if self.is_watched() {
            until_readable(&self.cache, user, kinds, namespaces).await?;
            return user.with_detached_snapshot(read);
        }
        read(&self.fill(user, Selection::for_reading(kinds), kinds, namespaces).await?.get())
    }

    /// Names every node. A command reads the other pods and the events only if a node lacks a working pod.
    pub(super) async fn explain_all_nodes(
        &self,
        user: &UserClient,
        name: &Name,
    ) -> Result<Explanation, Problem> {
        let (kinds, namespaces) = (&Topic::Explanation(name.clone()).kinds(), [name.namespace.as_str()]);
        if !self.is_watched() {
            let found = self.fill(user, Selection::daemon_sets(), kinds, &namespaces).await?;
            let selection = Selection::around(found.get().daemon_set(name)?);
            let snapshot = self.fill(user, selection, kinds, &namespaces).await?;
            match explain(&snapshot.get(), name, usize::MAX) {
                // It has asked for the events.
                Err(Problem::Loading) => {}
                explanation => return explanation,
            }
        }
        self.with_current_snapshot(user, kinds, &namespaces, |snapshot| explain(snapshot, name, usize::MAX))
            .await
    }

    /// Returns `None` unless this is a command, and a DaemonSet's own pods are enough for its forecast.
    pub(super) async fn forecast_from_own_pods(
        &self,
        user: &UserClient,
        changed: &ChangedObjects,
    ) -> Result<Option<(Forecast, Vec<Finding<Warning>>)>, Problem> {
        let Some(daemon_set) = changed.daemon_set_with_same_placement().filter(|_| !self.is_watched()) else {
            return Ok(None);
        };
        let (kinds, namespaces) = (changed.kinds(), [daemon_set.meta.namespace.as_str()]);
        let snapshot = self.fill(user, Selection::around(daemon_set), &kinds, &namespaces).await?;
        // A pod that is waiting for a node could take the room of an old pod first.
        let has_no_rival = live::unbound_daemons(user.api.client()).await.is_ok_and(|pods| pods.is_empty());
        Ok(forecast_from_own_pods(&snapshot.get(), changed).filter(|_| has_no_rival))
    }

    /// The cache is filled with the caller's own credentials, so it needs no narrowing.
    async fn fill(
        &self,
        user: &UserClient,
        selection: Selection,
        kinds: &[Kind],
        namespaces: &[&str],
    ) -> Result<OwnedSnapshot, Problem> {
        let kinds = Vec::from_iter(kinds.iter().copied().filter(|kind| selection.includes(*kind)));
        let cache = Arc::new(Cache::of(selection, self.default_namespace()));
        let reading = async {
            until_readable(&cache, user, &kinds, namespaces).await?;
            cache::webhook::read(&cache, user.api.client()).await;
            Ok(cache.with_snapshot(OwnedSnapshot::of))
        };
        // The future of all the watches is too large for the stack.
        tokio::select! {
            result = reading => result,
            () = cache::keep_current(Arc::clone(&cache), user.api.client().clone()).boxed() => Err(Problem::WatchEnded),
        }
    }
}

/// Waits until the cache has these kinds in these namespaces, and the user's rights in them are known.
async fn until_readable(
    cache: &Cache,
    user: &UserClient,
    kinds: &[Kind],
    namespaces: &[&str],
) -> Result<(), Problem> {
    let timed_out = |_| Problem::TimedOut { seconds: FILL_DEADLINE.as_secs() };
    timeout(FILL_DEADLINE, cache.until_current(kinds, namespaces)).await.map_err(timed_out)??;
    user.until_reviewed(namespaces).await
}
