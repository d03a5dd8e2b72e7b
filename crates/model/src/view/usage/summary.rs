//! What the present use of a workload's pods says, and the requests that their past use calls for.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{TargetPod, UsageTarget};
use crate::api::{Quantity, Resource, Target, json::items};

const NAMED_OUTLIERS: usize = 5;

const HEADROOM: f64 = 1.15;

const MEBIBYTE: f64 = 1_048_576.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// `None` where nothing reports.
    pub median: Option<f64>,
    pub reporting: usize,
    pub pods: usize,
    /// The first few, highest first.
    pub outliers: Vec<Outlier>,
    pub outlier_count: usize,
    /// Newest first.
    pub revisions: Vec<RevisionUsage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlier {
    pub node: String,
    pub pod: String,
    pub amount: f64,
}

/// Of the pods of one revision that report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RevisionUsage {
    pub revision: i64,
    pub pods: usize,
    pub median: f64,
    /// From the revision before it, in percent.
    pub change: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub target: Target,
    /// For how many seconds there is data.
    pub observed: i64,
    pub proposals: Vec<Proposal>,
}

impl Advice {
    /// With less than about a day's data, a nightly peak could be missed.
    pub fn is_hasty(&self) -> bool {
        self.observed < 23 * 3600
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub container: String,
    pub resource: Resource,
    pub used: f64,
    pub current: Option<String>,
    pub request: String,
    /// It would be higher, but a request cannot pass its limit.
    pub is_at_limit: bool,
}

impl Resource {
    /// The least that is worth telling apart, and the least that is worth requesting.
    fn grain(self) -> f64 {
        if self == Self::Cpu { 0.005 } else { 8.0 * MEBIBYTE }
    }

    fn rounded_up(self, amount: f64) -> Quantity {
        let (unit, suffix) = if self == Self::Cpu { (0.001, "m") } else { (MEBIBYTE, "Mi") };
        Quantity::parse(&format!("{}{suffix}", (amount.max(self.grain()) / unit).ceil())).unwrap_or_default()
    }
}

impl UsageTarget {
    /// Reads a PodMetricsList or a NodeMetrics, for [`Self::summary`].
    pub fn amounts(&self, resource: Resource, readings: &Value) -> HashMap<String, f64> {
        let container = &self.query.container;
        let amount =
            |holder: &Value| Quantity::of(&holder["usage"][resource.name()]).map(Quantity::approximately);
        let of_pod = |pod: &Value| {
            let own =
                items(&pod["containers"]).filter(|found| container.is_empty() || found["name"] == *container);
            Some((
                pod["metadata"]["name"].as_str()?.into(),
                own.filter_map(amount).reduce(|sum, own| sum + own)?,
            ))
        };
        items(&readings["items"])
            .filter_map(of_pod)
            .chain(amount(readings).map(|whole| (String::new(), whole)))
            .collect()
    }

    /// `amounts` are by pod. A node's is under the empty name.
    pub fn summary(&self, resource: Resource, amounts: &HashMap<String, f64>) -> Summary {
        let known = self.members.iter().filter_map(|(pod, member)| Some((pod, member, *amounts.get(pod)?)));
        let mut known: Vec<_> = known.collect();
        known.sort_by(|left, right| right.2.total_cmp(&left.2).then(left.0.cmp(right.0)));
        let mut by_revision = BTreeMap::<_, Vec<_>>::new();
        known
            .iter()
            .for_each(|(_, member, amount)| by_revision.entry(member.revision).or_default().push(*amount));

        // Each is held against its own revision: a hungrier release is no fault of the nodes that have it.
        let is_outlier = |revision, amount| {
            let usual = by_revision.get(revision).and_then(|peers| median(peers)).unwrap_or(amount);
            amount > usual * 2.0 && amount > usual + resource.grain()
        };
        let outliers: Vec<_> =
            known.iter().filter(|(_, member, amount)| is_outlier(&member.revision, *amount)).collect();
        let mut revisions: Vec<RevisionUsage> = Vec::new();
        for (revision, amounts) in
            by_revision.iter().filter_map(|(number, amounts)| Some(((*number)?, amounts)))
        {
            let (median, before) =
                (median(amounts).unwrap_or_default(), revisions.first().map(|older| older.median));
            let change = before
                .filter(|before| *before > 0.0)
                .map(|before| ((median / before - 1.0) * 100.0).round() as i64);
            revisions.insert(0, RevisionUsage { revision, pods: amounts.len(), median, change });
        }
        let name = |&(pod, member, amount): &(&String, &TargetPod, f64)| Outlier {
            node: member.node.clone(),
            pod: pod.clone(),
            amount,
        };
        Summary {
            median: median(&Vec::from_iter(known.iter().map(|(.., amount)| *amount)))
                .or(amounts.get("").copied()),
            reporting: known.len(),
            pods: self.members.len(),
            outlier_count: outliers.len(),
            outliers: outliers.into_iter().take(NAMED_OUTLIERS).map(name).collect(),
            revisions,
        }
    }

    /// `needs` are by container. One without data gets no proposal.
    pub fn proposals(&self, resource: Resource, needs: &HashMap<String, f64>) -> Vec<Proposal> {
        let known = self
            .containers
            .iter()
            .take(self.own_containers)
            .filter_map(|found| Some((found, *needs.get(&found.name)?)));
        let proposals = known.map(|(container, used)| {
            let (bounds, wanted) = (container.bounds(resource), resource.rounded_up(used * HEADROOM));
            let limit = bounds.limit.filter(|limit| *limit < wanted);
            Proposal {
                container: container.name.clone(),
                resource,
                used,
                current: bounds.request.or(bounds.limit).map(|request| request.written(resource.name())),
                request: limit.unwrap_or(wanted).written(resource.name()),
                is_at_limit: limit.is_some(),
            }
        });
        proposals.collect()
    }
}

fn median(sorted: &[f64]) -> Option<f64> {
    Some((sorted.get(sorted.len().checked_sub(1)? / 2)? + sorted.get(sorted.len() / 2)?) / 2.0)
}
