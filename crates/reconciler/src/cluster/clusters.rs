//! Every context of a kubeconfig.

use std::{path::Path, sync::Arc, time::Duration};

use rollcall_model::{api::Problem, view::cluster::Reachability};
use tokio::time::sleep;

use super::{
    connected::Cluster,
    lazy::{LazyCluster, Setup},
};
use crate::client::{Caller, ConnectError, load_contexts};

const CONNECT_POLL_INTERVAL: Duration = Duration::from_secs(1);

pub struct Clusters {
    home: Arc<Cluster>,
    /// The home cluster comes first.
    all: Vec<Arc<LazyCluster>>,
}

impl Clusters {
    /// The chosen or current context is the home cluster, which is connected at once. Each of the others is
    /// connected when it is first used.
    pub async fn connect(
        kubeconfig: Option<&Path>,
        context: Option<&str>,
        set_up_home: impl FnOnce(Cluster) -> Arc<Cluster>,
        set_up_other: impl Fn(Cluster) -> Arc<Cluster> + Send + Sync + 'static,
    ) -> Result<Self, ConnectError> {
        let (home_context, other_contexts) = load_contexts(kubeconfig, context)?;
        let home = set_up_home(Cluster::of(&home_context).await?);
        let setup: Setup = Arc::new(set_up_other);
        let mut all = vec![LazyCluster::new(home_context, &setup, Some(Arc::clone(&home)))];
        all.extend(other_contexts.into_iter().map(|context| LazyCluster::new(context, &setup, None)));
        Ok(Self { home, all })
    }

    pub fn home(&self) -> &Arc<Cluster> {
        &self.home
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|cluster| cluster.name())
    }

    pub fn connected(&self) -> impl Iterator<Item = Arc<Cluster>> {
        self.all.iter().filter_map(|cluster| cluster.current().ok())
    }

    /// Starts to connect if that is needed, and fails with [`Problem::Loading`] meanwhile.
    pub fn get(&self, name: &str) -> Result<Arc<Cluster>, Problem> {
        let cluster = self.find(name)?;
        cluster.connect_if_due();
        cluster.current()
    }

    /// Connects a context without waiting for its first use, so that its controllers run. The future tries until it
    /// has succeeded.
    pub fn connect_in_advance(&self, name: &str) -> Result<impl Future<Output = ()> + use<>, ConnectError> {
        let unknown = |_| ConnectError::UnknownContext {
            name: name.into(),
            known: Vec::from_iter(self.names()).join(", "),
        };
        let cluster = Arc::clone(self.find(name).map_err(unknown)?);
        Ok(async move {
            while cluster.until_connected().await.is_err() {
                sleep(CONNECT_POLL_INTERVAL).await;
            }
        })
    }

    pub async fn until_connected(&self, name: &str) -> Result<Arc<Cluster>, Problem> {
        self.find(name)?.until_connected().await
    }

    pub fn reachability(&self, name: &str) -> Reachability {
        self.find(name).map_or(Reachability::Checking, LazyCluster::reachability)
    }

    /// Asks a cluster whose token this is.
    pub async fn identify(&self, cluster: &str, token: &str) -> Result<Caller, Problem> {
        self.find(cluster)?.identify(token).await
    }

    fn find(&self, name: &str) -> Result<&Arc<LazyCluster>, Problem> {
        let found = self.all.iter().find(|cluster| cluster.name() == name);
        found.ok_or_else(|| Problem::UnknownCluster { name: name.into() })
    }
}
