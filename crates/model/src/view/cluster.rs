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
    /// This is `None` if the user cannot list nodes.
    pub nodes: Option<usize>,
    pub simulated: bool,
}

/// The signed-in user and the console's settings, which are the same on every cluster's pages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewer {
    pub name: Option<String>,
    pub can_sign_out: bool,
    pub is_read_only: bool,
    pub clusters: usize,
    /// The image that the debug dialogs start with.
    #[serde(default)]
    pub debug_image: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub health: Reachability,
    /// The user has not signed in to this cluster.
    pub needs_token: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reachability {
    Checking,
    /// The API server answers, and nobody has opened this cluster yet.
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
