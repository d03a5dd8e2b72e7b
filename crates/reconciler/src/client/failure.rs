//! How a request to the API server fails, and how long it may take.

use std::time::Duration;

use kube::core::Status;
use rollcall_model::api::Problem;

use super::web::root_cause;
use crate::util::Delay;

/// This is a little longer than the 30 seconds that an admission webhook may take.
pub const REQUEST_DEADLINE: Delay = Delay::seconds("request", 35);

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
        matches!(self, Self::Other(Problem::Unreachable { .. } | Problem::TimedOut { .. }))
            || matches!(self.code(), Some(502 | 504))
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Other(problem) => problem,
            Failure::Status { request, status } => match status.code {
                400 | 422 => Self::Refused { detail: status.message },
                401 => Self::Unauthorized,
                403 => Self::Forbidden { detail: status.message },
                code => Self::RequestFailed { request, status: code, detail: status.message },
            },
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
