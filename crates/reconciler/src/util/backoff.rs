//! The waits between the attempts of something that keeps failing.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

const FIRST_WAIT: Duration = Duration::from_millis(400);

/// Each wait is about twice the last. Up to half of it is left out at random, so that consoles do not retry in step.
pub struct Backoff {
    longest: Duration,
    waits: ExponentialBackoff,
}

impl Backoff {
    pub fn up_to(longest: Duration) -> Self {
        // The library's jitter adds up to as much again.
        let halves = ExponentialBuilder::new().with_min_delay(FIRST_WAIT / 2).with_max_delay(longest / 2);
        Self { longest, waits: halves.with_jitter().without_max_times().build() }
    }

    pub fn next_wait(&mut self) -> Duration {
        self.waits.next().unwrap_or(self.longest)
    }

    pub fn reset(&mut self) {
        *self = Self::up_to(self.longest);
    }
}
