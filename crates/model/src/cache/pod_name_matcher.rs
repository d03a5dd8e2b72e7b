//! Recognises a workload's pods by name, since events and metrics outlive them and name no owner.

use std::collections::BTreeSet;

use super::Index;
use crate::{
    api::WorkloadKind,
    object::{
        Workload,
        pod_name::{ALPHABET, PodNaming, is_generated},
    },
};

const HASH: std::ops::RangeInclusive<usize> = 6..=10;

pub struct PodNameMatcher {
    prefixes: BTreeSet<String>,
    /// A Deployment's name, for the pods of ReplicaSets that have gone: a hash follows it.
    before_hash: Option<String>,
    naming: PodNaming,
    /// The workload's pods whose names do not follow its pattern.
    adopted: BTreeSet<String>,
    /// The pods of other workloads whose names do follow its pattern.
    pub lookalikes: BTreeSet<String>,
}

impl PodNameMatcher {
    pub fn of(index: &Index, workload: &Workload) -> Self {
        let meta = &workload.meta;
        let naming = PodNaming::of(workload.kind.name());
        let owners = match workload.kind {
            WorkloadKind::Deployment => index.replica_sets.children(meta).map(|set| &set.meta).collect(),
            _ => vec![meta],
        };
        let prefixes = owners.iter().map(|owner| naming.prefix(&owner.name)).collect();
        let before_hash = (workload.kind == WorkloadKind::Deployment).then(|| format!("{}-", meta.name));
        let mut matcher =
            Self { prefixes, before_hash, naming, adopted: BTreeSet::new(), lookalikes: BTreeSet::new() };
        let names = index.pods_of(meta).map(|pod| &pod.meta.name);
        matcher.adopted = names.filter(|name| !matcher.has_shape(name)).cloned().collect();
        let same_prefix =
            || matcher.starts().flat_map(|prefix| index.pods.starting_with(&meta.namespace, prefix));
        // Counting reads no record, and most workloads share their prefix with no other.
        if same_prefix().count() == index.pods_of(meta).count() {
            return matcher;
        }
        let foreign = same_prefix()
            .filter(|pod| owners.iter().all(|owner| pod.meta.parent.as_ref() != Some(&owner.uid)));
        matcher.lookalikes =
            foreign.map(|pod| &pod.meta.name).filter(|name| matcher.has_shape(name)).cloned().collect();
        matcher
    }

    pub fn has(&self, pod: &str) -> bool {
        self.adopted.contains(pod) || self.has_shape(pod) && !self.lookalikes.contains(pod)
    }

    /// What the names of its pods start with. No name starts with two of them.
    pub fn starts(&self) -> impl Iterator<Item = &String> {
        let mut starts: Vec<_> = self.prefixes.iter().chain(&self.before_hash).chain(&self.adopted).collect();
        starts.sort();
        starts.dedup_by(|longer, shorter| longer.starts_with(shorter.as_str()));
        starts.into_iter()
    }

    /// A regular expression for all of its pods and for the lookalikes. It matches nothing if there can be no pod.
    pub fn pattern(&self) -> String {
        let suffix = self.naming.suffix_pattern();
        let generated = self.prefixes.iter().map(|prefix| regex::escape(prefix) + &suffix);
        let generated = generated.chain(self.before_hash.iter().map(|name| {
            format!("{}[{ALPHABET}]{{{},{}}}-{suffix}", regex::escape(name), HASH.start(), HASH.end())
        }));
        // An empty pattern would match an empty label. A slash keeps it from being empty, and is in no pod's name.
        let all = generated.chain(self.adopted.iter().map(|name| regex::escape(name))).chain(["/".into()]);
        all.collect::<Vec<_>>().join("|")
    }

    fn has_shape(&self, pod: &str) -> bool {
        let hashed = self.before_hash.as_ref().and_then(|name| pod.strip_prefix(name)?.split_once('-'));
        let after_hash = hashed
            .filter(|(hash, _)| HASH.contains(&hash.len()) && is_generated(hash))
            .map(|(_, suffix)| suffix);
        let mut suffixes =
            self.prefixes.iter().filter_map(|prefix| pod.strip_prefix(prefix)).chain(after_hash);
        suffixes.any(|suffix| self.naming.is_suffix(suffix))
    }
}
