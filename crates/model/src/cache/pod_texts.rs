//! The names and statuses of all pods, copied into a few long texts. Searching those is ten times as quick as reading
//! each pod's own strings, which lie all over the memory.

use std::{iter, sync::Arc};

use foldhash::HashMap;
use memchr::memmem::Finder;

use super::SecondaryIndex;
use crate::{api::digest, object::Pod};

/// A change moves the rest of one text, so each is kept short.
const SHARDS: u64 = 2048;
const SEPARATOR: char = '\n';

#[derive(Clone, Default)]
pub(super) struct PodTexts(HashMap<u64, Shard>);

#[derive(Clone, Default)]
struct Shard {
    text: String,
    /// Each pod comes with the length of its part of the text.
    pods: Vec<(Arc<Pod>, usize)>,
}

impl PodTexts {
    /// The pods whose name or status contains `wanted`, which must be in lower case. They come in no order, with
    /// their names.
    pub fn containing<'a>(&'a self, wanted: &str) -> Vec<(&'a str, &'a Arc<Pod>)> {
        if wanted.contains(SEPARATOR) {
            return Vec::new();
        }
        let finder = Finder::new(wanted);
        self.0.values().flat_map(|shard| shard.matches(&finder)).collect()
    }
}

impl Shard {
    fn matches<'a>(&'a self, finder: &Finder<'_>) -> impl Iterator<Item = (&'a str, &'a Arc<Pod>)> {
        let (mut pods, mut end) = (self.pods.iter(), 0);
        iter::from_fn(move || {
            let found = end + finder.find(self.text.as_bytes().get(end..)?)?;
            let (pod, length) = pods.find(|(_, length)| {
                end += length;
                found < end
            })?;
            let (name, _) = self.text.get(end - length..end)?.split_once(SEPARATOR)?;
            Some((name, pod))
        })
    }
}

impl SecondaryIndex<Pod> for PodTexts {
    fn add(&mut self, pod: &Arc<Pod>) {
        let shard = self.0.entry(shard_of(pod)).or_default();
        let text = format!("{}{SEPARATOR}{}{SEPARATOR}", pod.meta.name, pod.status).to_lowercase();
        shard.text.push_str(&text);
        shard.pods.push((Arc::clone(pod), text.len()));
    }

    fn remove(&mut self, pod: &Arc<Pod>) {
        let Some(shard) = self.0.get_mut(&shard_of(pod)) else { return };
        let Some(position) = shard.pods.iter().position(|(other, _)| Arc::ptr_eq(other, pod)) else { return };
        let start: usize = shard.pods.iter().take(position).map(|(_, length)| length).sum();
        let (_, length) = shard.pods.remove(position);
        shard.text.drain(start..start + length);
    }
}

fn shard_of(pod: &Pod) -> u64 {
    digest((&pod.meta.namespace, &pod.meta.name)) % SHARDS
}
