//! What a caller may read from the cache. Every view asks here for each kind that it draws on.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::problem::Problem;

/// A cached kind. It is serialized as the resource name that RBAC rules use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    DaemonSets,
    Pods,
    Nodes,
    ControllerRevisions,
    Events,
    Deployments,
    ReplicaSets,
    StatefulSets,
    Namespaces,
    ConfigMaps,
    Secrets,
}

impl Kind {
    pub const CLUSTER_WIDE: [Self; 2] = [Self::Nodes, Self::Namespaces];
    /// Those that are always watched.
    pub const NAMESPACED: [Self; 7] = [
        Self::DaemonSets,
        Self::Deployments,
        Self::StatefulSets,
        Self::ReplicaSets,
        Self::Pods,
        Self::ControllerRevisions,
        Self::Events,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    Visible,
    Forbidden,
    /// To the console, though not to its user.
    Unwatched,
}

/// What is known for each kind, cluster-wide (`None`) or in one namespace. No entry means still loading.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access(BTreeMap<(Kind, Option<String>), Sight>);

impl Access {
    pub fn set(&mut self, kind: Kind, namespace: Option<String>, sight: Sight) {
        self.0.insert((kind, namespace), sight);
    }

    pub fn forget(&mut self, kind: Kind, namespace: Option<String>) {
        self.0.remove(&(kind, namespace));
    }

    pub fn check(&self, kind: Kind, namespace: Option<&str>) -> Result<(), Problem> {
        let sight = match self.0.get(&(kind, None)) {
            Some(Sight::Forbidden | Sight::Unwatched) => self.0.get(&(kind, namespace.map(Into::into))),
            cluster_wide => cluster_wide,
        };
        match sight {
            Some(Sight::Visible) => Ok(()),
            Some(Sight::Forbidden) => Err(Problem::CannotList { kind }),
            Some(Sight::Unwatched) => Err(Problem::NotWatched { kind }),
            None => Err(Problem::Loading),
        }
    }

    /// What a user may see of this. `may_list` gives `None` while it does not know. A kind that they may not list
    /// cluster-wide is asked about in each of `namespaces`.
    pub fn narrowed(
        &self,
        namespaces: &[String],
        mut may_list: impl FnMut(Kind, Option<&str>) -> Option<bool>,
    ) -> Self {
        let mut narrowed = Self::default();
        for kind in
            Kind::CLUSTER_WIDE.into_iter().chain(Kind::NAMESPACED).chain([Kind::ConfigMaps, Kind::Secrets])
        {
            let namespaces = namespaces.iter().filter(|_| !Kind::CLUSTER_WIDE.contains(&kind));
            for namespace in [None].into_iter().chain(namespaces.map(|name| Some(name.as_str()))) {
                let sight = match (may_list(kind, namespace), self.check(kind, namespace)) {
                    (None, _) | (Some(true), Err(Problem::Loading)) => None,
                    (Some(false), _) => Some(Sight::Forbidden),
                    (Some(true), Ok(())) => Some(Sight::Visible),
                    (Some(true), Err(_)) => Some(Sight::Unwatched),
                };
                sight.into_iter().for_each(|sight| narrowed.set(kind, namespace.map(Into::into), sight));
                if namespace.is_none() && matches!(sight, None | Some(Sight::Visible)) {
                    break;
                }
            }
        }
        narrowed
    }

    /// The only namespaces in which a kind is visible, or `None` if it is everywhere.
    pub(crate) fn bounds(&self, kind: Kind) -> Option<BTreeSet<String>> {
        self.check(kind, None).is_err().then(|| self.namespaces(kind).map(Into::into).collect())
    }

    /// A namespace in which there is something to do, for a user who cannot work in all.
    pub fn home(&self) -> Option<&str> {
        [Kind::DaemonSets, Kind::Deployments, Kind::StatefulSets]
            .into_iter()
            .find_map(|kind| self.namespaces(kind).next())
    }

    /// For a kind that a view can do without: notes it in `left_out` if it is forbidden.
    pub(crate) fn optional(
        &self,
        kind: Kind,
        namespace: Option<&str>,
        left_out: &mut Vec<Kind>,
    ) -> Result<bool, Problem> {
        match self.check(kind, namespace) {
            Err(Problem::CannotList { .. } | Problem::NotWatched { .. }) => {
                left_out.push(kind);
                Ok(false)
            }
            other => other.map(|()| true),
        }
    }

    /// The namespaces in which a kind is watched one by one.
    pub(crate) fn namespaces(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let visible = self.0.iter().filter(move |((of, _), sight)| *of == kind && **sight == Sight::Visible);
        visible.filter_map(|((_, namespace), _)| namespace.as_deref())
    }
}
