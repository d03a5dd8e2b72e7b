//! The pods in several further ways, so that no view has to look at them all.

use std::{borrow::Borrow, hash::Hash, sync::Arc};

use foldhash::HashMap;

use super::{Tally, load::Loads};
use crate::record::Pod;

#[derive(Clone, Default)]
pub struct Census {
    pub(super) loads: Loads,
    /// Those that take room: by whether they shun other pods, and by their template's address.
    pub(super) alike: Groups<(bool, usize)>,
    /// By parent.
    pub(super) failing: Groups<String>,
    /// A DaemonSet's that are not bound, by the node that they are meant for.
    pub(super) waiting: Groups<String>,
}

/// Each group holds its pods by address, in no order, and is not empty.
#[derive(Clone, Default)]
pub(super) struct Groups<K>(HashMap<K, HashMap<usize, Arc<Pod>>>);

impl<K: Hash + Eq> Groups<K> {
    pub fn get<'a, Q: Hash + Eq + ?Sized>(
        &'a self,
        key: &Q,
    ) -> impl Iterator<Item = &'a Arc<Pod>> + use<'a, K, Q>
    where
        K: Borrow<Q>,
    {
        self.0.get(key).into_iter().flat_map(HashMap::values)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, impl Iterator<Item = &Arc<Pod>>)> {
        self.0.iter().map(|(key, pods)| (key, pods.values()))
    }

    fn set(&mut self, key: Option<K>, pod: &Arc<Pod>, is_in: bool) {
        let (Some(key), address) = (key, Arc::as_ptr(pod).addr()) else { return };
        if is_in {
            self.0.entry(key).or_default().insert(address, Arc::clone(pod));
        } else if self.0.get_mut(&key).is_some_and(|pods| pods.remove(&address).is_some() && pods.is_empty())
        {
            self.0.remove(&key);
        }
    }
}

impl Census {
    fn set(&mut self, pod: &Arc<Pod>, is_in: bool) {
        let template = || (pod.placement().shuns_pods(), Arc::as_ptr(&pod.template).addr());
        self.alike.set(pod.takes_room().then(template), pod, is_in);
        self.failing.set(pod.meta.parent.as_ref().filter(|_| pod.failing).cloned(), pod, is_in);
        self.waiting.set((!pod.bound && pod.is_daemon()).then(|| pod.node.clone()), pod, is_in);
    }
}

impl Tally<Pod> for Census {
    fn add(&mut self, pod: &Arc<Pod>) {
        self.loads.add(pod);
        self.set(pod, true);
    }

    fn remove(&mut self, pod: &Arc<Pod>) {
        self.loads.remove(pod);
        self.set(pod, false);
    }
}
