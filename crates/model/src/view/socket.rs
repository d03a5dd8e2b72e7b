//! The messages of a tab's WebSocket.

use serde::{Deserialize, Serialize};

use super::{Topic, delta::Delta, logs};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Replaces the subscription with this id, if there is one.
    Subscribe {
        id: u32,
        cluster: String,
        source: Source,
    },
    Unsubscribe {
        id: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    View(Topic),
    Logs(Box<logs::Query>, Option<logs::Resume>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply<U = Update> {
    pub id: u32,
    pub update: U,
}

/// A subscriber knows which of these it has asked for, and reads just that.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Update {
    /// The difference from what was last sent under this id, or from null at first.
    View(Delta),
    Logs(logs::Batch),
}
