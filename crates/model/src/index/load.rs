//! The pods on each node, and what they request.

use std::{collections::HashMap, sync::Arc};

use super::Tally;
use crate::{
    placement::Placement,
    quantity::{Amounts, Quantity},
    record::Pod,
    workload::Template,
};

#[derive(Default)]
pub struct Loads {
    by_node: HashMap<String, Load>,
    empty: Load,
}

#[derive(Default)]
pub struct Load {
    /// Each that takes room comes with its template, so that judging a node reads only what pods share.
    pods: Vec<(Arc<Pod>, Option<Arc<Template>>)>,
    requested: Amounts,
}

impl Loads {
    pub(super) fn on(&self, node: &str) -> &Load {
        self.by_node.get(node).unwrap_or(&self.empty)
    }
}

impl Load {
    pub fn pods(&self) -> impl Iterator<Item = &Pod> {
        self.pods.iter().map(|(pod, _)| pod.as_ref())
    }

    pub fn tenants(&self) -> impl Iterator<Item = (&Pod, &Placement)> {
        self.pods.iter().filter_map(|(pod, template)| Some((pod.as_ref(), &template.as_ref()?.placement)))
    }

    pub fn requested(&self, resource: &str) -> Quantity {
        self.requested.get(resource).copied().unwrap_or_default()
    }

    fn count(&mut self, pod: &Pod, operation: fn(Quantity, Quantity) -> Quantity) {
        for (resource, amount) in pod.placement().demand.requests.iter().filter(|_| pod.takes_room()) {
            let total = self.requested.entry(resource.clone()).or_default();
            *total = operation(*total, *amount);
        }
    }
}

impl Tally<Pod> for Loads {
    fn add(&mut self, pod: &Arc<Pod>) {
        if pod.bound {
            let load = self.by_node.entry(pod.node.clone()).or_default();
            load.pods.push((Arc::clone(pod), pod.takes_room().then(|| Arc::clone(&pod.template))));
            load.count(pod, |total, amount| total + amount);
        }
    }

    fn remove(&mut self, pod: &Arc<Pod>) {
        let Some(load) = self.by_node.get_mut(&pod.node).filter(|_| pod.bound) else { return };
        load.pods.retain(|(other, _)| !Arc::ptr_eq(other, pod));
        load.count(pod, |total, amount| total - amount);
        if load.pods.is_empty() {
            self.by_node.remove(&pod.node);
        }
    }
}
