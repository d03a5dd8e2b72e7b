//! One connected cluster. Each of its entry points takes the caller, and starts by finding their seat.

mod changing;
mod observing;
mod reading;

use std::{
    collections::HashMap,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use futures::{FutureExt, future::BoxFuture};
use kube::Client;
use parking_lot::Mutex;
use rollcall_model::{
    problem::Problem,
    reload::Options,
    right::Right,
    view::{Scene, cluster::Reachability},
};
use tokio::{sync::watch, time::timeout};

use crate::{
    Caller, ConnectError, Prometheus, Registries, Search,
    api::Api,
    cache::{self, Cache},
    connect::{Clients, Context, contexts},
    drain::Drains,
    frames::Frames,
    guard, reload,
    schema::SchemaCache,
    seat::Seat,
    usage::Finder,
};

/// How long a plan or an explanation waits for the cluster's pods and nodes to be listed.
const FILL_DEADLINE: Duration = Duration::from_secs(120);
const MAX_SEATS: usize = 1000;

/// One kubeconfig context.
pub struct Cluster {
    name: String,
    client: Client,
    impersonates: bool,
    anonymous: Client,
    cache: Arc<Cache>,
    /// Each with the last time that it was used.
    seats: Mutex<HashMap<Caller, (Arc<Seat>, Instant)>>,
    is_watched: AtomicBool,
    is_read_only: bool,
    frames: Frames,
    drains: Drains,
    schemas: SchemaCache,
    registries: Arc<Registries>,
    prometheus: Option<Prometheus>,
    finder: Finder,
}

impl Cluster {
    /// Reads the kubeconfig as kubectl would. No request is made yet.
    pub async fn connect(kubeconfig: Option<&Path>, context: Option<&str>) -> Result<Self, ConnectError> {
        Self::of(&contexts(kubeconfig, context)?.0).await
    }

    pub(crate) async fn of(context: &Context) -> Result<Self, ConnectError> {
        let Clients { own, impersonates } = context.own().await?;
        let cache = Arc::new(Cache::new(own.default_namespace()));
        Ok(Self {
            name: context.name.clone(),
            client: own,
            impersonates,
            anonymous: context.anonymous().await?,
            frames: Frames::default(),
            drains: Drains::new(&cache),
            cache,
            seats: Mutex::default(),
            is_watched: AtomicBool::new(false),
            is_read_only: false,
            schemas: SchemaCache::default(),
            registries: Arc::default(),
            prometheus: None,
            finder: Finder::default(),
        })
    }

    /// Without one, a Prometheus is looked for among the cluster's Services.
    pub fn with_prometheus(self, prometheus: Option<Prometheus>) -> Self {
        Self { prometheus, ..self }
    }

    pub fn with_search(self, search: Search) -> Self {
        Self { finder: Finder::new(search), ..self }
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
        self.client.default_namespace()
    }

    /// Fills the cache and keeps it current, until the future is dropped. Views need it. Without it, each plan
    /// and explanation lists the cluster for itself.
    pub fn watch(&self) -> BoxFuture<'static, ()> {
        self.is_watched.store(true, Ordering::Relaxed);
        // Boxed, so that it is compiled here, for speed, and not in the caller's crate.
        cache::keep_current(Arc::clone(&self.cache), self.client.clone()).boxed()
    }

    /// Runs guarded rollouts with the console's own credentials, until the future is dropped. It needs
    /// [`Self::watch`]. `identity` names this process in the Leases that it takes.
    pub fn guard(&self, identity: &str) -> impl Future<Output = ()> + use<> {
        run((!self.is_read_only)
            .then(|| guard::run(Arc::clone(&self.cache), self.own_api("guard"), identity.into())))
    }

    /// Restarts workloads whose configs change, until the future is dropped. It is like [`Self::guard`].
    pub fn reload(&self, identity: &str, options: Options) -> impl Future<Output = ()> + use<> {
        run((!self.is_read_only).then(|| {
            self.cache.serve_reloads(&options);
            let (cache, api) = (Arc::clone(&self.cache), self.own_api("reload"));
            reload::Controller { cache, api, identity: identity.into(), options }.run()
        }))
    }

    /// Whether every kind has been listed once, or is known to be forbidden.
    pub fn is_filled(&self) -> bool {
        self.cache.is_ready()
    }

    pub fn reachability(&self) -> Reachability {
        self.cache.look(|scene| match (&scene.connection.outage, &scene.connection.version) {
            (Some(outage), _) => Reachability::Down(outage.cause.clone()),
            (None, Some(version)) => Reachability::Connected { version: version.clone() },
            (None, None) => Reachability::Checking,
        })
    }

    /// Signals each change to the cache or to somebody's rights. Those that come while the receiver is busy arrive as one.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.cache.changes()
    }

    /// Waits until it is known what the caller may see, so that their views need not start as loading.
    pub async fn admit(&self, caller: &Caller, namespace: Option<&str>) -> Result<(), Problem> {
        self.seat(caller)?.admit(namespace.as_slice()).await
    }

    /// Looks at the cache once it is current. If nobody watches it, one is filled for the occasion.
    async fn consult<T>(
        &self,
        seat: &Arc<Seat>,
        namespaces: &[&str],
        view: impl FnOnce(&Scene<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let is_watched = self.is_watched.load(Ordering::Relaxed);
        let cache =
            if is_watched { Arc::clone(&self.cache) } else { Arc::new(Cache::new(self.default_namespace())) };
        let looking = async {
            let late = |_| Problem::TimedOut { seconds: FILL_DEADLINE.as_secs() };
            timeout(FILL_DEADLINE, cache.until_current(namespaces)).await.map_err(late)??;
            seat.admit(namespaces).await?;
            if is_watched { seat.look(view) } else { cache.look(view) }
        };
        tokio::select! {
            seen = looking => seen,
            () = cache::keep_current(Arc::clone(&cache), seat.api.client().clone()), if !is_watched => Err(Problem::Loading),
        }
    }

    fn seat(&self, caller: &Caller) -> Result<Arc<Seat>, Problem> {
        let mut seats = self.seats.lock();
        if let Some((seat, used)) = seats.get_mut(caller) {
            *used = Instant::now();
            return Ok(Arc::clone(seat));
        }
        if self.impersonates && matches!(caller, Caller::Person(_)) {
            return Err(Problem::AlreadyImpersonating);
        }
        let (client, name) =
            (caller.client(&self.name, &self.client, &self.anonymous)?, caller.name().unwrap_or("local"));
        let of_account = name.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split(':').next());
        let likely = of_account.into_iter().chain([self.default_namespace()]).map(String::from);
        let seat = Arc::new(Seat::new(
            Api::new(client, &self.name, name),
            Arc::clone(&self.cache),
            *caller == Caller::Local,
            likely,
        ));
        let oldest = seats.values().map(|(_, used)| *used).min().filter(|_| seats.len() >= MAX_SEATS);
        seats.retain(|_, (_, used)| Some(*used) != oldest);
        seats.insert(caller.clone(), (Arc::clone(&seat), Instant::now()));
        Ok(seat)
    }

    fn api(&self, caller: &Caller) -> Result<Api, Problem> {
        Ok(self.seat(caller)?.api.clone())
    }

    /// For what the console does by itself, and never for a user.
    pub(crate) fn own_api(&self, job: &str) -> Api {
        Api::new(self.client.clone(), &self.name, &format!("rollcall:{job}"))
    }

    fn check_writable(&self) -> Result<(), Problem> {
        if self.is_read_only { Err(Problem::ReadOnly) } else { Ok(()) }
    }

    /// For a write that the API server does not check, or checks only once.
    async fn require(&self, seat: &Arc<Seat>, right: &Right) -> Result<(), Problem> {
        self.check_writable()?;
        seat.require(right).await
    }
}

async fn run(controller: Option<impl Future<Output = ()>>) {
    futures::future::OptionFuture::from(controller).await;
}
