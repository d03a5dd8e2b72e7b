//! What the DaemonSet controller does about a change.

use foldhash::HashMap;

use super::{BeforeAfter, Effect, Simulation, scheduler::Arrival};
use crate::{
    api::WorkloadKind,
    object::{Meta, Node, Pod, Strategy, Workload},
    scheduling::Verdict,
};

struct Daemon<'a> {
    before: Option<&'a Workload>,
    after: &'a Workload,
    /// The hash of a revision that already has the new template.
    known_hash: Option<&'a String>,
}

impl<'a> Simulation<'a> {
    /// A changed DaemonSet is looked at on every node, and the others on the nodes that change or lose their pod.
    pub(super) fn sync_daemon_sets(&mut self) {
        let (index, changed, all_nodes) = (self.index, self.changed, self.cluster.nodes());
        let changed_daemon_sets = || {
            let is_daemon_set = |workload: &Workload| workload.kind == WorkloadKind::DaemonSet;
            changed.workloads.iter().filter(move |change| change.either().is_some_and(is_daemon_set))
        };
        for BeforeAfter { before, after } in changed_daemon_sets() {
            after.as_ref().inspect(|after| self.sync(before.as_ref(), after, &all_nodes));
        }
        let changed_nodes: Vec<_> = changed.nodes.iter().filter_map(|change| change.after.as_ref()).collect();
        for daemon_set in index.daemon_sets.iter() {
            let deleted = changed.pods.iter().filter_map(BeforeAfter::deleted);
            let emptied = deleted.filter(|pod| pod.meta.parent.as_ref() == Some(&daemon_set.meta.uid));
            let nodes: Vec<_> = emptied
                .filter_map(|pod| self.cluster.node(&pod.node))
                .chain(changed_nodes.iter().copied())
                .collect();
            let is_synced = changed_daemon_sets()
                .filter_map(|change| change.before.as_ref())
                .any(|other| other.meta.uid == daemon_set.meta.uid);
            if !is_synced && !nodes.is_empty() {
                self.sync(Some(daemon_set), daemon_set, &nodes);
            }
        }
    }

    fn sync(&mut self, before: Option<&'a Workload>, after: &'a Workload, nodes: &[&'a Node]) {
        if after.meta.deleting {
            return;
        }
        let (index, namespace) = (self.index, &after.meta.namespace);
        let is_own = |meta: &Meta| meta.parent.as_ref().is_none_or(|parent| *parent == after.meta.uid);
        let known = index
            .revisions
            .in_namespace(namespace)
            .find(|found| is_own(&found.meta) && found.digest == after.digest);
        let daemon = Daemon { before, after, known_hash: known.map(|revision| &revision.hash) };
        // A new DaemonSet adopts the pods without a controller that its selector matches.
        let orphans = index.pods.in_namespace(namespace).take_while(|_| before.is_none());
        let orphans =
            orphans.filter(|pod| pod.owner.is_none() && after.selector.matches(&pod.placement().labels));
        let mut adopted: HashMap<&str, Vec<&Pod>> = HashMap::default();
        orphans.for_each(|pod| adopted.entry(&pod.node).or_default().push(pod));
        let on_node = |node: &&'a Node| {
            let (name, is_alive) = (node.meta.name.as_str(), |pod: &&Pod| pod.is_alive());
            let own =
                index.daemons_on(&after.meta, name).chain(adopted.get(name).into_iter().flatten().copied());
            let mut pods = Vec::from_iter(own.filter(is_alive));
            pods.sort_by_key(|pod| &pod.meta.name);
            self.sync_node(&daemon, node, &pods)
        };
        let arrivals = nodes.iter().filter_map(on_node).collect();
        self.arrivals.push(arrivals);
    }

    /// Returns the pod that the controller makes for the node, if it makes one.
    fn sync_node(&mut self, daemon: &Daemon<'a>, node: &'a Node, pods: &[&'a Pod]) -> Option<Arrival<'a>> {
        let staying: Vec<_> = pods.iter().copied().filter(|pod| self.is_staying(pod)).collect();
        let arrival = |replaces| Arrival::new(daemon.after, node, replaces);
        let (leaving, reasons): (Vec<_>, _) = match daemon.after.template.placement.admission(node) {
            Verdict::Excluded(reasons) => (staying, reasons),
            Verdict::MayStay(_) if daemon.after.marks.is_permanent() => return None,
            // A rolling update deletes the old pod there, and nothing replaces it.
            Verdict::MayStay(reasons) => {
                (staying.into_iter().filter(|pod| daemon.rolls_over(pod)).collect(), reasons)
            }
            _ if staying.is_empty() => {
                return (!pods.is_empty() || !self.was_wanted(daemon, node)).then(|| arrival(None));
            }
            _ if staying.iter().all(|pod| daemon.rolls_over(pod)) => {
                for pod in &staying {
                    self.settled.insert(&pod.meta.uid);
                    if !daemon.after.strategy.surges() {
                        self.cluster.remove(pod);
                    }
                }
                return Some(arrival(staying.first().copied()));
            }
            _ => return None,
        };
        leaving.into_iter().for_each(|pod| self.end(pod, Effect::Remove, reasons.clone()));
        None
    }

    /// Whether the controller already tries to make the same pod there, so that the change is not the cause.
    fn was_wanted(&self, daemon: &Daemon<'a>, node: &Node) -> bool {
        let changed = self
            .changed
            .nodes
            .iter()
            .find(|change| change.after.as_ref().is_some_and(|after| std::ptr::eq(after, node)));
        let node = changed.map_or(Some(node), |change| change.before.as_ref());
        daemon.before.zip(node).is_some_and(|(before, node)| {
            before.digest == daemon.after.digest && before.template.placement.admission(node).should_run()
        })
    }
}

impl Daemon<'_> {
    /// Whether the change makes a rolling update delete this pod.
    fn rolls_over(&self, pod: &Pod) -> bool {
        let same_template = self.before.filter(|before| before.digest == self.after.digest);
        let is_current = self.known_hash.is_some_and(|hash| pod.revision_hash.as_ref() == Some(hash))
            || same_template.is_some_and(|before| before.made(pod));
        let was_rolling = same_template.is_some_and(|before| match before.strategy {
            Strategy::Guarded { .. } => matches!(self.after.strategy, Strategy::Guarded { .. }),
            Strategy::OnDelete => false,
            _ => true,
        });
        self.after.strategy != Strategy::OnDelete && !was_rolling && !is_current
    }
}
