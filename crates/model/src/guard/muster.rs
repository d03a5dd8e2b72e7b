//! The nodes of a guarded DaemonSet, and whose turn it is.

use std::collections::{BTreeSet, HashMap};

use super::{Policy, State};
use crate::{
    index::Index,
    record::{Node, Pod, Revision, Workload},
    view::{explain::pods_by_node, grouping::ZONE_LABEL},
};

/// How long a pod may fail to start, or be unready, before that is taken for more than a hiccup.
pub(super) const GRACE: i64 = 60;
/// A crash loop's longest back-off is five minutes.
const RECENT: i64 = 600;
/// They are named in an annotation, whose size is limited.
const MAX_EXEMPT: usize = 1000;

pub struct Muster<'a> {
    pub(super) index: &'a Index,
    pub(super) daemon_set: &'a Workload,
    pub(super) current: &'a Revision,
    pub(super) now: i64,
    /// The ready nodes that should have a pod, in name order. A pod that is deleted elsewhere would not come back.
    pub posts: Vec<Post<'a>>,
}

#[derive(Clone, Copy)]
pub struct Post<'a> {
    pub node: &'a Node,
    /// It is alive.
    pub pod: Option<&'a Pod>,
    pub is_old: bool,
    pub is_available: bool,
    /// Its pod is down, and is not merely starting.
    pub is_sick: bool,
    /// Its only pod is terminating.
    pub is_leaving: bool,
}

impl<'a> Post<'a> {
    pub fn name(&self) -> &'a String {
        &self.node.meta.name
    }

    pub(super) fn runs(&self, hash: Option<&String>) -> bool {
        self.pod.is_some_and(|pod| pod.revision_hash.as_ref() == hash)
    }
}

impl<'a> Muster<'a> {
    pub fn of(index: &'a Index, daemon_set: &'a Workload, current: &'a Revision, now: i64) -> Self {
        let pods = pods_by_node(index, daemon_set);
        let post = |node: &'a Node| {
            let any = pods.get(node.meta.name.as_str()).copied();
            let pod = any.filter(|pod| pod.is_alive());
            let is = |test: &dyn Fn(&Pod) -> bool| pod.is_some_and(test);
            Post {
                node,
                pod,
                is_old: is(&|pod| !daemon_set.is_current(pod, Some(current))),
                is_available: is(&|pod| daemon_set.is_available(pod, now)),
                is_sick: is(&|pod| {
                    !pod.ready && (pod.failing || now - pod.ready_since.max(pod.meta.created) > GRACE)
                }),
                is_leaving: any.is_some_and(|pod| pod.meta.deleting),
            }
        };
        let wanted = |node: &&Node| node.ready && daemon_set.template.placement.admission(node).should_run();
        Self { index, daemon_set, current, now, posts: index.nodes.iter().filter(wanted).map(post).collect() }
    }

    pub(super) fn post(&self, node: &str) -> Option<&Post<'a>> {
        self.posts.get(self.posts.binary_search_by_key(&node, |post| post.name()).ok()?)
    }

    pub(super) fn revision(&self, hash: &str) -> Option<&'a Revision> {
        self.index.revisions_of(&self.daemon_set.meta).find(|revision| revision.hash == hash)
    }

    /// The earlier revision with the most pods that work, unless its pods only fail.
    pub(super) fn most_proven(&self, rejected: &[String]) -> Option<String> {
        let others = self.index.revisions_of(&self.daemon_set.meta);
        let others =
            others.filter(|other| other.hash != self.current.hash && !rejected.contains(&other.hash));
        let posts = |revision: &'a Revision| self.posts.iter().filter(|post| post.runs(Some(&revision.hash)));
        let working = |revision: &'a Revision| posts(revision).filter(|post| post.is_available).count();
        others
            .filter(|revision| working(revision) > 0 || !posts(revision).any(|post| post.is_sick))
            .max_by_key(|revision| (working(revision), revision.number))
            .map(|revision| revision.hash.clone())
    }

    /// The nodes that are unhealthy through no fault of the new revision.
    pub(super) fn unhealthy(&self) -> BTreeSet<String> {
        // After an undo, some pods have had the new revision all along.
        let earlier =
            || self.posts.iter().filter(|post| post.pod.is_none_or(|pod| !self.daemon_set.made(pod)));
        let is_shaky = |pod: &Pod| {
            !pod.ready
                || pod.last_crash.as_ref().and_then(|crash| crash.at).is_some_and(|at| self.now - at < RECENT)
        };
        let mut shaky: Vec<_> = earlier().filter(|post| post.pod.is_some_and(is_shaky)).collect();
        // What shook most pods was not their nodes, and must not leave the rollout without a trial.
        if shaky.len() * 2 > self.posts.len() {
            shaky.clear();
        }
        let down = earlier().filter(|post| post.pod.is_none() || post.is_sick);
        let dead = self.index.nodes.iter().filter(|node| !node.ready).map(|node| &node.meta.name);
        down.chain(shaky).map(Post::name).chain(dead).take(MAX_EXEMPT).cloned().collect()
    }

    /// The nodes that a wave has yet to take, in the order to take them.
    pub fn due(&self, wave: usize, policy: &Policy, state: &State) -> Vec<Post<'a>> {
        let is_taken = |post: &&Post<'_>| !post.is_old || state.is_replacing(post);
        let (reached, mut left): (Vec<Post<'a>>, Vec<_>) = self.on_trial(state).partition(is_taken);
        let wanted = match policy.canary.as_ref().filter(|_| wave == 0) {
            Some(canary) => {
                left.retain(|post| canary.takes(post.node));
                left.len()
            }
            None => policy
                .waves
                .get(wave)
                .map_or(0, |size| size.of(self.posts.len()).saturating_sub(reached.len())),
        };
        if wanted == 0 {
            return Vec::new();
        }
        let mut in_zone: HashMap<_, usize> = HashMap::new();
        let mut count = |post: &Post<'a>| {
            let count = in_zone.entry(post.node.labels.get(ZONE_LABEL)).or_default();
            *count += 1;
            *count
        };
        reached.iter().for_each(|post| _ = count(post));
        // Nodes that an earlier attempt left behind come first, and the control plane last.
        let rank = |post: &Post<'_>| {
            (
                post.runs(state.good.as_ref()),
                !post.is_sick,
                post.node.labels.contains_key("node-role.kubernetes.io/control-plane"),
            )
        };
        left.sort_by_cached_key(rank);
        let mut left: Vec<_> = left.into_iter().map(|post| ((rank(&post), count(&post)), post)).collect();
        left.sort_by_key(|(key, _)| *key);
        left.into_iter().map(|(_, post)| post).take(wanted).collect()
    }

    /// A node that falls sick on the good revision is left for the end, like one that was unhealthy before.
    pub fn on_trial(&self, state: &State) -> impl Iterator<Item = &Post<'a>> {
        let is_spared = |post: &Post<'_>| {
            state.exempt.contains(post.name())
                || post.is_old && post.is_sick && post.runs(state.good.as_ref())
        };
        self.posts.iter().filter(move |post| !is_spared(post))
    }
}

impl State {
    /// Whether its pod is to be deleted, and is still there.
    pub(super) fn is_replacing(&self, post: &Post<'_>) -> bool {
        let doomed = self.down.get(post.name()).and_then(|down| down.pod.as_ref());
        doomed.is_some() && doomed == post.pod.map(|pod| &pod.meta.uid)
    }
}
