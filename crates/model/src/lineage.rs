//! Recognises a workload's pods by name, since events and metrics outlive them and name no owner.

use std::collections::BTreeSet;

use crate::{index::Index, record::Workload, workload::WorkloadKind};

/// A generated name is a prefix of at most 58 characters, then five of these.
const ALPHABET: &str = "bcdfghjklmnpqrstvwxz2456789";
const MAX_PREFIX: usize = 58;
const SUFFIX: usize = 5;
const HASH: std::ops::RangeInclusive<usize> = 6..=10;

pub struct Lineage {
    prefixes: BTreeSet<String>,
    /// A Deployment's name, for the pods of ReplicaSets that have gone: a hash follows it.
    before_hash: Option<String>,
    is_ordinal: bool,
    /// Its pods that are named otherwise.
    adopted: BTreeSet<String>,
    /// Others' pods that are named like its own.
    pub strangers: BTreeSet<String>,
}

impl Lineage {
    pub fn of(index: &Index, workload: &Workload) -> Self {
        let (meta, is_ordinal) = (&workload.meta, workload.kind == WorkloadKind::StatefulSet);
        let makers = match workload.kind {
            WorkloadKind::Deployment => index.replica_sets.children(meta).map(|set| &set.meta).collect(),
            _ => vec![meta],
        };
        let prefixes = makers.iter().map(|maker| prefix(&maker.name, is_ordinal)).collect();
        let before_hash = (workload.kind == WorkloadKind::Deployment).then(|| format!("{}-", meta.name));
        let mut this =
            Self { prefixes, before_hash, is_ordinal, adopted: BTreeSet::new(), strangers: BTreeSet::new() };
        let names = index.pods_of(meta).map(|pod| &pod.meta.name);
        this.adopted = names.filter(|name| !this.has_shape(name)).cloned().collect();
        let alike = this.starts().flat_map(|prefix| index.pods.starting_with(&meta.namespace, prefix));
        let foreign =
            alike.filter(|pod| makers.iter().all(|maker| pod.meta.parent.as_ref() != Some(&maker.uid)));
        this.strangers =
            foreign.map(|pod| &pod.meta.name).filter(|name| this.has_shape(name)).cloned().collect();
        this
    }

    pub fn has(&self, pod: &str) -> bool {
        self.adopted.contains(pod) || self.has_shape(pod) && !self.strangers.contains(pod)
    }

    /// What the names of its pods start with. No name starts with two of them.
    pub fn starts(&self) -> impl Iterator<Item = &String> {
        let mut starts: Vec<_> = self.prefixes.iter().chain(&self.before_hash).chain(&self.adopted).collect();
        starts.sort();
        starts.dedup_by(|longer, shorter| longer.starts_with(shorter.as_str()));
        starts.into_iter()
    }

    /// A regular expression for all of its pods and for the strangers. It matches nothing if there can be no pod.
    pub fn pattern(&self) -> String {
        let suffix = if self.is_ordinal { "[0-9]+".into() } else { format!("[{ALPHABET}]{{{SUFFIX}}}") };
        let generated = self.prefixes.iter().map(|prefix| regex::escape(prefix) + &suffix);
        let generated = generated.chain(self.before_hash.iter().map(|name| {
            format!("{}[{ALPHABET}]{{{},{}}}-{suffix}", regex::escape(name), HASH.start(), HASH.end())
        }));
        // No name holds a slash.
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
        suffixes.any(|suffix| is_suffix(suffix, self.is_ordinal))
    }
}

/// Whether the controller of this kind and name could give a pod that name.
pub(crate) fn could_name(kind: &str, maker: &str, pod: &str) -> bool {
    let is_ordinal = kind == WorkloadKind::StatefulSet.name();
    pod.strip_prefix(&prefix(maker, is_ordinal)).is_some_and(|suffix| is_suffix(suffix, is_ordinal))
}

fn prefix(maker: &str, is_ordinal: bool) -> String {
    maker.chars().chain(['-']).take(if is_ordinal { usize::MAX } else { MAX_PREFIX }).collect()
}

fn is_suffix(text: &str, is_ordinal: bool) -> bool {
    match is_ordinal {
        true => !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()),
        false => text.len() == SUFFIX && is_generated(text),
    }
}

fn is_generated(text: &str) -> bool {
    text.chars().all(|letter| ALPHABET.contains(letter))
}
