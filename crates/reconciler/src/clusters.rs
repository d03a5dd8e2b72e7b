//! Every context of a kubeconfig. Each is connected when it is first used, in a task of its own.

use std::{collections::HashMap, path::Path, pin::pin, sync::Arc, time::Duration};

use http::Method;
use kube::Client;
use parking_lot::Mutex;
use rollcall_model::{problem::Problem, view::cluster::Reachability};
use serde_json::json;
use tokio::{
    sync::{OnceCell, watch},
    time::{Instant, timeout},
};

use crate::{
    Bearer, Caller, Cluster, ConnectError,
    api::{Api, DEADLINE, Failure, within},
    caller::with_token,
    connect::{Context, contexts},
    sha256,
};

const RETRY: Duration = Duration::from_secs(10);
const PROBE_DEADLINE: Duration = Duration::from_secs(5);
const TOKEN_LIFETIME: Duration = Duration::from_secs(25);
const MAX_TOKENS: usize = 1000;

pub struct Clusters {
    home: Arc<Cluster>,
    /// The first is the home's.
    doors: Vec<Arc<Door>>,
}

/// What is done with each cluster that has been connected: it is told how to behave, and its tasks are started.
type Setup = Arc<dyn Fn(Cluster) -> Arc<Cluster> + Send + Sync>;

struct Door {
    context: Context,
    setup: Setup,
    anonymous: OnceCell<Client>,
    cluster: watch::Sender<Attempt<Result<Arc<Cluster>, Problem>>>,
    probe: Mutex<Attempt<Reachability>>,
    /// Users' names, by the digest of their token.
    tokens: Mutex<HashMap<String, (String, Instant)>>,
}

/// The last outcome of something that is tried again from time to time.
struct Attempt<T> {
    outcome: T,
    /// `None` while it is under way, or has nothing left to do.
    due: Option<Instant>,
}

impl<T> Attempt<T> {
    fn first(outcome: T) -> Self {
        Self { outcome, due: Some(Instant::now()) }
    }

    fn ended(outcome: T) -> Self {
        Self { outcome, due: Some(Instant::now() + RETRY) }
    }

    fn begin(&mut self) -> bool {
        self.due.take_if(|due| *due <= Instant::now()).is_some()
    }
}

impl Clusters {
    /// The chosen or current context is the home, which is connected at once.
    pub async fn connect(
        kubeconfig: Option<&Path>,
        context: Option<&str>,
        set_up_home: impl FnOnce(Cluster) -> Arc<Cluster>,
        set_up_other: impl Fn(Cluster) -> Arc<Cluster> + Send + Sync + 'static,
    ) -> Result<Self, ConnectError> {
        let (first, others) = contexts(kubeconfig, context)?;
        let (home, setup) = (set_up_home(Cluster::of(&first).await?), Arc::new(set_up_other) as Setup);
        let door = |context, cluster| {
            let (probe, setup) = (Mutex::new(Attempt::first(Reachability::Checking)), Arc::clone(&setup));
            Arc::new(Door {
                context,
                setup,
                anonymous: OnceCell::new(),
                cluster: watch::Sender::new(cluster),
                probe,
                tokens: Mutex::default(),
            })
        };
        let first = door(first, Attempt { outcome: Ok(Arc::clone(&home)), due: None });
        let others = others.into_iter().map(|context| door(context, Attempt::first(Err(Problem::Loading))));
        Ok(Self { home, doors: [first].into_iter().chain(others).collect() })
    }

    pub fn home(&self) -> &Arc<Cluster> {
        &self.home
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.doors.iter().map(|door| door.context.name.as_str())
    }

    pub fn connected(&self) -> impl Iterator<Item = Arc<Cluster>> {
        self.doors.iter().filter_map(|door| door.cluster.borrow().outcome.clone().ok())
    }

    /// [`Problem::Loading`] while it is being connected.
    pub fn get(&self, name: &str) -> Result<Arc<Cluster>, Problem> {
        let door = self.door(name)?;
        if door.cluster.send_if_modified(Attempt::begin) {
            tokio::spawn(Arc::clone(door).connect());
        }
        door.cluster.borrow().outcome.clone()
    }

    pub async fn until_connected(&self, name: &str) -> Result<Arc<Cluster>, Problem> {
        let mut attempts = self.door(name)?.cluster.subscribe();
        _ = self.get(name);
        let settled = attempts.wait_for(|attempt| !matches!(attempt.outcome, Err(Problem::Loading)));
        let late = Problem::TimedOut { seconds: DEADLINE.as_secs() };
        timeout(DEADLINE, settled).await.ok().and_then(Result::ok).ok_or(late)?.outcome.clone()
    }

    /// One that is not connected is asked without credentials, so that a look at the list runs no plugin.
    pub fn reachability(&self, name: &str) -> Reachability {
        let Ok(door) = self.door(name) else { return Reachability::Checking };
        match &door.cluster.borrow().outcome {
            Ok(cluster) => return cluster.reachability(),
            Err(Problem::Loading) => {}
            Err(problem) => return Reachability::Down(problem.clone()),
        }
        let mut probe = door.probe.lock();
        if probe.begin() {
            tokio::spawn(Arc::clone(door).probe());
        }
        probe.outcome.clone()
    }

    /// Asks a cluster whose token this is.
    pub async fn identify(&self, cluster: &str, token: &str) -> Result<Caller, Problem> {
        let (door, digest) = (self.door(cluster)?, sha256(token));
        let is_fresh = |(_, asked): &(String, Instant)| asked.elapsed() < TOKEN_LIFETIME;
        let known = door.tokens.lock().get(&digest).cloned().filter(is_fresh);
        let (name, asked) = match known {
            Some(known) => known,
            None => {
                let (api, asked) =
                    (Api::new(with_token(door.anonymous().await?, token)?, cluster, ""), Instant::now());
                let review = api
                    .send(Method::POST, "/apis/authentication.k8s.io/v1/selfsubjectreviews", Some(&json!({})))
                    .await?;
                let name = review.body["status"]["userInfo"]["username"]
                    .as_str()
                    .filter(|name| *name != "system:anonymous");
                (name.ok_or(Problem::Unauthorized)?.into(), asked)
            }
        };
        let mut tokens = door.tokens.lock();
        tokens.retain(|_, known| is_fresh(known));
        if tokens.len() < MAX_TOKENS {
            tokens.insert(digest, (name.clone(), asked));
        }
        Ok(Caller::Bearer(Bearer { name, cluster: cluster.into(), token: token.into() }))
    }

    fn door(&self, name: &str) -> Result<&Arc<Door>, Problem> {
        self.doors
            .iter()
            .find(|door| door.context.name == name)
            .ok_or_else(|| Problem::UnknownCluster { name: name.into() })
    }
}

impl Door {
    async fn connect(self: Arc<Self>) {
        let mut connecting = pin!(Cluster::of(&self.context));
        // A plugin may be waiting for a person, so it is neither ended nor run twice.
        let connected = match timeout(DEADLINE, &mut connecting).await {
            Ok(connected) => connected,
            Err(_) => {
                let late = Problem::TimedOut { seconds: DEADLINE.as_secs() };
                self.cluster.send_replace(Attempt { outcome: Err(late), due: None });
                connecting.await
            }
        };
        self.cluster.send_replace(match connected {
            Ok(cluster) => Attempt { outcome: Ok((self.setup)(cluster)), due: None },
            Err(error) => Attempt::ended(Err(self.blame(&error))),
        });
    }

    async fn probe(self: Arc<Self>) {
        let asking = async {
            match within(PROBE_DEADLINE, self.anonymous().await?.apiserver_version()).await {
                Err(Failure::Status(refusal)) if matches!(refusal.code, 401 | 403) => Ok(()),
                answer => answer.map(drop).map_err(Problem::from),
            }
        };
        let outcome = asking.await.map_or_else(Reachability::Down, |()| Reachability::Reachable);
        *self.probe.lock() = Attempt::ended(outcome);
    }

    async fn anonymous(&self) -> Result<&Client, Problem> {
        self.anonymous.get_or_try_init(|| self.context.anonymous()).await.map_err(|error| self.blame(&error))
    }

    /// A plugin's error quotes its command, its variables and its output, which are not for users.
    fn blame(&self, error: &ConnectError) -> Problem {
        tracing::warn!(cluster = self.context.name, %error, "cannot connect");
        Problem::CannotConnect
    }
}
