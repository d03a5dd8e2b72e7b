//! The only code that talks to a cluster: the cache behind every view, plans and their application, drains, guarded
//! rollouts, reloads, logs, metrics and shells.

mod api;
mod cache;
mod connect;
mod drain;
mod events;
mod guard;
mod join;
mod lease;
mod logs;
mod read;
mod registry;
mod reload;
mod revisions;
mod schema;
mod shell;
mod usage;
mod web;
mod write;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures::Stream;
use rollcall_model::{
    change::{Applied, Change, Edit, Outcome, Plan, Target},
    config::Contents,
    diff,
    document::{ObjectId, authored},
    forecast::{Shifts, forecast},
    join::Joining,
    logs::{Batch, Resume},
    manifest::to_yaml,
    problem::{Lint, Problem, Refusal, Warning},
    relabel::Survey,
    reload::{Options, foresee},
    schema::{Cursor, Hint},
    suggest::{Query, Source, Suggestions},
    template::Saved,
    usage::{Advice, Matter, Usage},
    view::{
        Name, Scene, Topic,
        explain::{Explanation, explain},
        reach,
    },
};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::{sync::watch, time::timeout};

use self::{api::Api, cache::Cache, drain::Drains, schema::SchemaCache};
pub use self::{
    connect::ConnectError,
    registry::{Registries, RegistryError},
    shell::Shell,
    usage::{Prometheus, PrometheusError},
};

/// How long a plan or an explanation waits for the cluster's pods and nodes to be listed.
const FILL_DEADLINE: Duration = Duration::from_secs(120);

/// Who is asking. Every entry point takes one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Caller {
    /// The owner of the kubeconfig, acting with its credentials.
    Local,
}

/// One kubeconfig context.
pub struct Cluster {
    name: String,
    client: kube::Client,
    cache: Arc<Cache>,
    is_watched: AtomicBool,
    drains: Drains,
    schemas: SchemaCache,
    prometheus: Option<Prometheus>,
    finder: usage::Finder,
}

impl Cluster {
    /// Reads the kubeconfig as kubectl would. No request is made yet.
    pub async fn connect(
        kubeconfig: Option<&std::path::Path>,
        context: Option<&str>,
    ) -> Result<Self, ConnectError> {
        let (name, client) = connect::client(kubeconfig, context).await?;
        let cache = Arc::new(Cache::new(client.default_namespace()));
        Ok(Self {
            name,
            drains: Drains::new(&cache),
            cache,
            is_watched: AtomicBool::new(false),
            schemas: SchemaCache::default(),
            prometheus: None,
            finder: usage::Finder::default(),
            client,
        })
    }

    /// Without one, a Prometheus is looked for among the cluster's Services.
    pub fn with_prometheus(self, prometheus: Option<Prometheus>) -> Self {
        Self { prometheus, ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The namespace of the context.
    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    /// Fills the cache and keeps it current, until the future is dropped. Views need it. Without it, each plan
    /// and explanation lists the cluster for itself.
    pub fn watch(&self) -> impl Future<Output = ()> + use<> {
        self.is_watched.store(true, Ordering::Relaxed);
        cache::keep_current(Arc::clone(&self.cache), self.client.clone())
    }

    /// Runs guarded rollouts, until the future is dropped. It needs [`Self::watch`]. `identity` names this process in
    /// the Leases that it takes.
    pub fn guard(&self, caller: &Caller, identity: &str) -> impl Future<Output = ()> + use<> {
        guard::run(Arc::clone(&self.cache), self.api(caller), identity.into())
    }

    /// Restarts workloads whose configs change, until the future is dropped. It is like [`Self::guard`].
    pub fn reload(
        &self,
        caller: &Caller,
        identity: &str,
        options: Options,
    ) -> impl Future<Output = ()> + use<> {
        self.cache.serve_reloads(&options);
        reload::Controller {
            cache: Arc::clone(&self.cache),
            api: self.api(caller),
            identity: identity.into(),
            options,
        }
        .run()
    }

    /// Whether every kind has been listed once, or is known to be forbidden.
    pub fn is_filled(&self) -> bool {
        self.cache.is_ready()
    }

    /// Signals each change to the cache. Changes that come while the receiver is busy arrive as one.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.cache.changes()
    }

    /// The JSON form of the `Result` that `topic` documents.
    pub fn view(&self, caller: &Caller, topic: &Topic) -> Value {
        // The watches run with this caller's own credentials, so what they may see is what the caller may see.
        let Caller::Local = caller;
        self.cache.answer(topic)
    }

    /// A workload's or a node's YAML, read from the API server as the starting point of an edit.
    pub async fn open(&self, caller: &Caller, id: &ObjectId) -> Result<Edit, Problem> {
        let object = read::object(&mut self.api(caller), id).await?;
        Ok(Edit { uid: Target::of(&object).uid, yaml: to_yaml(&authored(&object)), overwrite: false })
    }

    /// The starting point of a [`Change::Relabel`] or a [`Change::Taint`] of these objects.
    pub async fn survey(&self, caller: &Caller, ids: &[ObjectId]) -> Result<Survey, Problem> {
        read::survey(&mut self.api(caller), ids).await
    }

    /// How the pod template differs from one revision to another.
    pub async fn compare(
        &self,
        caller: &Caller,
        id: &ObjectId,
        numbers: [i64; 2],
    ) -> Result<Vec<diff::Line>, Problem> {
        revisions::compare(&mut self.api(caller), id, numbers).await
    }

    /// A ConfigMap's keys and values, or a Secret's keys and the value under `revealed`.
    pub async fn contents(
        &self,
        caller: &Caller,
        id: &ObjectId,
        revealed: Option<&str>,
    ) -> Result<Contents, Problem> {
        read::contents(&mut self.api(caller), id, revealed).await
    }

    /// The saved templates, which are in the context's namespace, by title.
    pub async fn templates(&self, caller: &Caller) -> Result<Vec<Saved>, Problem> {
        read::templates(&self.api(caller)).await
    }

    /// What a picker can offer. Images come from [`Registries`] instead.
    pub async fn suggest(&self, caller: &Caller, query: &Query) -> Result<Suggestions, Problem> {
        let api = self.api(caller);
        let candidates = match query.source {
            Source::Nodes(fact) => {
                return self.cache.look(|scene| reach::suggest(scene, fact, &query.about, &query.typed));
            }
            Source::Names(kind) => read::names(&api, kind, &query.namespace).await?,
            Source::Keys(kind) => read::keys(&api, kind, &query.namespace, &query.about).await?,
            Source::Images => Vec::new(),
        };
        Ok(Suggestions::matching(&query.typed, candidates))
    }

    /// Checks a text against the cluster's schemas.
    pub async fn lint(&self, caller: &Caller, text: &str) -> Result<Lint, Problem> {
        self.schemas.lint(&self.api(caller), text).await
    }

    /// The fields or values that fit at the cursor, with their docs.
    pub async fn hints(&self, caller: &Caller, cursor: &Cursor) -> Result<Vec<Hint>, Problem> {
        let schemas = self.schemas.get(&self.api(caller), &cursor.object).await?;
        Ok(schemas.map(|schemas| schemas.hints(cursor)).unwrap_or_default())
    }

    /// A DaemonSet's account of every node, with none left unnamed.
    pub async fn explain(&self, caller: &Caller, name: &Name) -> Result<Explanation, Problem> {
        self.consult(caller, &[&name.namespace], |scene| explain(scene, name, usize::MAX)).await
    }

    /// How to add a node. It holds the command for the token with this id.
    pub async fn joining(&self, caller: &Caller, token_id: &str) -> Result<Joining, Problem> {
        join::joining(&self.api(caller), token_id).await
    }

    /// Stops evicting from these nodes. They stay cordoned, and pods that are terminating still go.
    pub fn cancel_drains(&self, caller: &Caller, nodes: &[Target]) {
        let Caller::Local = caller;
        self.drains.cancel(nodes);
    }

    /// Works out what `change` would do, by dry run. Nothing is stored.
    pub async fn plan(&self, caller: &Caller, change: &Change) -> Result<Plan, Refusal> {
        let (mut plan, mut shifts) = write::plan(&mut self.api(caller), &self.name, change).await?;
        if shifts.bear_on_pods()
            || shifts.configs.iter().any(|shift| {
                shift.before.is_some() || self.cache.look(|scene| scene.connection.reload.is_some())
            })
        {
            self.add_forecast(caller, &mut plan, &mut shifts).await;
        }
        Ok(plan)
    }

    /// Makes `change`, if it still is what the plan with this `pin` showed. After a refusal nothing was written.
    pub async fn apply(&self, caller: &Caller, change: &Change, pin: &str) -> Result<Vec<Applied>, Refusal> {
        if let Change::Drain { targets, .. } = change.bare() {
            self.drains.check_idle(targets).map_err(write::refusal)?;
        }
        let results = write::apply(&mut self.api(caller), change, pin).await?;
        let done = |targets: &[Target]| {
            let outcomes = targets.iter().zip(&results).filter(|(_, result)| result.outcome == Outcome::Done);
            outcomes.map(|(target, _)| target.clone()).collect::<Vec<_>>()
        };
        match change.bare() {
            Change::Drain { targets, options } if Applied::all_done(&results) => {
                self.drains.start(self.api(caller), targets, options);
            }
            Change::Cordon { targets, cordoned: false } | Change::DeleteNodes { targets } => {
                self.drains.forget(&done(targets))
            }
            _ => {}
        }
        Ok(results)
    }

    /// Follows a workload's or a pod's logs across restarts, rollouts and lost connections, until the stream is dropped.
    pub fn logs(
        &self,
        caller: &Caller,
        query: rollcall_model::logs::Query,
        resume: Option<Resume>,
    ) -> impl Stream<Item = Batch> + Send + use<> {
        logs::follow(&self.api(caller), Arc::clone(&self.cache), query, resume)
    }

    pub async fn usage(
        &self,
        caller: &Caller,
        query: &rollcall_model::usage::Query,
    ) -> Result<Usage, Problem> {
        let matter = self.cache.look(|scene| Matter::of(scene, query))?;
        Ok(usage::usage(&self.api(caller), self.prometheus().await, &matter).await)
    }

    /// The requests that a workload's use over the query's range calls for.
    pub async fn advise(
        &self,
        caller: &Caller,
        query: &rollcall_model::usage::Query,
    ) -> Result<Advice, Problem> {
        let Caller::Local = caller;
        let matter = self.cache.look(|scene| Matter::of(scene, query))?;
        usage::advise(&self.prometheus().await?, &matter).await
    }

    pub async fn shell(&self, caller: &Caller, pod: &Name, container: &str) -> Result<Shell, Problem> {
        self.cache.look(|scene| shell::check(scene, pod))?;
        let shell = shell::open(&self.api(caller), pod, container).await;
        tracing::info!(%pod, container, opened = shell.is_ok(), "shell");
        shell
    }

    async fn prometheus(&self) -> Result<Prometheus, Problem> {
        match &self.prometheus {
            Some(named) => Ok(named.clone()),
            None => self.finder.find(&self.client).await,
        }
    }

    /// A plan without a forecast can still be applied, so it only says why it has none.
    async fn add_forecast(&self, caller: &Caller, plan: &mut Plan, shifts: &mut Shifts) {
        let namespaces: Vec<_> = shifts.namespaces().map(String::from).collect();
        let look = |scene: &Scene<'_>| {
            foresee(scene, shifts, plan)?;
            shifts.bear_on_pods().then(|| forecast(scene, shifts)).transpose()
        };
        match self.consult(caller, &Vec::from_iter(namespaces.iter().map(String::as_str)), look).await {
            Ok(Some((forecast, warnings))) => plan.add_forecast(forecast, warnings),
            Ok(None) => {}
            Err(Problem::CannotList { kind }) => plan.warnings.push(Warning::NoForecast { kind }.into()),
            Err(_) => plan.warnings.push(Warning::StaleCache.into()),
        }
    }

    /// Looks at the cache once it is current. If nobody watches it, one is filled for the occasion.
    async fn consult<T>(
        &self,
        caller: &Caller,
        namespaces: &[&str],
        view: impl FnOnce(&Scene<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let Caller::Local = caller;
        let is_watched = self.is_watched.load(Ordering::Relaxed);
        let cache = if is_watched {
            Arc::clone(&self.cache)
        } else {
            Arc::new(Cache::new(self.client.default_namespace()))
        };
        let looking = async {
            let late = |_| Problem::TimedOut { seconds: FILL_DEADLINE.as_secs() };
            timeout(FILL_DEADLINE, cache.until_current(namespaces)).await.map_err(late)??;
            cache.look(view)
        };
        tokio::select! {
            seen = looking => seen,
            () = cache::keep_current(Arc::clone(&cache), self.client.clone()), if !is_watched => Err(Problem::Loading),
        }
    }

    fn api(&self, caller: &Caller) -> Api {
        let Caller::Local = caller;
        Api::new(self.client.clone())
    }
}

/// In Unix seconds.
fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// In lowercase hexadecimal.
fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
