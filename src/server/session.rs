//! A signed-in user, and the clusters that they can reach. Each request behind the sign-in has one.

use std::{sync::Arc, time::Duration};

use futures::future::BoxFuture;
use rollcall_model::{
    api::Problem,
    view::{
        Topic,
        cluster::{Listed, Viewer},
        queries,
    },
};
use rollcall_reconciler::{Caller, Cluster, Frame};
use serde_json::{Value, json};
use tokio::{sync::watch, time::timeout};

use super::{auth::SignIn, state::ServerState};
use crate::live::backend::Backend;

/// How often an open socket checks that its user is still signed in.
const SIGN_IN_CHECK_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Session {
    pub(super) server: Arc<ServerState>,
    /// Under `--auth token` there is one for each cluster that the user has a token for.
    sign_ins: Arc<[SignIn]>,
}

/// Why a socket must close.
pub enum SessionEnd {
    SignedOut,
    ServerStopping,
}

impl Backend for Session {
    fn answer(&self, cluster: &str, topic: &Topic) -> Value {
        self.view(cluster, topic)
    }

    fn connect<'a>(&'a self, cluster: &'a str) -> BoxFuture<'a, Result<(Caller, Arc<Cluster>), Problem>> {
        Box::pin(self.connect(cluster))
    }
}

impl Session {
    pub(super) fn new(server: &Arc<ServerState>, sign_ins: Vec<SignIn>) -> Self {
        Self { server: Arc::clone(server), sign_ins: sign_ins.into() }
    }

    /// Connects the cluster if this is its first use.
    pub(super) async fn connect(&self, cluster: &str) -> Result<(Caller, Arc<Cluster>), Problem> {
        Ok((self.caller(cluster)?.clone(), self.server.clusters.until_connected(cluster).await?))
    }

    pub fn view(&self, cluster: &str, topic: &Topic) -> Value {
        let clusters = &self.server.clusters;
        let listed = |name: &str| Listed {
            name: name.into(),
            health: clusters.reachability(name),
            needs_token: self.caller(name).is_err(),
        };
        match topic {
            Topic::Viewer => queries::viewer().encode(Ok(self.viewer(cluster))),
            Topic::Clusters => queries::clusters().encode(Ok(clusters.names().map(listed).collect())),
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
            caller.and_then(|caller| Some(self.server.clusters.get(cluster).ok()?.frame(caller, topic)));
        shared.unwrap_or_else(|| Frame::of(self.view(cluster, topic)))
    }

    /// Returns `None` until the cluster is connected.
    pub(super) fn changes(&self, cluster: &str) -> Option<watch::Receiver<()>> {
        self.caller(cluster)
            .and_then(|_| self.server.clusters.get(cluster))
            .ok()
            .map(|cluster| cluster.changes())
    }

    /// If `cluster` is given, the end of a sign-in to another cluster does not count.
    pub(super) async fn until_ended(&self, cluster: Option<&str>) -> SessionEnd {
        let is_relevant = |sign_in: &&SignIn| cluster.is_none_or(|cluster| sign_in.is_for(cluster));
        let sign_ins = Vec::from_iter(self.sign_ins.iter().filter(is_relevant));
        while sign_ins.iter().all(|sign_in| self.server.auth.is_valid(sign_in)) {
            if timeout(SIGN_IN_CHECK_INTERVAL, self.server.until_shutdown_begins()).await.is_ok() {
                return SessionEnd::ServerStopping;
            }
        }
        SessionEnd::SignedOut
    }

    fn caller(&self, cluster: &str) -> Result<&Caller, Problem> {
        if self.server.clusters.names().all(|known| known != cluster) {
            return Err(Problem::UnknownCluster { name: cluster.into() });
        }
        self.sign_ins
            .iter()
            .find(|sign_in| sign_in.is_for(cluster))
            .map(|sign_in| &sign_in.caller)
            .ok_or_else(|| Problem::NoTokenFor { cluster: cluster.into() })
    }

    fn viewer(&self, cluster: &str) -> Viewer {
        let caller = self.caller(cluster).ok().or(self.sign_ins.first().map(|sign_in| &sign_in.caller));
        Viewer {
            name: caller.and_then(Caller::name).map(Into::into),
            can_sign_out: self.sign_ins.iter().any(SignIn::can_sign_out),
            is_read_only: self.server.clusters.home().is_read_only(),
            clusters: self.server.clusters.names().count(),
            debug_image: self.server.debug_image.clone(),
        }
    }
}
