//! The server's end of the two WebSockets: a tab's live views and logs, and a terminal.
//!
//! It carries messages, and does not know what a view or a log line holds.

pub mod live;
pub mod terminal;
mod view_updates;

use std::time::Duration;

/// Proxies close a socket that is silent for a minute.
const PING_INTERVAL: Duration = Duration::from_secs(20);
