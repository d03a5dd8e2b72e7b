//! The state of a request that is repeated in the background for as long as somebody wants its answer.

use tokio::time::Instant;

pub enum RequestState {
    InFlight,
    /// The first check after this time sends a new request.
    DueAt(Instant),
}

impl RequestState {
    pub fn is_due(&self) -> bool {
        matches!(self, Self::DueAt(due) if *due <= Instant::now())
    }
}
