//! One caller at one cluster: their client, their rights, and the cache as they may see it.

use std::{num::NonZeroUsize, sync::Arc};

use kube::Client;
use lru::LruCache;
use parking_lot::Mutex;
use rollcall_model::{
    api::{
        Kind, Problem,
        right::{Right, Verb},
    },
    cache::{Access, Connection, Snapshot, Watch},
};
use tokio::time::timeout;

use super::{
    namespace_search::NamespaceSearch,
    reviews::{AccessReviews, MAX_NAME_BYTES},
};
use crate::{
    cache::Cache,
    client::{Api, Caller, REQUEST_DEADLINE},
};

const MAX_NAMESPACES: NonZeroUsize = NonZeroUsize::new(32).unwrap();

pub struct UserClient {
    pub api: Api,
    cache: Arc<Cache>,
    /// The cache was filled with this caller's own credentials, so they may see all of it.
    owns_cache: bool,
    reviews: Arc<AccessReviews>,
    /// A caller without cluster-wide rights is reviewed in these namespaces.
    viewed_namespaces: Mutex<LruCache<String, ()>>,
    namespace_search: Arc<NamespaceSearch>,
}

impl UserClient {
    /// `client` must carry the caller's credentials.
    pub fn new(caller: &Caller, client: Client, cluster: &str, cache: &Arc<Cache>) -> Self {
        let name = caller.name().unwrap_or("local");
        // A caller is likely to have rights in their service account's namespace, or in the context's.
        let account_namespace =
            name.strip_prefix("system:serviceaccount:").and_then(|account| account.split(':').next());
        let mut viewed_namespaces = LruCache::new(MAX_NAMESPACES);
        for namespace in account_namespace.into_iter().chain([client.default_namespace()]) {
            viewed_namespaces.put(namespace.to_owned(), ());
        }
        let authors = Arc::clone(cache);
        let api = Api::new(client, cluster, name)
            .with_write_listener(move |write, person| authors.note_author(write, person));
        Self {
            reviews: Arc::new(AccessReviews::new(api.clone(), Arc::clone(cache))),
            api,
            cache: Arc::clone(cache),
            owns_cache: *caller == Caller::Local,
            viewed_namespaces: Mutex::new(viewed_namespaces),
            namespace_search: NamespaceSearch::new(Arc::clone(cache)),
        }
    }

    /// Reads the cache as the caller may see it. Whatever has not been reviewed yet appears as loading.
    pub fn with_snapshot<T>(&self, read: impl FnOnce(&Snapshot<'_>) -> T) -> T {
        self.with_reviewed_snapshot(|snapshot, _| read(snapshot))
    }

    /// Does the same, and also tells `read` whether every review behind the snapshot has a verdict.
    pub fn with_reviewed_snapshot<T>(&self, read: impl FnOnce(&Snapshot<'_>, Result<(), Problem>) -> T) -> T {
        self.cache.with_snapshot(|full| self.read_narrowed(full, read))
    }

    /// Does the same as [`Self::with_snapshot`] for a `read` that can take long.
    pub fn with_detached_snapshot<T>(&self, read: impl FnOnce(&Snapshot<'_>) -> T) -> T {
        self.cache.with_detached_snapshot(|full| self.read_narrowed(full, |snapshot, _| read(snapshot)))
    }

    fn read_narrowed<T>(
        &self,
        full: &Snapshot<'_>,
        read: impl FnOnce(&Snapshot<'_>, Result<(), Problem>) -> T,
    ) -> T {
        if self.owns_cache {
            return read(full, Ok(()));
        }
        let (access, reviewed) = self.narrow(full.access);
        let default_namespace = access.home().unwrap_or(&full.connection.default_namespace).into();
        let mut connection = Connection { default_namespace, is_shared: true, ..full.connection.clone() };
        // The watch of a namespace would give away its name.
        connection.lagging.retain(|Watch { kind, namespace, .. }| {
            namespace.is_none()
                || matches!(
                    access.check(*kind, namespace.as_deref()),
                    Ok(()) | Err(Problem::NotCurrent { .. })
                )
        });
        let index = full.index.seen_through(&access);
        read(&Snapshot { index: &index, access: &access, connection: &connection, ..*full }, reviewed)
    }

    /// Waits until it is known what the caller may see, cluster-wide and in these namespaces.
    pub async fn until_reviewed(&self, namespaces: &[&str]) -> Result<(), Problem> {
        self.until_loaded(|| {
            for namespace in namespaces {
                self.mark_namespace_viewed(namespace);
            }
            self.with_reviewed_snapshot(|_, reviewed| reviewed)
        })
        .await
    }

    /// Looks for the caller's namespaces if they may not list `kind` across the cluster. It fails with
    /// [`Problem::Loading`] while none is known and the first search is under way.
    pub fn find_namespaces(self: &Arc<Self>, kind: Kind) -> Result<(), Problem> {
        let (everywhere, has_namespace) = self
            .with_snapshot(|snapshot| (snapshot.access.check(kind, None), snapshot.access.home().is_some()));
        if !matches!(everywhere, Err(Problem::CannotList { .. } | Problem::NotWatched { .. })) {
            return Ok(());
        }
        let searched = self.namespace_search.keep_current(self);
        if has_namespace { Ok(()) } else { searched }
    }

    /// Waits for the review of `right`, and fails unless the caller has it.
    pub async fn require(&self, right: &Right) -> Result<(), Problem> {
        self.until_loaded(|| self.check(right)).await
    }

    /// Does not wait, and so fails with [`Problem::Loading`] until the review returns.
    pub fn check(&self, right: &Right) -> Result<(), Problem> {
        if self.reviews.is_allowed(right)? { Ok(()) } else { Err(right.lacking()) }
    }

    /// Has the caller's rights reviewed in this namespace. The cache watches it only if they may list its pods or its
    /// DaemonSets.
    pub fn mark_namespace_viewed(&self, namespace: &str) {
        if namespace.is_empty() || namespace.len() > MAX_NAME_BYTES {
            return;
        }
        if [Kind::Pods, Kind::DaemonSets].iter().any(|kind| self.may_list(*kind, Some(namespace)) == Ok(true))
        {
            self.cache.mark_namespace_viewed(namespace);
        }
        self.viewed_namespaces.lock().put(namespace.into(), ());
    }

    /// A live view amounts to a list and a watch, so it needs both rights.
    pub fn may_list(&self, kind: Kind, namespace: Option<&str>) -> Result<bool, Problem> {
        if self.owns_cache || self.may_list_and_watch(kind, None)? {
            return Ok(true);
        }
        Ok(namespace.is_some() && self.may_list_and_watch(kind, namespace)?)
    }

    fn may_list_and_watch(&self, kind: Kind, namespace: Option<&str>) -> Result<bool, Problem> {
        Ok(self.reviews.is_allowed(&Right::new(Verb::List, kind, namespace))?
            && self.reviews.is_allowed(&Right::new(Verb::Watch, kind, namespace))?)
    }

    /// Returns the part of `full` that the caller may see, and whether every review had a verdict.
    fn narrow(&self, full: &Access) -> (Access, Result<(), Problem>) {
        let namespaces: Vec<_> =
            self.viewed_namespaces.lock().iter().map(|(name, ())| name.clone()).collect();
        let mut reviewed = Ok(());
        let access = full.narrowed(&namespaces, |kind, namespace| match self.may_list(kind, namespace) {
            Ok(is_allowed) => Some(is_allowed),
            Err(problem) => {
                reviewed = Err(problem);
                None
            }
        });
        (access, reviewed)
    }

    async fn until_loaded(&self, check: impl Fn() -> Result<(), Problem>) -> Result<(), Problem> {
        let mut changes = self.cache.changes();
        let loaded = async {
            loop {
                match check() {
                    Err(Problem::Loading) => _ = changes.changed().await,
                    result => return result,
                }
            }
        };
        let timed_out = Problem::TimedOut { seconds: REQUEST_DEADLINE.get().as_secs() };
        timeout(REQUEST_DEADLINE.get(), loaded).await.unwrap_or(Err(timed_out))
    }
}
