//! The cluster as a whole.

use serde::{Deserialize, Serialize};

use super::Scene;
use crate::{access::Kind, problem::Problem, record::Node, reload};

/// The sandbox puts this label on its nodes.
const SIMULATED_LABEL: &str = "rollcall.internal/simulated";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    pub version: Option<String>,
    /// Where this reader's new objects go.
    pub default_namespace: String,
    /// Where saved templates are, whoever reads.
    pub context_namespace: String,
    /// While this is set, cached data may be stale.
    pub outage: Option<Outage>,
    /// Of the reload controller, if this console runs it.
    pub reload: Option<reload::Options>,
    /// The cache is filled with the console's credentials, and not with the reader's own.
    pub is_shared: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outage {
    pub since: i64,
    pub cause: Problem,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub connection: Connection,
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

impl Node {
    pub fn is_simulated(&self) -> bool {
        self.labels.contains_key(SIMULATED_LABEL)
    }
}

pub(super) fn status(scene: &Scene<'_>) -> Status {
    let nodes = scene.access.check(Kind::Nodes, None).ok().map(|()| &scene.index.nodes);
    Status {
        connection: scene.connection.clone(),
        nodes: nodes.map(|nodes| nodes.iter().count()),
        simulated: nodes.is_some_and(|nodes| nodes.iter().any(Node::is_simulated)),
    }
}
