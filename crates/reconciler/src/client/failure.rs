//! How a request to the API server fails, and how long it may take.

use std::time::Duration;

use kube::core::{Status, response::StatusCause};
use rollcall_model::api::{Problem, right::Right};

use super::web::root_cause;
use crate::util::Delay;

/// This is a little longer than the 30 seconds that an admission webhook may take.
pub const REQUEST_DEADLINE: Delay = Delay::seconds("request", 35);
/// A message can quote the whole object, or be a proxy's error page.
pub const MAX_DETAIL_CHARACTERS: usize = 4000;

#[derive(Debug)]
pub enum Failure {
    /// The API server answered `request` with an error.
    Status {
        request: String,
        status: Box<Status>,
    },
    Other(Problem),
}

impl Failure {
    /// `request` names what was asked for, such as "list pods".
    pub fn new(request: &str, error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self::Status { request: request.into(), status },
            other => {
                Self::Other(Problem::Unreachable { detail: format!("{request}: {}", root_cause(&other)) })
            }
        }
    }

    /// The problem of a request that needs `right`. A refusal names the right, in place of the API server's sentence.
    pub fn needing(self, right: &Right) -> Problem {
        if self.code() == Some(403) { right.lacking() } else { self.into() }
    }

    pub fn status(&self) -> Option<&Status> {
        match self {
            Self::Status { status, .. } => Some(status),
            Self::Other(_) => None,
        }
    }

    pub fn code(&self) -> Option<u16> {
        self.status().map(|status| status.code)
    }

    /// Whether a write that ended like this may have been stored all the same.
    pub fn is_inconclusive(&self) -> bool {
        match self {
            Self::Other(problem) => matches!(problem, Problem::Unreachable { .. } | Problem::TimedOut { .. }),
            Self::Status { status, .. } => match status.code {
                // A 500 is how etcd's timeout arrives, and etcd may have committed. Admission comes before etcd.
                500 => !status.message.contains("webhook") && !self.has_several_budgets(),
                code => matches!(code, 502 | 504),
            },
        }
    }

    /// Whether an eviction was refused because several disruption budgets select its pod. Only the message says so.
    pub fn has_several_budgets(&self) -> bool {
        self.status().is_some_and(|status| status.message.contains("more than one PodDisruptionBudget"))
    }

    pub fn causes(&self) -> &[StatusCause] {
        self.status().and_then(|status| status.details.as_ref()).map_or(&[], |details| &details.causes)
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Other(problem) => problem,
            Failure::Status { request, status } => {
                let detail = status.message.chars().take(MAX_DETAIL_CHARACTERS).collect();
                match status.code {
                    400 | 422 => Self::Refused { detail },
                    401 => Self::Unauthorized,
                    403 => Self::Forbidden { detail },
                    code => Self::RequestFailed { request, status: code, detail },
                }
            }
        }
    }
}

/// Waits for the response to `request`, for [`REQUEST_DEADLINE`] at most.
pub async fn await_response<T>(
    request: &str,
    response: impl Future<Output = kube::Result<T>>,
) -> Result<T, Failure> {
    await_response_within(REQUEST_DEADLINE.get(), request, response).await
}

pub async fn await_response_within<T>(
    deadline: Duration,
    request: &str,
    response: impl Future<Output = kube::Result<T>>,
) -> Result<T, Failure> {
    let Ok(result) = tokio::time::timeout(deadline, response).await else {
        tracing::warn!(request, ?deadline, "the API server did not answer");
        return Err(Failure::Other(Problem::TimedOut { seconds: deadline.as_secs() }));
    };
    result.map_err(|error| Failure::new(request, error))
}
