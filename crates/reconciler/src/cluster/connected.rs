//! One connected cluster: its settings, its background tasks, and the clients of its callers.

use std::{
    num::NonZeroUsize,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use futures::{FutureExt, future::BoxFuture};
use kube::Client;
use lru::LruCache;
use parking_lot::Mutex;
use rollcall_model::{
    api::{Problem, right::Right},
    controller::guard::checks::Definitions,
    object::reload::Options,
    view::cluster::Reachability,
};
use tokio::sync::watch;

use crate::{
    access::UserClient,
    cache::{self, Cache, Statistics},
    client::{Api, Caller, ConnectError, Context, OwnClient, load_contexts},
    controller::{
        drain::Drains,
        guard::{self, CheckSource, FailedLogs, Notifier, Receiver},
        reload::ReloadController,
        replacement::Replacements,
        runner,
    },
    observe::usage::{Prometheus, PrometheusFinder, Search},
    read::{frames::FrameCache, registry::Registries, schema::SchemaCache},
};

const MAX_USERS: NonZeroUsize = NonZeroUsize::new(1000).unwrap();

/// One kubeconfig context.
pub struct Cluster {
    name: String,
    pub(super) own: OwnClient,
    anonymous: Client,
    pub(super) cache: Arc<Cache>,
    users: Mutex<LruCache<Caller, Arc<UserClient>>>,
    is_watched: AtomicBool,
    is_read_only: bool,
    pub(super) frames: FrameCache,
    pub(super) drains: Drains,
    pub(super) replacements: Replacements,
    pub(super) schemas: SchemaCache,
    pub(super) registries: Arc<Registries>,
    pub(super) checks: CheckSource,
    pub(super) failed_logs: FailedLogs,
}

impl Cluster {
    /// Reads the kubeconfig as kubectl would. No request is made yet.
    pub async fn connect(kubeconfig: Option<&Path>, context: Option<&str>) -> Result<Self, ConnectError> {
        let (chosen, _) = load_contexts(kubeconfig, context)?;
        Self::of(&chosen).await
    }

    pub(super) async fn of(context: &Context) -> Result<Self, ConnectError> {
        let own = context.own_client().await?;
        let cache = Arc::new(Cache::new(own.client.default_namespace()));
        Ok(Self {
            name: context.name.clone(),
            own,
            anonymous: context.anonymous_client().await?,
            frames: FrameCache::default(),
            drains: Drains::new(&cache),
            cache,
            users: Mutex::new(LruCache::sparse(MAX_USERS)),
            is_watched: AtomicBool::new(false),
            is_read_only: false,
            replacements: Replacements::default(),
            schemas: SchemaCache::default(),
            registries: Arc::default(),
            checks: CheckSource::default(),
            failed_logs: FailedLogs::default(),
        })
    }

    /// If none is given, a Prometheus is looked for among the cluster's Services.
    pub fn with_prometheus(mut self, prometheus: Option<Prometheus>) -> Self {
        self.checks.prometheus.configured = prometheus;
        self
    }

    pub fn with_search(mut self, search: Search) -> Self {
        self.checks.prometheus.finder = Arc::new(PrometheusFinder::new(search));
        self
    }

    /// The metric checks that guards may name. Without this there are only the built-in ones.
    pub fn with_checks(mut self, definitions: Arc<Definitions>) -> Self {
        self.checks.definitions = definitions;
        self
    }

    pub fn with_registries(self, registries: Arc<Registries>) -> Self {
        Self { registries, ..self }
    }

    /// A read-only cluster applies nothing, opens no shell and runs no controller. It still plans.
    pub fn with_read_only(self, is_read_only: bool) -> Self {
        Self { is_read_only, ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// The namespace of the context.
    pub fn default_namespace(&self) -> &str {
        self.own.client.default_namespace()
    }

    /// Fills the cache and keeps it current, until the future is dropped. Views need it. Without it, each plan
    /// and explanation lists the cluster for itself.
    pub fn watch(&self) -> BoxFuture<'static, ()> {
        self.is_watched.store(true, Ordering::Relaxed);
        // Boxing the future has it compiled in this crate, which is optimized for speed, and not in the caller's crate.
        cache::keep_current(Arc::clone(&self.cache), self.own.client.clone()).boxed()
    }

    /// Runs guarded rollouts with the console's own credentials, until the future is dropped. It needs
    /// [`Self::watch`]. `identity` names this process in the Leases that it takes.
    pub fn guard(&self, identity: &str) -> impl Future<Output = ()> + use<> {
        let context = self.controller_context("guard", identity);
        let (checks, failed_logs) = (self.checks.clone(), self.failed_logs.clone());
        async move {
            if let Some(context) = context {
                guard::run(context, checks, failed_logs).await;
            }
        }
    }

    /// Sends the milestones of guarded rollouts, until the future is dropped. It needs what [`Self::guard`] does.
    pub fn notify(&self, identity: &str, receiver: Arc<Receiver>) -> impl Future<Output = ()> + use<> {
        let notifier = |context| Notifier { context, receiver, cluster: self.name.clone() };
        let notifier = self.controller_context("notify", identity).map(notifier);
        async move {
            if let Some(notifier) = notifier {
                runner::run(notifier.context.clone(), notifier).await;
            }
        }
    }

    /// Restarts workloads whose configs change, until the future is dropped. It needs what [`Self::guard`] does.
    pub fn reload(&self, identity: &str, options: Options) -> impl Future<Output = ()> + use<> {
        // The controller is made before the future is polled, so that `is_filled` waits for the configs at once.
        let running = self
            .controller_context("reload", identity)
            .map(|context| runner::run(context.clone(), ReloadController::new(context, options)));
        async move {
            if let Some(running) = running {
                running.await;
            }
        }
    }

    /// Returns `None` for a read-only cluster, which runs no controller.
    fn controller_context(&self, name: &str, identity: &str) -> Option<runner::Context> {
        (!self.is_read_only).then(|| runner::Context {
            cache: Arc::clone(&self.cache),
            api: self.own_api(name),
            identity: identity.into(),
        })
    }

    pub fn statistics(&self) -> Statistics {
        self.cache.statistics()
    }

    /// Whether the first list of every kind has ended. It must not have failed for DaemonSets, pods or nodes.
    pub fn is_filled(&self) -> bool {
        self.cache.is_ready()
    }

    pub fn reachability(&self) -> Reachability {
        self.cache.with_snapshot(|snapshot| {
            match (&snapshot.connection.outage, &snapshot.connection.version) {
                (Some(outage), _) => Reachability::Down(outage.cause.clone()),
                (None, Some(version)) => Reachability::Connected { version: version.clone() },
                (None, None) => Reachability::Checking,
            }
        })
    }

    /// Signals each change to the cache or to somebody's rights. Those that come while the receiver is busy arrive as one.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.cache.changes()
    }

    /// Waits until it is known what the caller may see, so that their views need not start as loading.
    pub async fn admit(&self, caller: &Caller, namespace: Option<&str>) -> Result<(), Problem> {
        self.user_client(caller)?.until_reviewed(namespace.as_slice()).await
    }

    /// Whether [`Self::watch`] has been called.
    pub(super) fn is_watched(&self) -> bool {
        self.is_watched.load(Ordering::Relaxed)
    }

    pub(super) fn user_client(&self, caller: &Caller) -> Result<Arc<UserClient>, Problem> {
        let mut users = self.users.lock();
        if let Some(user) = users.get(caller) {
            return Ok(Arc::clone(user));
        }
        if self.own.impersonates && matches!(caller, Caller::Person(_)) {
            return Err(Problem::AlreadyImpersonating);
        }
        let client = caller.client(&self.name, &self.own.client, &self.anonymous)?;
        let user = Arc::new(UserClient::new(caller, client, &self.name, &self.cache));
        users.put(caller.clone(), Arc::clone(&user));
        Ok(user)
    }

    /// Returns a client for one operation of a caller.
    pub(super) fn api(&self, caller: &Caller) -> Result<Api, Problem> {
        Ok(self.user_client(caller)?.api.for_operation())
    }

    /// Uses the console's own credentials, so it must never serve a user's request.
    pub(super) fn own_api(&self, job: &str) -> Api {
        Api::new(self.own.client.clone(), &self.name, &format!("rollcall:{job}")).for_background_task()
    }

    pub(super) fn check_writable(&self) -> Result<(), Problem> {
        if self.is_read_only { Err(Problem::ReadOnly) } else { Ok(()) }
    }

    /// Authorizes a write that the API server does not check, or checks only once.
    pub(super) async fn authorize_write(&self, user: &UserClient, right: &Right) -> Result<(), Problem> {
        self.check_writable()?;
        user.require(right).await
    }
}
