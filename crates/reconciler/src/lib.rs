//! The only code that talks to a cluster: the cache behind every view, plans and their application, and logs.

mod api;
mod cache;
mod connect;
mod logs;
mod write;

use std::sync::Arc;

use futures::Stream;
use rollcall_model::{
    change::{Applied, Change, Edit, Plan},
    document::{ObjectId, authored},
    live::{LogQuery, LogUpdate},
    manifest::to_yaml,
    problem::{Problem, Refusal},
    view::{Name, Topic},
};
use serde_json::Value;
use tokio::sync::watch;

pub use self::connect::ConnectError;
use self::{api::Api, cache::Cache};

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
}

impl Cluster {
    /// Reads the kubeconfig as kubectl would. No request is made yet.
    pub async fn connect(
        kubeconfig: Option<&std::path::Path>,
        context: Option<&str>,
    ) -> Result<Self, ConnectError> {
        let (name, client) = connect::client(kubeconfig, context).await?;
        Ok(Self { name, cache: Arc::new(Cache::new(client.default_namespace())), client })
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
        let (mut api, id) = (self.api(caller), ObjectId::daemon_set(&name.namespace, &name.name));
        let resource = api.resource(&id).await?;
        let object = api.get(&resource, &id).await?.ok_or(Problem::NotFound)?;
        let uid = object["metadata"]["uid"].as_str().unwrap_or_default().into();
        Ok(Edit { uid, yaml: to_yaml(&authored(&object)), overwrite: false })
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
