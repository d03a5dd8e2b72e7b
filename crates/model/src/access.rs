//! What a caller may read from the cache. Every view asks here for each kind that it draws on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::problem::Problem;

/// A cached kind. It is serialized as the resource name that RBAC rules use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sight {
    Visible,
    Forbidden,
}

/// What is known for each kind, cluster-wide (`None`) or in one namespace. No entry means still loading.
#[derive(Clone, Debug, Default)]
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
            Some(Sight::Forbidden) => self.0.get(&(kind, namespace.map(Into::into))),
            cluster_wide => cluster_wide,
        };
        match sight {
            Some(Sight::Visible) => Ok(()),
            Some(Sight::Forbidden) => Err(Problem::CannotList { kind }),
            None => Err(Problem::Loading),
        }
    }

    /// For a kind that a view can do without: notes it in `left_out` if it is forbidden.
    pub(crate) fn optional(
        &self,
        kind: Kind,
        namespace: Option<&str>,
        left_out: &mut Vec<Kind>,
    ) -> Result<bool, Problem> {
        match self.check(kind, namespace) {
            Err(Problem::CannotList { .. }) => {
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
