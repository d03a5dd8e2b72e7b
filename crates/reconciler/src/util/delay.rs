//! A length of time that a test can shorten, so that it need not wait out the real one.

use std::{sync::LazyLock, time::Duration};

use jiff::SignedDuration;

/// The variable reads like `request=5s,probe=3s`. It is no part of the public interface.
static OVERRIDES: LazyLock<String> =
    LazyLock::new(|| std::env::var("ROLLCALL_TEST_DELAYS").unwrap_or_default());

pub struct Delay {
    name: &'static str,
    usual: Duration,
}

impl Delay {
    pub const fn seconds(name: &'static str, seconds: u64) -> Self {
        Self { name, usual: Duration::from_secs(seconds) }
    }

    pub fn get(&self) -> Duration {
        self.overridden().unwrap_or(self.usual)
    }

    fn overridden(&self) -> Option<Duration> {
        let text = OVERRIDES.split(',').find_map(|entry| entry.strip_prefix(self.name)?.strip_prefix('='))?;
        text.parse::<SignedDuration>().ok()?.try_into().ok()
    }
}
