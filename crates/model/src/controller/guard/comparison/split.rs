//! How one kind of trouble is divided between the updated nodes and the others.
//!
//! Each hit is weighed by how much of the fleet was updated at its time. So a node counts among the others until it is
//! updated, and trouble that strikes everywhere at once weighs the same on both sides.

use super::sides::{Sides, Size};

/// Trouble stands out if the updated nodes have more than this many times what the others would suggest.
const STANDS_OUT: f64 = 4.0;
/// A large wave shows even a slight excess, and an excess below this factor is not worth a rollback.
const MATTERS: f64 = 2.0;
/// This is low because the question is asked anew at every change, and for several kinds of trouble.
const BEYOND_CHANCE: f64 = 1e-5;

/// Trouble on one node.
#[derive(Clone, Copy)]
pub(super) struct Hit<'a> {
    pub node: &'a str,
    pub at: i64,
    pub is_updated: bool,
}

#[derive(Default)]
pub(super) struct Split<'a> {
    /// The hits on updated nodes from a time when there were other nodes to compare with, oldest first.
    pub on_updated: Vec<Hit<'a>>,
    /// All the hits on updated nodes, whether or not they count.
    pub all_on_updated: usize,
    pub on_others: usize,
    /// A hit on an updated node is too recent to count yet.
    pub has_recent_hit: bool,
    /// How many hits the updated nodes would have at the others' rate.
    expected: f64,
    /// The updated share of the fleet at the time of each hit that counts, summed.
    shares: f64,
}

impl<'a> Split<'a> {
    /// For trouble that is as likely on one node as on the next. A hit on an updated node counts up to `latest`.
    pub fn by_nodes(hits: Vec<Hit<'a>>, sides: &Sides<'_>, latest: i64) -> Self {
        Self::weighed(hits, sides, latest, |size| size.nodes)
    }

    /// For trouble that is likelier on a node with more pods.
    pub fn by_pods(hits: Vec<Hit<'a>>, sides: &Sides<'_>, latest: i64) -> Self {
        Self::weighed(hits, sides, latest, |size| size.nodes + size.pods)
    }

    fn weighed(mut hits: Vec<Hit<'a>>, sides: &Sides<'_>, latest: i64, weight: fn(Size) -> usize) -> Self {
        hits.sort_by_key(|hit| (hit.at, hit.node));
        let mut split = Self::default();
        for hit in hits {
            let share = weight(sides.updated_by(hit.at)) as f64 / weight(sides.total).max(1) as f64;
            split.all_on_updated += usize::from(hit.is_updated);
            if share >= 1.0 {
                continue;
            }
            if !hit.is_updated {
                split.on_others += 1;
                split.expected += share / (1.0 - share);
            } else if hit.at <= latest {
                split.on_updated.push(hit);
            } else {
                split.has_recent_hit = true;
                continue;
            }
            split.shares += share;
        }
        split
    }

    pub fn stands_out(&self) -> bool {
        self.on_updated.len() as f64 > STANDS_OUT * self.expected
    }

    /// Whether the others have enough of this trouble to explain what the updated nodes have, or one more hit.
    pub fn is_everywhere_alike(&self) -> bool {
        self.on_updated.len().max(1) as f64 <= STANDS_OUT * self.expected
    }

    pub fn is_beyond_chance(&self) -> bool {
        self.on_updated.len() as f64 > MATTERS * self.expected && self.chance() < BEYOND_CHANCE
    }

    /// How likely it is at most that so many of the hits fall on updated nodes, if the revision makes no difference.
    /// This is the Chernoff bound on a binomial tail.
    pub fn chance(&self) -> f64 {
        let (updated, others) = (self.on_updated.len() as f64, self.on_others as f64);
        if updated <= self.shares {
            return 1.0;
        }
        let term = |seen: f64, due: f64| if seen > 0.0 { seen * (due / seen).ln() } else { 0.0 };
        (term(updated, self.shares) + term(others, updated + others - self.shares)).exp()
    }

    /// The first hit on an updated node after this time.
    pub fn first_after(&self, time: i64) -> Option<&Hit<'a>> {
        self.on_updated.iter().find(|hit| hit.at > time)
    }
}
