//! One caller at one cluster: their client, and what access reviews have lately said that they may do.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use http::Method;
use parking_lot::Mutex;
use rollcall_model::{
    access::{Access, Kind},
    problem::Problem,
    right::{Right, Verb},
    view::{Scene, cluster::Connection},
};
use serde_json::json;
use tokio::{
    sync::Semaphore,
    time::{Instant, timeout},
};

use crate::{
    api::{Api, DEADLINE},
    cache::Cache,
};

/// From when a review was sent. Live views look again every 5 s, so a revoked right lasts 30 s at most.
const LIFETIME: Duration = Duration::from_secs(25);
/// A right that is in use is reviewed again in the background, so that no page waits for it.
const REFRESH: Duration = Duration::from_secs(12);
const RETRY: Duration = Duration::from_secs(2);
const PARALLEL_REVIEWS: usize = 6;
const MAX_REVIEWS: usize = 2048;
const MAX_NAMESPACES: usize = 32;
const MAX_NAME_BYTES: usize = 253;

pub struct Seat {
    pub api: Api,
    cache: Arc<Cache>,
    /// The cache was filled with this caller's own credentials, so they may see all of it.
    owns_cache: bool,
    reviews: Mutex<BTreeMap<Right, Review>>,
    /// Those that the caller has opened, each with the last time.
    namespaces: Mutex<HashMap<String, Instant>>,
    turns: Semaphore,
}

struct Review {
    verdict: Option<(bool, Instant)>,
    /// Why there is no newer verdict.
    failure: Problem,
    /// `None` while a request is out.
    due: Option<Instant>,
}

impl Seat {
    /// `namespaces` are where the caller is likely to have rights.
    pub fn new(
        api: Api,
        cache: Arc<Cache>,
        owns_cache: bool,
        namespaces: impl Iterator<Item = String>,
    ) -> Self {
        let namespaces = Mutex::new(namespaces.map(|name| (name, Instant::now())).collect());
        Self {
            api,
            cache,
            owns_cache,
            reviews: Mutex::default(),
            namespaces,
            turns: Semaphore::new(PARALLEL_REVIEWS),
        }
    }

    /// The cache as the caller may see it. What has not been reviewed yet is still loading.
    pub fn look<T>(self: &Arc<Self>, view: impl FnOnce(&Scene<'_>) -> T) -> T {
        self.look_reviewed(|scene, _| view(scene))
    }

    /// Also tells whether every review that this took has a verdict.
    pub fn look_reviewed<T>(self: &Arc<Self>, view: impl FnOnce(&Scene<'_>, Result<(), Problem>) -> T) -> T {
        self.cache.look(|whole| {
            if self.owns_cache {
                return view(whole, Ok(()));
            }
            let (access, reviewed) = self.narrow(whole.access);
            let default_namespace = access.home().unwrap_or(&whole.connection.default_namespace).into();
            let connection = Connection { default_namespace, is_shared: true, ..whole.connection.clone() };
            view(
                &Scene {
                    index: &whole.index.seen_through(&access),
                    access: &access,
                    connection: &connection,
                    ..*whole
                },
                reviewed,
            )
        })
    }

    /// Waits until [`Self::look`] knows what the caller may see, in these namespaces too.
    pub async fn admit(self: &Arc<Self>, namespaces: &[&str]) -> Result<(), Problem> {
        self.until(|| {
            namespaces.iter().for_each(|namespace| self.note_viewed(namespace));
            self.look_reviewed(|_, reviewed| reviewed)
        })
        .await
    }

    pub async fn require(self: &Arc<Self>, right: &Right) -> Result<(), Problem> {
        self.until(|| self.check(right)).await
    }

    /// [`Problem::Loading`] while the review is out.
    pub fn check(self: &Arc<Self>, right: &Right) -> Result<(), Problem> {
        if self.may(right)? { Ok(()) } else { Err(right.lacking()) }
    }

    /// The one least recently looked at makes room.
    pub fn note_viewed(self: &Arc<Self>, namespace: &str) {
        if namespace.is_empty() || namespace.len() > MAX_NAME_BYTES {
            return;
        }
        if self.may_list(Kind::Pods, Some(namespace)) == Ok(true) {
            self.cache.note_viewed(namespace);
        }
        let mut namespaces = self.namespaces.lock();
        namespaces.insert(namespace.into(), Instant::now());
        let oldest = namespaces.values().min().copied().filter(|_| namespaces.len() > MAX_NAMESPACES);
        namespaces.retain(|_, viewed| Some(*viewed) != oldest);
    }

    /// A live view is a list and a watch.
    pub fn may_list(self: &Arc<Self>, kind: Kind, namespace: Option<&str>) -> Result<bool, Problem> {
        let within = |namespace| {
            Ok::<_, Problem>(
                self.may(&Right::new(Verb::List, kind, namespace))?
                    && self.may(&Right::new(Verb::Watch, kind, namespace))?,
            )
        };
        Ok(self.owns_cache || within(None)? || namespace.is_some() && within(namespace)?)
    }

    fn narrow(self: &Arc<Self>, whole: &Access) -> (Access, Result<(), Problem>) {
        let (namespaces, mut reviewed) = (Vec::from_iter(self.namespaces.lock().keys().cloned()), Ok(()));
        let access = whole.narrowed(&namespaces, |kind, namespace| {
            self.may_list(kind, namespace).map_err(|problem| reviewed = Err(problem)).ok()
        });
        (access, reviewed)
    }

    fn may(self: &Arc<Self>, right: &Right) -> Result<bool, Problem> {
        let (mut reviews, now) = (self.reviews.lock(), Instant::now());
        if !reviews.contains_key(right) {
            if reviews.len() >= MAX_REVIEWS {
                reviews.retain(|_, review| review.due.is_none_or(|due| due + REFRESH > now));
            }
            if reviews.len() >= MAX_REVIEWS
                || right.namespace.iter().chain(&right.name).any(|name| name.len() > MAX_NAME_BYTES)
            {
                return Err(Problem::Loading);
            }
            reviews
                .insert(right.clone(), Review { verdict: None, failure: Problem::Loading, due: Some(now) });
        }
        let review = reviews.get_mut(right).ok_or(Problem::Loading)?;
        if review.due.take_if(|due| *due <= now).is_some() {
            tokio::spawn(Arc::clone(self).review(right.clone()));
        }
        review.answer()
    }

    async fn review(self: Arc<Self>, right: Right) {
        let turn = self.turns.acquire().await;
        let (sent, body) = (Instant::now(), json!({ "spec": { "resourceAttributes": right.attributes() } }));
        let answer = self
            .api
            .send(Method::POST, "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", Some(&body))
            .await;
        drop(turn);
        let mut reviews = self.reviews.lock();
        let Some(review) = reviews.get_mut(&right) else { return };
        let before = review.answer();
        *review = match answer.map_err(Problem::from) {
            Ok(answer) => {
                let verdict = Some((answer.body["status"]["allowed"] == true, sent));
                Review { verdict, failure: Problem::Loading, due: Some(sent + REFRESH) }
            }
            Err(failure) => {
                let verdict = review.verdict.filter(|_| failure != Problem::Unauthorized);
                Review { verdict, failure, due: Some(Instant::now() + RETRY) }
            }
        };
        if review.answer() != before {
            self.cache.announce();
        }
    }

    async fn until(&self, check: impl Fn() -> Result<(), Problem>) -> Result<(), Problem> {
        let mut changes = self.cache.changes();
        let settled = async {
            loop {
                match check() {
                    Err(Problem::Loading) => _ = changes.changed().await,
                    known => return known,
                }
            }
        };
        timeout(DEADLINE, settled).await.unwrap_or(Err(Problem::TimedOut { seconds: DEADLINE.as_secs() }))
    }
}

impl Review {
    fn answer(&self) -> Result<bool, Problem> {
        let verdict = self.verdict.filter(|(_, sent)| sent.elapsed() < LIFETIME);
        verdict.map(|(is_allowed, _)| is_allowed).ok_or_else(|| self.failure.clone())
    }
}
