//! The cluster as a whole.

use serde::{Deserialize, Serialize};

use super::Scene;
use crate::{access::Kind, problem::Problem, record::Node, reload};

/// The sandbox puts this label on its nodes.
const SIMULATED_LABEL: &str = "rollcall.internal/simulated";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    pub version: Option<String>,
    pub default_namespace: String,
    /// While this is set, cached data may be stale.
    pub outage: Option<Outage>,
    /// Of the reload controller, if this console runs it.
    pub reload: Option<reload::Options>,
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
