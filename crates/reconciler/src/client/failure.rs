//! How a request to the API server fails, and how long it may take.

use std::time::Duration;

use kube::core::Status;
use rollcall_model::api::Problem;

use super::web::root_cause;

/// This is a little longer than the 30 seconds that an admission webhook may take.
pub const REQUEST_DEADLINE: Duration = Duration::from_secs(35);

#[derive(Debug)]
pub enum Failure {
    /// The API server answered with an error.
    Status(Box<Status>),
    Other(Problem),
}

impl Failure {
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Status(status) => Some(status.code),
            Self::Other(_) => None,
        }
    }

    /// Whether a write that ended like this may have been stored all the same.
    pub fn is_inconclusive(&self) -> bool {
        matches!(self, Self::Other(Problem::Unreachable { .. } | Problem::TimedOut { .. }))
            || matches!(self.code(), Some(502 | 504))
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        if let kube::Error::Api(status) = error {
            return Self::Status(status);
        }
        Self::Other(Problem::Unreachable { detail: root_cause(&error) })
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Other(problem) => problem,
            Failure::Status(status) => match status.code {
                401 => Self::Unauthorized,
                403 => Self::Forbidden { detail: status.message },
                _ => Self::Refused { detail: status.message },
            },
        }
    }
}

pub async fn with_deadline<T>(
    deadline: Duration,
    request: impl Future<Output = kube::Result<T>>,
) -> Result<T, Failure> {
    match tokio::time::timeout(deadline, request).await {
        Ok(result) => Ok(result?),
        Err(_) => Err(Failure::Other(Problem::TimedOut { seconds: deadline.as_secs() })),
    }
}
