//! A context that is connected when it is first used, in a task of its own.

use std::{pin::pin, sync::Arc, time::Duration};

use kube::Client;
use parking_lot::Mutex;
use rollcall_model::{api::Problem, view::cluster::Reachability};
use tokio::{
    sync::{OnceCell, watch},
    time::{Instant, timeout},
};

use super::connected::Cluster;
use crate::{
    access::TokenOwners,
    client::{Bearer, Caller, ConnectError, Context, REQUEST_DEADLINE, await_response_within},
    util::RequestState,
};

const RETRY_DELAY: Duration = Duration::from_secs(10);
const PROBE_DEADLINE: Duration = Duration::from_secs(5);

/// Configures a cluster that has just been connected, and starts its background tasks.
pub type Setup = Arc<dyn Fn(Cluster) -> Arc<Cluster> + Send + Sync>;

pub struct LazyCluster {
    context: Context,
    setup: Setup,
    anonymous: OnceCell<Client>,
    connection: watch::Sender<ConnectionState>,
    probe: Mutex<Probe>,
    token_owners: TokenOwners,
}

enum ConnectionState {
    Unused,
    /// Callers get `meanwhile`, which is [`Problem::Loading`] until an attempt has failed or is overdue.
    Connecting {
        meanwhile: Problem,
    },
    Connected(Arc<Cluster>),
    Failed {
        problem: Problem,
        retry_at: Instant,
    },
}

/// Tells whether a cluster that is not connected can be reached.
struct Probe {
    last_result: Reachability,
    request: RequestState,
}

impl ConnectionState {
    fn cluster(&self) -> Result<Arc<Cluster>, Problem> {
        match self {
            Self::Unused => Err(Problem::Loading),
            Self::Connecting { meanwhile: problem } | Self::Failed { problem, .. } => Err(problem.clone()),
            Self::Connected(cluster) => Ok(Arc::clone(cluster)),
        }
    }

    /// Enters [`Self::Connecting`] if an attempt is due, and returns whether it did.
    fn begin_attempt(&mut self) -> bool {
        let meanwhile = match self {
            Self::Unused => Problem::Loading,
            Self::Failed { problem, retry_at } if *retry_at <= Instant::now() => problem.clone(),
            _ => return false,
        };
        *self = Self::Connecting { meanwhile };
        true
    }
}

impl LazyCluster {
    pub fn new(context: Context, setup: &Setup, connected: Option<Arc<Cluster>>) -> Arc<Self> {
        Arc::new(Self {
            context,
            setup: Arc::clone(setup),
            anonymous: OnceCell::new(),
            connection: watch::Sender::new(
                connected.map_or(ConnectionState::Unused, ConnectionState::Connected),
            ),
            probe: Mutex::new(Probe {
                last_result: Reachability::Checking,
                request: RequestState::DueAt(Instant::now()),
            }),
            token_owners: TokenOwners::default(),
        })
    }

    pub fn name(&self) -> &str {
        &self.context.name
    }

    pub fn current(&self) -> Result<Arc<Cluster>, Problem> {
        self.connection.borrow().cluster()
    }

    pub fn connect_if_due(self: &Arc<Self>) {
        if self.connection.send_if_modified(ConnectionState::begin_attempt) {
            tokio::spawn(Arc::clone(self).connect());
        }
    }

    pub async fn until_connected(self: &Arc<Self>) -> Result<Arc<Cluster>, Problem> {
        let mut states = self.connection.subscribe();
        self.connect_if_due();
        let settled = states.wait_for(|state| !matches!(state.cluster(), Err(Problem::Loading)));
        match timeout(REQUEST_DEADLINE.get(), settled).await {
            Ok(Ok(state)) => state.cluster(),
            _ => Err(Problem::TimedOut { seconds: REQUEST_DEADLINE.get().as_secs() }),
        }
    }

    /// A cluster that is not connected is probed without credentials, so that listing the clusters runs no plugin.
    pub fn reachability(self: &Arc<Self>) -> Reachability {
        match self.current() {
            Ok(cluster) => return cluster.reachability(),
            Err(Problem::Loading) => {}
            Err(problem) => return Reachability::Down(problem),
        }
        let mut probe = self.probe.lock();
        if probe.request.is_due() {
            probe.request = RequestState::InFlight;
            tokio::spawn(Arc::clone(self).run_probe());
        }
        probe.last_result.clone()
    }

    pub async fn identify(&self, token: &str) -> Result<Caller, Problem> {
        let name = self.token_owners.identify(self.anonymous_client().await?, self.name(), token).await?;
        Ok(Caller::Bearer(Bearer { name, cluster: self.name().into(), token: token.into() }))
    }

    async fn connect(self: Arc<Self>) {
        let mut connecting = pin!(Cluster::of(&self.context));
        let result = match timeout(REQUEST_DEADLINE.get(), &mut connecting).await {
            Ok(result) => result,
            // A credential plugin may be waiting for a person, so it is neither ended nor run twice.
            Err(_) => {
                let meanwhile = Problem::TimedOut { seconds: REQUEST_DEADLINE.get().as_secs() };
                self.connection.send_replace(ConnectionState::Connecting { meanwhile });
                connecting.await
            }
        };
        self.connection.send_replace(match result {
            Ok(cluster) => ConnectionState::Connected((self.setup)(cluster)),
            Err(error) => ConnectionState::Failed {
                problem: self.log_and_hide(&error),
                retry_at: Instant::now() + RETRY_DELAY,
            },
        });
    }

    async fn run_probe(self: Arc<Self>) {
        let last_result = match self.request_version().await {
            Ok(()) => Reachability::Reachable,
            Err(problem) => Reachability::Down(problem),
        };
        *self.probe.lock() =
            Probe { last_result, request: RequestState::DueAt(Instant::now() + RETRY_DELAY) };
    }

    async fn request_version(&self) -> Result<(), Problem> {
        let client = self.anonymous_client().await?;
        match await_response_within(PROBE_DEADLINE, "get /version", client.apiserver_version()).await {
            Ok(_) => Ok(()),
            // An API server that refuses an anonymous request has still been reached.
            Err(failure) if matches!(failure.code(), Some(401 | 403)) => Ok(()),
            Err(failure) => Err(failure.into()),
        }
    }

    async fn anonymous_client(&self) -> Result<&Client, Problem> {
        let client = self.anonymous.get_or_try_init(|| self.context.anonymous_client()).await;
        client.map_err(|error| self.log_and_hide(&error))
    }

    /// A credential plugin's error quotes its command, its variables and its output, which users must not see.
    fn log_and_hide(&self, error: &ConnectError) -> Problem {
        tracing::warn!(cluster = self.context.name, %error, "cannot connect");
        Problem::CannotConnect
    }
}
