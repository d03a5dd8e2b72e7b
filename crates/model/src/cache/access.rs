//! What a caller may read from the cache. Every view asks here for each kind that it draws on.

use std::collections::{BTreeMap, BTreeSet};

use crate::api::{Kind, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    Visible,
    Forbidden,
    /// The user may list the kind, but the console itself may not.
    Unwatched,
    /// The console has tried to list the kind, and has not yet succeeded.
    Unlisted,
}

/// What is known for each kind, cluster-wide (`None`) or in one namespace. No entry means still loading.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access(BTreeMap<(Kind, Option<String>), Visibility>);

impl Access {
    pub fn set(&mut self, kind: Kind, namespace: Option<String>, visibility: Visibility) {
        self.0.insert((kind, namespace), visibility);
    }

    pub fn forget(&mut self, kind: Kind, namespace: Option<String>) {
        self.0.remove(&(kind, namespace));
    }

    pub fn check(&self, kind: Kind, namespace: Option<&str>) -> Result<(), Problem> {
        let visibility = match self.0.get(&(kind, None)) {
            Some(Visibility::Forbidden | Visibility::Unwatched) => {
                self.0.get(&(kind, namespace.map(Into::into)))
            }
            cluster_wide => cluster_wide,
        };
        match visibility {
            Some(Visibility::Visible) => Ok(()),
            Some(Visibility::Forbidden) => Err(Problem::CannotList { kind }),
            Some(Visibility::Unwatched) => Err(Problem::NotWatched { kind }),
            Some(Visibility::Unlisted) => Err(Problem::NotCurrent { kind }),
            None => Err(Problem::Loading),
        }
    }

    /// The part of this that one user may see. `may_list` gives `None` while it does not know. A kind that they may not list
    /// cluster-wide is asked about in each of `namespaces`.
    pub fn narrowed(
        &self,
        namespaces: &[String],
        mut may_list: impl FnMut(Kind, Option<&str>) -> Option<bool>,
    ) -> Self {
        let mut narrowed = Self::default();
        let configs = [Kind::ConfigMaps, Kind::Secrets];
        for kind in Kind::CLUSTER_WIDE.into_iter().chain(Kind::NAMESPACED).chain(configs) {
            let Some(everywhere) = self.for_user(kind, None, may_list(kind, None)) else { continue };
            narrowed.set(kind, None, everywhere);
            if matches!(everywhere, Visibility::Visible | Visibility::Unlisted)
                || Kind::CLUSTER_WIDE.contains(&kind)
            {
                continue;
            }
            for namespace in namespaces {
                if let Some(visibility) =
                    self.for_user(kind, Some(namespace), may_list(kind, Some(namespace)))
                {
                    narrowed.set(kind, Some(namespace.clone()), visibility);
                }
            }
        }
        narrowed
    }

    /// There is no answer while the user's access review or the console's own list is still to come.
    fn for_user(&self, kind: Kind, namespace: Option<&str>, may_list: Option<bool>) -> Option<Visibility> {
        if !may_list? {
            return Some(Visibility::Forbidden);
        }
        match self.check(kind, namespace) {
            Ok(()) => Some(Visibility::Visible),
            Err(Problem::Loading) => None,
            Err(Problem::NotCurrent { .. }) => Some(Visibility::Unlisted),
            Err(_) => Some(Visibility::Unwatched),
        }
    }

    /// The only namespaces in which a kind is visible, or `None` if it is everywhere.
    pub(crate) fn visible_namespaces(&self, kind: Kind) -> Option<BTreeSet<String>> {
        self.check(kind, None).is_err().then(|| self.namespaces(kind).map(Into::into).collect())
    }

    /// A namespace in which there is something to do, for a user who cannot work in all.
    pub fn home(&self) -> Option<&str> {
        [Kind::DaemonSets, Kind::Deployments, Kind::StatefulSets]
            .into_iter()
            .find_map(|kind| self.namespaces(kind).next())
    }

    /// For a kind that a view can do without: notes it in `left_out` if it is forbidden or could not be listed.
    pub(crate) fn optional(
        &self,
        kind: Kind,
        namespace: Option<&str>,
        left_out: &mut Vec<Kind>,
    ) -> Result<bool, Problem> {
        match self.check(kind, namespace) {
            Err(Problem::CannotList { .. } | Problem::NotWatched { .. } | Problem::NotCurrent { .. }) => {
                left_out.push(kind);
                Ok(false)
            }
            other => other.map(|()| true),
        }
    }

    /// The namespaces in which a kind is watched one by one.
    pub(crate) fn namespaces(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let visible = self
            .0
            .iter()
            .filter(move |((of, _), visibility)| *of == kind && **visibility == Visibility::Visible);
        visible.filter_map(|((_, namespace), _)| namespace.as_deref())
    }
}
