//! The cluster as a whole.

use serde::{Deserialize, Serialize};

#[cfg(feature = "compat")]
pub use crate::compat::in_view_cluster::*;
use crate::{
    api::{Kind, Problem},
    cache::{self, Snapshot},
    object::Node,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub connection: cache::Connection,
    /// `None` where nodes cannot be listed.
    pub nodes: Option<usize>,
    pub simulated: bool,
}

/// What is the same on every cluster's pages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewer {
    pub name: Option<String>,
    pub can_sign_out: bool,
    pub is_read_only: bool,
    pub clusters: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub health: Reachability,
    /// The viewer has no token for it.
    pub needs_token: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reachability {
    Checking,
    /// It answers, and nobody has opened it yet.
    Reachable,
    Connected {
        version: String,
    },
    Down(Problem),
}

pub(super) fn status(snapshot: &Snapshot<'_>) -> Status {
    let nodes = snapshot.access.check(Kind::Nodes, None).ok().map(|()| &snapshot.index.nodes);
    Status {
        connection: snapshot.connection.clone(),
        nodes: nodes.map(|nodes| nodes.iter().count()),
        simulated: nodes.is_some_and(|nodes| nodes.iter().any(Node::is_simulated)),
    }
}
