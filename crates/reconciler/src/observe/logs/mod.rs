//! Merges the logs of a workload's containers into one stream. Nothing here knows how the stream reaches a tab.
//!
//! Each container has a task that reads into a bounded outbox, so a slow tab loses its oldest lines, is told how
//! many, and never falls far behind.

mod follower;
mod lines;
mod merger;
mod outbox;

pub use self::merger::follow;
