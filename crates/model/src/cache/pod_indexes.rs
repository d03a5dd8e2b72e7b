//! The secondary indexes of pods, which spare views a walk over every pod of the cluster.

use std::{borrow::Borrow, hash::Hash, sync::Arc};

use foldhash::HashMap;

use super::{SecondaryIndex, node_pods::PodsByNode, pod_incidents::PodIncidents, pod_texts::PodTexts};
use crate::object::Pod;

#[derive(Clone, Default)]
pub struct PodIndexes {
    pub(super) by_node: PodsByNode,
    /// The pods that the scheduler counts on their nodes.
    pub(super) scheduled_by_template: PodGroups<TemplateKey>,
    pub(super) failing_by_owner: PodGroups<String>,
    /// The DaemonSets' pods that are not bound yet, by the node that each is meant for.
    pub(super) unbound_daemons_by_node: PodGroups<String>,
    /// The bound pods that are alive and not ready.
    pub(super) unready_by_node: PodGroups<String>,
    pub(super) incidents: PodIncidents,
    pub(super) texts: PodTexts,
}

/// Which of the pods' templates a lookup is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Templates {
    All,
    WithAntiAffinity,
}

/// Pods with the same spec share one template, so its address tells them apart from others.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct TemplateKey {
    address: usize,
    pub has_anti_affinity: bool,
}

impl SecondaryIndex<Pod> for PodIndexes {
    fn add(&mut self, pod: &Arc<Pod>) {
        self.add_to_groups(pod);
        self.incidents.note(None, pod);
    }

    fn remove(&mut self, pod: &Arc<Pod>) {
        self.by_node.remove(pod);
        self.texts.remove(pod);
        self.scheduled_by_template.remove(template_if_scheduled(pod), pod);
        self.failing_by_owner.remove(owner_if_failing(pod), pod);
        self.unbound_daemons_by_node.remove(node_if_unbound_daemon(pod), pod);
        self.unready_by_node.remove(node_if_unready(pod), pod);
    }

    fn replace(&mut self, old: &Arc<Pod>, new: &Arc<Pod>) {
        self.remove(old);
        self.add_to_groups(new);
        self.incidents.note(Some(old), new);
    }
}

impl PodIndexes {
    fn add_to_groups(&mut self, pod: &Arc<Pod>) {
        self.by_node.add(pod);
        self.texts.add(pod);
        self.scheduled_by_template.add(template_if_scheduled(pod), pod);
        self.failing_by_owner.add(owner_if_failing(pod), pod);
        self.unbound_daemons_by_node.add(node_if_unbound_daemon(pod), pod);
        self.unready_by_node.add(node_if_unready(pod), pod);
    }
}

fn node_if_unready(pod: &Pod) -> Option<String> {
    (pod.bound && pod.is_alive() && !pod.ready).then(|| pod.node.clone())
}

fn template_if_scheduled(pod: &Pod) -> Option<TemplateKey> {
    pod.takes_room().then(|| TemplateKey {
        address: Arc::as_ptr(&pod.template).addr(),
        has_anti_affinity: pod.placement().has_anti_affinity(),
    })
}

fn owner_if_failing(pod: &Pod) -> Option<String> {
    if pod.failing { pod.meta.parent.clone() } else { None }
}

fn node_if_unbound_daemon(pod: &Pod) -> Option<String> {
    (!pod.bound && pod.is_daemon()).then(|| pod.node.clone())
}

/// Each group holds its pods by their addresses, in no order. No group is empty, and a pod without a key is in none.
#[derive(Clone, Default)]
pub(super) struct PodGroups<K>(HashMap<K, HashMap<usize, Arc<Pod>>>);

impl<K: Hash + Eq> PodGroups<K> {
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

    fn add(&mut self, key: Option<K>, pod: &Arc<Pod>) {
        if let Some(key) = key {
            self.0.entry(key).or_default().insert(Arc::as_ptr(pod).addr(), Arc::clone(pod));
        }
    }

    fn remove(&mut self, key: Option<K>, pod: &Arc<Pod>) {
        let Some(key) = key else { return };
        let Some(pods) = self.0.get_mut(&key) else { return };
        pods.remove(&Arc::as_ptr(pod).addr());
        if pods.is_empty() {
            self.0.remove(&key);
        }
    }
}
