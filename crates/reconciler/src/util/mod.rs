//! The clock, delays, digests, and a map whose entries expire. Nothing here knows about Kubernetes.

mod delay;
mod expiring_map;
mod request_state;

use sha2::{Digest, Sha256};

pub use self::{delay::Delay, expiring_map::ExpiringMap, request_state::RequestState};

/// Returns the time in Unix seconds.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// Returns the digest in lowercase hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
