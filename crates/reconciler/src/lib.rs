//! The only code that talks to a cluster: the cache behind every view, plans and their application, and logs.

mod api;
mod cache;
mod connect;
mod logs;
mod read;
mod registry;
mod schema;
mod write;

use std::sync::Arc;

use futures::Stream;
use rollcall_model::{
    change::{Applied, Change, Edit, Plan, Target},
    document::authored,
    live::{LogQuery, LogUpdate},
    manifest::to_yaml,
    problem::{Lint, Problem, Refusal},
    relabel::Survey,
    schema::{Cursor, Hint},
    suggest::{Query, Source, Suggestions},
    template::Saved,
    view::{Name, Topic, nodes},
};
use serde_json::Value;
use tokio::sync::watch;

use self::{api::Api, cache::Cache, schema::SchemaCache};
pub use self::{
    connect::ConnectError,
    registry::{Registries, RegistryError},
};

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
    schemas: SchemaCache,
}

impl Cluster {
    /// Reads the kubeconfig as kubectl would. No request is made yet.
    pub async fn connect(
        kubeconfig: Option<&std::path::Path>,
        context: Option<&str>,
    ) -> Result<Self, ConnectError> {
        let (name, client) = connect::client(kubeconfig, context).await?;
        Ok(Self {
            name,
            cache: Arc::new(Cache::new(client.default_namespace())),
            schemas: SchemaCache::default(),
            client,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Fills the cache and keeps it current, until the future is dropped. Views need it; plans do not.
    pub fn watch(&self) -> impl Future<Output = ()> + use<> {
        cache::keep_current(Arc::clone(&self.cache), self.client.clone())
    }

    /// Whether every kind has been listed once, or is known to be forbidden.
    pub fn is_filled(&self) -> bool {
        self.cache.is_filled()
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

    /// A DaemonSet's YAML, read from the API server as the starting point of an edit.
    pub async fn open(&self, caller: &Caller, name: &Name) -> Result<Edit, Problem> {
        let object = read::daemon_set(&mut self.api(caller), name).await?;
        Ok(Edit { uid: Target::of(&object).uid, yaml: to_yaml(&authored(&object)), overwrite: false })
    }

    /// The labels and annotations of these DaemonSets, as the starting point of a [`Change::Relabel`].
    pub async fn survey(&self, caller: &Caller, names: &[Name]) -> Result<Survey, Problem> {
        read::survey(&mut self.api(caller), names).await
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
                return self.cache.look(|scene| nodes::suggest(scene, fact, &query.about, &query.typed));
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

    /// Works out what `change` would do, by dry run. Nothing is stored.
    pub async fn plan(&self, caller: &Caller, change: &Change) -> Result<Plan, Refusal> {
        write::plan(&mut self.api(caller), &self.name, change).await
    }

    /// Makes `change`, if it still is what the plan with this `pin` showed. After a refusal nothing was written.
    pub async fn apply(&self, caller: &Caller, change: &Change, pin: &str) -> Result<Vec<Applied>, Refusal> {
        write::apply(&mut self.api(caller), change, pin).await
    }

    /// Follows a container's log across restarts and lost connections, until the stream is dropped.
    pub fn logs(&self, caller: &Caller, query: LogQuery) -> impl Stream<Item = LogUpdate> + Send + use<> {
        logs::follow(self.api(caller), query)
    }

    fn api(&self, caller: &Caller) -> Api {
        let Caller::Local = caller;
        Api::new(self.client.clone())
    }
}
