//! A signed-in caller with the cluster that they can reach. The guard attaches one to each request.

use std::sync::Arc;

use axum::http::request::Parts;
use rollcall_model::{problem::Problem, view::Topic};
use rollcall_reconciler::{Caller, Cluster, Registries};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Session {
    pub caller: Caller,
    pub registries: Arc<Registries>,
    cluster: Arc<Cluster>,
}

impl Session {
    pub(super) fn new(caller: Caller, cluster: Arc<Cluster>, registries: Arc<Registries>) -> Self {
        Self { caller, registries, cluster }
    }

    /// Of the request that a page or a server function is answering.
    pub fn current() -> Option<Self> {
        leptos::prelude::with_context(|request: &Parts| request.extensions.get().cloned()).flatten()
    }

    /// The first step of every server function.
    pub fn enter(cluster: &str) -> Result<(Caller, Arc<Cluster>), Problem> {
        let session = Self::current().ok_or(Problem::Unauthorized)?;
        Ok((session.caller.clone(), Arc::clone(session.cluster(cluster)?)))
    }

    /// The whole of a server function that only reads.
    pub async fn read<T, F: Future<Output = Result<T, Problem>>>(
        cluster: &str,
        read: impl FnOnce(Caller, Arc<Cluster>) -> F,
    ) -> Result<T, Problem> {
        let (caller, cluster) = Self::enter(cluster)?;
        read(caller, cluster).await
    }

    pub fn cluster_name(&self) -> &str {
        self.cluster.name()
    }

    /// A tab can outlive a console that served another context on the same port, so every call names its cluster.
    pub fn cluster(&self, name: &str) -> Result<&Arc<Cluster>, Problem> {
        if name == self.cluster.name() {
            Ok(&self.cluster)
        } else {
            Err(Problem::UnknownCluster { name: name.into() })
        }
    }

    pub fn view(&self, cluster: &str, topic: &Topic) -> Value {
        match self.cluster(cluster) {
            Ok(cluster) => cluster.view(&self.caller, topic),
            Err(problem) => json!(Err::<(), _>(problem)),
        }
    }
}
