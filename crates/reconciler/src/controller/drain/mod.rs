//! Drains. `queue` starts and cancels them, `job` drains one node, and `evict` evicts one pod.
//!
//! A drain runs in this process with its caller's credentials, so it has no Lease and no other console can take it
//! over. It reports its progress to the cache. It may not know which pods can be evicted, which the model decides.

mod evict;
mod job;
mod queue;

pub use self::queue::Drains;
