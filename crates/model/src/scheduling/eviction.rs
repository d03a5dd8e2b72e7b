//! What a node's NoExecute taints do to the pods on it.

use super::Reason;
use crate::object::{
    Node,
    placement::Placement,
    taint::{NO_EXECUTE, Taint},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Eviction<'a> {
    /// The pod is evicted at once.
    Untolerated(&'a Taint),
    /// The pod is evicted when its toleration ends, after this many seconds.
    After(i64, &'a Taint),
}

impl<'a> Eviction<'a> {
    /// Mirrors `taint_eviction.go`: each taint takes its first toleration, and the shortest of those counts.
    pub fn of(placement: &Placement, node: &'a Node) -> Option<Self> {
        let mut timers = Vec::new();
        for taint in node.taints.iter().filter(|taint| taint.effect == NO_EXECUTE) {
            let Some(toleration) = placement.toleration_for(taint) else {
                return Some(Self::Untolerated(taint));
            };
            if let Some(seconds) = toleration.seconds {
                timers.push((seconds.max(0), taint));
            }
        }
        timers.into_iter().min().map(|(seconds, taint)| Self::After(seconds, taint))
    }

    pub fn reason(self) -> Reason {
        match self {
            Self::Untolerated(taint) => Reason::Taint { taint: taint.to_string() },
            Self::After(seconds, taint) => Reason::TolerationEnds { taint: taint.to_string(), seconds },
        }
    }
}
