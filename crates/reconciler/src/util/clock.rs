//! The wall clock.

use jiff::Timestamp;

#[cfg(not(test))]
pub fn timestamp() -> Timestamp {
    Timestamp::now()
}

/// In the crate's own tests it follows tokio's clock, which they pause.
#[cfg(test)]
pub fn timestamp() -> Timestamp {
    thread_local!(static START: tokio::time::Instant = tokio::time::Instant::now());
    Timestamp::constant(1_800_000_000, 0) + START.with(tokio::time::Instant::elapsed)
}

/// Returns the time in Unix seconds.
pub fn now() -> i64 {
    timestamp().as_second()
}
