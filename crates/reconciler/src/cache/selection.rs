//! Which objects a cache holds. A console's holds all, and one that is filled for a single command holds fewer.

use kube::api::ListParams;
use rollcall_model::{api::Kind, object::Workload};

#[derive(Clone, Default)]
pub struct Selection {
    /// `None` stands for every kind.
    kinds: Option<Vec<Kind>>,
    namespace: Option<String>,
    /// The selector for pods and revisions.
    labels: Option<String>,
}

impl Selection {
    /// Events are left out unless they are among `needed`, since a cluster can have more of them than of all the rest.
    pub fn for_reading(needed: &[Kind]) -> Self {
        let all = Kind::CLUSTER_WIDE.into_iter().chain(Kind::NAMESPACED);
        let kinds = all.filter(|kind| *kind != Kind::Events || needed.contains(kind));
        Self { kinds: Some(kinds.collect()), ..Self::default() }
    }

    pub fn daemon_sets() -> Self {
        Self { kinds: Some(vec![Kind::DaemonSets]), ..Self::default() }
    }

    /// The nodes, the DaemonSets of this one's namespace, and its own pods and revisions.
    pub fn around(daemon_set: &Workload) -> Self {
        let kinds = [Kind::Nodes, Kind::Namespaces, Kind::DaemonSets, Kind::Pods, Kind::ControllerRevisions];
        Self {
            kinds: Some(kinds.into()),
            namespace: Some(daemon_set.meta.namespace.clone()),
            labels: Some(daemon_set.selector.terms().join(",")),
        }
    }

    pub fn includes(&self, kind: Kind) -> bool {
        self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind))
    }

    /// The namespace is a field selector, so that the request needs the same rights as one for the whole cluster.
    pub(super) fn selectors(&self, kind: Kind) -> ListParams {
        let namespace = self.namespace.as_ref().filter(|_| !Kind::CLUSTER_WIDE.contains(&kind));
        ListParams {
            field_selector: namespace.map(|namespace| format!("metadata.namespace={namespace}")),
            label_selector: self
                .labels
                .clone()
                .filter(|_| matches!(kind, Kind::Pods | Kind::ControllerRevisions)),
            ..ListParams::default()
        }
    }
}
