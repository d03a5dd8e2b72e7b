//! The one way to read: pure functions from the index and a query to a screenful.

pub mod cluster;
pub mod detail;
pub mod fleet;
pub mod list;
pub mod nodes;
mod page;
pub mod state;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::page::Page;
use crate::{
    access::{Access, Kind},
    index::Index,
    placement::Placement,
    problem::Problem,
    record::DaemonSet,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Name {
    pub namespace: String,
    pub name: String,
}

/// A view with its query. Each answers with `Result<V, Problem>`, for the `V` that is named here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    /// [`cluster::Status`]
    Cluster,
    /// [`nodes::Reach`]
    Reach(Placement),
    /// [`list::List`]
    DaemonSets(list::Query),
    /// [`detail::Detail`]
    DaemonSet(Name),
    /// [`detail::Events`]
    Events { of: Name, page: usize },
    /// [`detail::PodDetail`]
    Pod(Name),
    /// [`fleet::Grid`]
    Grid { of: Name, label: String },
    /// `((group, cell), fleet::Row)`, for one cell of the grid
    Cell { of: Name, label: String, group: usize, cell: usize },
    /// A [`Page`] of [`fleet::Row`]
    Pods { of: Name, query: fleet::Query },
}

/// All that a view may draw on.
pub struct Scene<'a> {
    pub index: &'a Index,
    pub access: &'a Access,
    pub connection: &'a cluster::Connection,
}

impl Topic {
    pub fn namespace(&self) -> Option<&str> {
        match self {
            Self::Cluster | Self::Reach(_) => None,
            Self::DaemonSets(query) => query.namespace.as_deref(),
            Self::DaemonSet(of)
            | Self::Pod(of)
            | Self::Events { of, .. }
            | Self::Grid { of, .. }
            | Self::Cell { of, .. }
            | Self::Pods { of, .. } => Some(&of.namespace),
        }
    }

    pub fn answer(&self, scene: &Scene<'_>) -> Value {
        match self {
            Self::Cluster => json!(Ok::<_, Problem>(cluster::status(scene))),
            Self::Reach(placement) => json!(nodes::reach(scene, placement)),
            Self::DaemonSets(query) => json!(list::list(scene, query)),
            Self::DaemonSet(name) => json!(detail::detail(scene, name)),
            Self::Events { of, page } => json!(detail::events(scene, of, *page)),
            Self::Pod(name) => json!(detail::pod(scene, name)),
            Self::Grid { of, label } => json!(fleet::grid(scene, of, label)),
            Self::Cell { of, label, group, cell } => {
                json!(fleet::cell(scene, of, label, *group, *cell).map(|row| ((group, cell), row)))
            }
            Self::Pods { of, query } => json!(fleet::rows(scene, of, query)),
        }
    }
}

impl<'a> Scene<'a> {
    fn daemon_set(&self, name: &Name) -> Result<&'a DaemonSet, Problem> {
        self.access.check(Kind::DaemonSets, Some(&name.namespace))?;
        self.index.daemon_sets.get(&name.namespace, &name.name).ok_or(Problem::NotFound)
    }
}

/// Whether any of `texts` holds `search`, whatever the case.
fn found_in<'a>(search: &str, mut texts: impl Iterator<Item = &'a str>) -> bool {
    let search = search.trim().to_lowercase();
    search.is_empty() || texts.any(|text| text.to_lowercase().contains(&search))
}
