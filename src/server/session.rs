//! A signed-in user, and the clusters that they can reach. Each request behind the sign-in has one.

use std::{sync::Arc, time::Duration};

use axum::http::request::Parts;
use rollcall_model::{
    problem::Problem,
    view::{
        Topic,
        cluster::{Listed, Viewer},
    },
};
use rollcall_reconciler::{Caller, Cluster, Frame};
use serde_json::{Value, json};
use tokio::{sync::watch, time::timeout};

use super::{Console, auth::Pass};

#[derive(Clone)]
pub struct Session {
    pub(super) console: Arc<Console>,
    /// With tokens, one for each cluster.
    passes: Arc<[Pass]>,
}

/// Why a socket must close.
#[derive(PartialEq)]
pub enum Ended {
    SignedOut,
    Stopping,
}

impl Session {
    pub(super) fn new(console: &Arc<Console>, passes: Vec<Pass>) -> Self {
        Self { console: Arc::clone(console), passes: passes.into() }
    }

    /// Of the request that a page or a server function is answering.
    pub fn current() -> Option<Self> {
        leptos::prelude::with_context(|request: &Parts| request.extensions.get().cloned()).flatten()
    }

    /// The first step of every server function.
    pub async fn enter(cluster: &str) -> Result<(Caller, Arc<Cluster>), Problem> {
        Self::current().ok_or(Problem::Unauthorized)?.reach(cluster).await
    }

    /// The whole of a server function that only delegates.
    pub async fn read<T, F: Future<Output = Result<T, Problem>>>(
        cluster: &str,
        read: impl FnOnce(Caller, Arc<Cluster>) -> F,
    ) -> Result<T, Problem> {
        let (caller, cluster) = Self::enter(cluster).await?;
        read(caller, cluster).await
    }

    /// Connects the cluster if this is its first use.
    pub(super) async fn reach(&self, cluster: &str) -> Result<(Caller, Arc<Cluster>), Problem> {
        Ok((self.caller(cluster)?.clone(), self.console.clusters.until_connected(cluster).await?))
    }

    pub fn view(&self, cluster: &str, topic: &Topic) -> Value {
        let clusters = &self.console.clusters;
        let listed = |name: &str| Listed {
            name: name.into(),
            health: clusters.reachability(name),
            needs_token: self.caller(name).is_err(),
        };
        match topic {
            Topic::Viewer => json!(Ok::<_, ()>(self.viewer(cluster))),
            Topic::Clusters => json!(Ok::<_, ()>(Vec::from_iter(clusters.names().map(listed)))),
            _ => {
                let answer =
                    self.caller(cluster).and_then(|caller| Ok(clusters.get(cluster)?.view(caller, topic)));
                answer.unwrap_or_else(|problem| json!(Err::<(), _>(problem)))
            }
        }
    }

    pub(super) fn frame(&self, cluster: &str, topic: &Topic) -> Frame {
        let caller = self.caller(cluster).ok().filter(|_| !matches!(topic, Topic::Viewer | Topic::Clusters));
        let shared =
            caller.and_then(|caller| Some(self.console.clusters.get(cluster).ok()?.frame(caller, topic)));
        shared.unwrap_or_else(|| Frame::of(self.view(cluster, topic)))
    }

    /// `None` until the cluster is connected.
    pub(super) fn changes(&self, cluster: &str) -> Option<watch::Receiver<()>> {
        self.caller(cluster)
            .and_then(|_| self.console.clusters.get(cluster))
            .ok()
            .map(|cluster| cluster.changes())
    }

    /// With a cluster, a sign-in to another one does not count.
    pub(super) async fn until_ended(&self, cluster: Option<&str>) -> Ended {
        let mut stopping = self.console.is_stopping.subscribe();
        let counts = |pass: &&Pass| cluster.is_none_or(|cluster| pass.is_for(cluster));
        let passes = Vec::from_iter(self.passes.iter().filter(counts));
        while passes.iter().all(|pass| self.console.auth.is_valid(pass)) {
            if timeout(Duration::from_secs(1), stopping.wait_for(|is_stopping| *is_stopping)).await.is_ok() {
                return Ended::Stopping;
            }
        }
        Ended::SignedOut
    }

    fn caller(&self, cluster: &str) -> Result<&Caller, Problem> {
        if self.console.clusters.names().all(|known| known != cluster) {
            return Err(Problem::UnknownCluster { name: cluster.into() });
        }
        self.passes
            .iter()
            .find(|pass| pass.is_for(cluster))
            .map(|pass| &pass.caller)
            .ok_or_else(|| Problem::NoTokenFor { cluster: cluster.into() })
    }

    fn viewer(&self, cluster: &str) -> Viewer {
        let caller = self.caller(cluster).ok().or(self.passes.first().map(|pass| &pass.caller));
        Viewer {
            name: caller.and_then(Caller::name).map(Into::into),
            can_sign_out: self.passes.iter().any(|pass| pass.id.is_some()),
            is_read_only: self.console.clusters.home().is_read_only(),
            clusters: self.console.clusters.names().count(),
        }
    }
}
