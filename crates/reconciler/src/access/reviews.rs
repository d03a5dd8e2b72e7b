//! One caller's recent SelfSubjectAccessReviews. They are sent in the background, so a check never waits.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use http::Method;
use parking_lot::Mutex;
use rollcall_model::api::{Problem, right::Right};
use serde_json::json;
use tokio::{sync::Semaphore, time::Instant};

use crate::{cache::Cache, client::Api, util::RequestState};

/// A verdict counts for this long after its review was sent. Live views check again every 5 s, so a revoked right
/// lasts 30 s at most.
const VERDICT_LIFETIME: Duration = Duration::from_secs(25);
/// A right that is in use is reviewed again before its verdict expires, so that no page waits for it.
const REFRESH_INTERVAL: Duration = Duration::from_secs(12);
const RETRY_DELAY: Duration = Duration::from_secs(2);
const PARALLEL_REVIEWS: usize = 6;
const MAX_REVIEWS: usize = 2048;
pub const MAX_NAME_BYTES: usize = 253;

pub struct AccessReviews {
    api: Api,
    cache: Arc<Cache>,
    /// When this map is full it refuses new rights. An LRU cache would evict a verdict that an open shell or log
    /// depends on, and would put no limit on the reviews that wait to be sent.
    reviews: Mutex<BTreeMap<Right, Review>>,
    request_permits: Semaphore,
}

struct Review {
    verdict: Option<Verdict>,
    /// This is the answer whenever there is no fresh verdict.
    failure: Problem,
    request: RequestState,
}

#[derive(Clone, Copy)]
struct Verdict {
    is_allowed: bool,
    sent: Instant,
}

impl AccessReviews {
    pub fn new(api: Api, cache: Arc<Cache>) -> Self {
        Self { api, cache, reviews: Mutex::default(), request_permits: Semaphore::new(PARALLEL_REVIEWS) }
    }

    /// Fails with [`Problem::Loading`] until the review returns. The cache signals a change when it does.
    pub fn is_allowed(self: &Arc<Self>, right: &Right) -> Result<bool, Problem> {
        let mut reviews = self.reviews.lock();
        let now = Instant::now();
        if !reviews.contains_key(right) {
            if reviews.len() >= MAX_REVIEWS {
                reviews.retain(|_, review| review.is_in_use(now));
            }
            let has_overlong_name =
                right.namespace.iter().chain(&right.name).any(|name| name.len() > MAX_NAME_BYTES);
            if has_overlong_name {
                // No object can have such a name.
                return Err(Problem::NotFound);
            }
            if reviews.len() >= MAX_REVIEWS {
                return Err(Problem::TooManyReviews);
            }
        }
        let review = reviews.entry(right.clone()).or_insert(Review {
            verdict: None,
            failure: Problem::Loading,
            request: RequestState::DueAt(now),
        });
        if review.request.is_due() {
            review.request = RequestState::InFlight;
            tokio::spawn(Arc::clone(self).send_review(right.clone()));
        }
        review.answer()
    }

    async fn send_review(self: Arc<Self>, right: Right) {
        let permit = self.request_permits.acquire().await;
        let sent = Instant::now();
        let path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
        let body = json!({ "spec": { "resourceAttributes": right.attributes() } });
        let response = self.api.send(Method::POST, path, Some(&body)).await;
        drop(permit);

        let mut reviews = self.reviews.lock();
        let Some(review) = reviews.get_mut(&right) else { return };
        let answer_before = review.answer();
        *review = match response.map_err(Problem::from) {
            Ok(response) => Review {
                verdict: Some(Verdict { is_allowed: response.body["status"]["allowed"] == true, sent }),
                failure: Problem::Loading,
                request: RequestState::DueAt(sent + REFRESH_INTERVAL),
            },
            Err(failure) => Review {
                // The last verdict outlives a failed request, unless the caller's credentials were refused.
                verdict: if failure == Problem::Unauthorized { None } else { review.verdict },
                failure,
                request: RequestState::DueAt(Instant::now() + RETRY_DELAY),
            },
        };
        if review.answer() != answer_before {
            self.cache.notify_changed();
        }
    }
}

impl Review {
    fn answer(&self) -> Result<bool, Problem> {
        match self.verdict {
            Some(verdict) if verdict.sent.elapsed() < VERDICT_LIFETIME => Ok(verdict.is_allowed),
            _ => Err(self.failure.clone()),
        }
    }

    /// A review that is long overdue has not been checked lately, since a check would have sent it again.
    fn is_in_use(&self, now: Instant) -> bool {
        match self.request {
            RequestState::InFlight => true,
            RequestState::DueAt(due) => due + REFRESH_INTERVAL > now,
        }
    }
}
