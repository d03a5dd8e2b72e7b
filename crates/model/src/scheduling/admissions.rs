//! [`Placement::admission`] for a walk over all nodes, most of which are alike.

use super::Verdict;
use crate::{
    cache::{NodeMemo, NodeSummary},
    object::placement::Placement,
};

pub(crate) struct Admissions<'a> {
    placement: &'a Placement,
    /// This is `None` if the pod names nodes, since no two nodes are alike then.
    memo: Option<NodeMemo<Verdict>>,
}

impl<'a> Admissions<'a> {
    pub fn new(placement: &'a Placement) -> Self {
        let selection = &placement.selection;
        Self { placement, memo: (!selection.names_nodes()).then(|| NodeMemo::new(selection.label_keys())) }
    }

    pub fn of(&mut self, node: &NodeSummary) -> Verdict {
        match &mut self.memo {
            Some(memo) => memo.get(node, |node| self.placement.admission(node)).clone(),
            None => self.placement.admission(node.node()),
        }
    }
}
