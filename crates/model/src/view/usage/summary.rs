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
    /// There is no median if nothing reports.
    pub median: Option<f64>,
    pub reporting: usize,
    pub pods: usize,
    /// The first few outliers, highest first.
    pub outliers: Vec<Outlier>,
    pub outlier_count: usize,
    /// The revisions come newest first.
    pub revisions: Vec<RevisionUsage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlier {
    pub node: String,
    pub pod: String,
    pub amount: f64,
}

/// The use of those pods of one revision that report any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RevisionUsage {
    pub revision: i64,
    pub pods: usize,
    pub median: f64,
    /// How much the median differs from that of the revision before, in percent.
    pub change: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub target: Target,
    /// The number of seconds that have data.
    pub observed: i64,
    pub proposals: Vec<Proposal>,
}

impl Advice {
    /// With less than about a day's data, a nightly peak could be missed.
    pub fn has_little_data(&self) -> bool {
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
    /// The proposal would be higher, but a request cannot pass its limit.
    pub is_at_limit: bool,
}

impl Resource {
    /// The smallest difference that matters, which is also the smallest request that is proposed.
    fn smallest_amount(self) -> f64 {
        if self == Self::Cpu { 0.005 } else { 8.0 * MEBIBYTE }
    }

    fn rounded_up(self, amount: f64) -> Quantity {
        let (unit, suffix) = if self == Self::Cpu { (0.001, "m") } else { (MEBIBYTE, "Mi") };
        Quantity::parse(&format!("{}{suffix}", (amount.max(self.smallest_amount()) / unit).ceil()))
            .unwrap_or_default()
    }
}

impl UsageTarget {
    /// Reads a PodMetricsList or a NodeMetrics, for [`Self::summary`].
    pub fn amounts(&self, resource: Resource, metrics: &Value) -> HashMap<String, f64> {
        let wanted = &self.query.container;
        let amount_of =
            |holder: &Value| Quantity::of(&holder["usage"][resource.name()]).map(Quantity::approximately);
        let mut amounts = HashMap::new();
        for pod in items(&metrics["items"]) {
            let Some(name) = pod["metadata"]["name"].as_str() else { continue };
            let containers = items(&pod["containers"])
                .filter(|container| wanted.is_empty() || container["name"] == *wanted);
            if let Some(total) = containers.filter_map(amount_of).reduce(|sum, amount| sum + amount) {
                amounts.insert(name.to_owned(), total);
            }
        }
        if let Some(node_total) = amount_of(metrics) {
            amounts.insert(String::new(), node_total);
        }
        amounts
    }

    /// `amounts` are by the pod's name. A node's amount is under the empty name.
    pub fn summary(&self, resource: Resource, amounts: &HashMap<String, f64>) -> Summary {
        let mut readings: Vec<_> = self
            .pods
            .iter()
            .filter_map(|(name, pod)| Some(Reading { name, pod, amount: *amounts.get(name)? }))
            .collect();
        readings.sort_by(|left, right| right.amount.total_cmp(&left.amount).then(left.name.cmp(right.name)));
        let sorted_amounts: Vec<_> = readings.iter().map(|reading| reading.amount).collect();
        let mut by_revision = BTreeMap::<_, Vec<_>>::new();
        for reading in &readings {
            by_revision.entry(reading.pod.revision).or_default().push(reading.amount);
        }

        // Each pod is compared with its own revision, so that a release that uses more does not make outliers.
        let is_outlier = |reading: &&Reading<'_>| {
            let peers = by_revision.get(&reading.pod.revision);
            let usual = peers.and_then(|peers| median(peers)).unwrap_or(reading.amount);
            reading.amount > usual * 2.0 && reading.amount > usual + resource.smallest_amount()
        };
        let outliers: Vec<_> = readings.iter().filter(is_outlier).collect();
        Summary {
            median: median(&sorted_amounts).or(amounts.get("").copied()),
            reporting: readings.len(),
            pods: self.pods.len(),
            outlier_count: outliers.len(),
            outliers: outliers.into_iter().take(NAMED_OUTLIERS).map(Reading::to_outlier).collect(),
            revisions: revision_usage(&by_revision),
        }
    }

    /// `used_by_container` is the answer to [`Self::sizing_query`]. A container without data gets no proposal.
    pub fn proposals(&self, resource: Resource, used_by_container: &HashMap<String, f64>) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        for container in self.containers.iter().take(self.template_container_count) {
            let Some(&used) = used_by_container.get(&container.name) else { continue };
            let bounds = container.bounds(resource);
            let wanted = resource.rounded_up(used * HEADROOM);
            let lower_limit = bounds.limit.filter(|limit| *limit < wanted);
            proposals.push(Proposal {
                container: container.name.clone(),
                resource,
                used,
                current: bounds.request.or(bounds.limit).map(|request| request.written(resource.name())),
                request: lower_limit.unwrap_or(wanted).written(resource.name()),
                is_at_limit: lower_limit.is_some(),
            });
        }
        proposals
    }
}

/// What one pod uses at present.
struct Reading<'a> {
    name: &'a str,
    pod: &'a TargetPod,
    amount: f64,
}

impl Reading<'_> {
    fn to_outlier(&self) -> Outlier {
        Outlier { node: self.pod.node.clone(), pod: self.name.into(), amount: self.amount }
    }
}

/// Takes sorted amounts by revision number, and gives the revisions newest first.
fn revision_usage(by_revision: &BTreeMap<Option<i64>, Vec<f64>>) -> Vec<RevisionUsage> {
    let mut revisions: Vec<RevisionUsage> = Vec::new();
    for (revision, amounts) in by_revision {
        let Some(revision) = *revision else { continue };
        let median = median(amounts).unwrap_or_default();
        let change = match revisions.last() {
            Some(older) if older.median > 0.0 => Some(((median / older.median - 1.0) * 100.0).round() as i64),
            _ => None,
        };
        revisions.push(RevisionUsage { revision, pods: amounts.len(), median, change });
    }
    revisions.reverse();
    revisions
}

fn median(sorted: &[f64]) -> Option<f64> {
    let lower = sorted.get(sorted.len().checked_sub(1)? / 2)?;
    let upper = sorted.get(sorted.len() / 2)?;
    Some((lower + upper) / 2.0)
}
