//! The guard's decisions at moments that a real cluster cannot be held in: lagging caches, and minutes going by.
#![cfg(test)]

use rollcall_model::{
    api::Kind,
    cache::{Access, Connection, Index, Snapshot, Visibility},
    controller::guard::{Decision, decide},
    object::{
        self, ContainerFailure, Meta, Node, Pod, Revision, Strategy, Workload,
        guard::{Fault, GuardAnnotations, Phase, State},
    },
};
use serde_json::{Value, json};

const START: i64 = 10_000;
const NODES: usize = 4;

/// Nodes `0` to `3` run revision `a`, and the template is that of `b`. Nothing happens unless a test says so.
struct Fleet {
    index: Index,
    daemon_set: Value,
    template: char,
    now: i64,
}

fn meta(name: &str) -> Meta {
    Meta { name: name.into(), uid: name.into(), parent: Some("agent".into()), ..Meta::default() }
}

impl Fleet {
    fn new(annotations: &[(&str, &str)]) -> Self {
        let mut fleet =
            Self { index: Index::default(), daemon_set: json!({ "metadata": {} }), template: 'b', now: 0 };
        for (name, value) in [("waves", "1,100%"), ("soak", "60s")].iter().chain(annotations) {
            GuardAnnotations::set(&mut fleet.daemon_set, name, Some(value));
        }
        for (number, hash) in [(1, 'a'), (2, 'b')] {
            fleet.index.revisions.insert(Revision {
                meta: meta(&hash.to_string()),
                hash: hash.into(),
                number,
                digest: hash.into(),
                ..Revision::default()
            });
        }
        for node in 0..NODES {
            fleet.node(node, true);
            fleet.pod(node, 'a', |_| {});
        }
        fleet.now = START;
        fleet
    }

    fn node(&mut self, number: usize, ready: bool) {
        self.index.nodes.insert(Node { meta: meta(&number.to_string()), ready, ..Node::default() });
    }

    /// Gives the node a pod that has just become ready, and is then changed.
    fn pod(&mut self, node: usize, hash: char, change: impl FnOnce(&mut Pod)) {
        self.index.pods.retain(|meta| !meta.name.ends_with(&node.to_string()));
        let mut pod = Pod {
            meta: Meta { created: self.now, ..meta(&format!("{hash}{node}")) },
            node: node.to_string(),
            bound: true,
            phase: object::Phase::Running,
            revision_hash: Some(hash.into()),
            ready: true,
            ready_since: self.now,
            started: Some(self.now),
            ..Pod::default()
        };
        change(&mut pod);
        self.index.pods.insert(pod);
    }

    /// Lets time pass, asks for a decision, and returns the pods to delete.
    fn after(&mut self, seconds: i64) -> String {
        self.now += seconds;
        let (strategy, marks) =
            (Strategy::Guarded { waves: String::new() }, GuardAnnotations::of(&self.daemon_set));
        let workload = Workload {
            meta: meta("agent"),
            strategy,
            marks,
            digest: self.template.into(),
            ..Workload::default()
        };
        let mut access = Access::default();
        [Kind::Nodes, Kind::Pods, Kind::ControllerRevisions]
            .into_iter()
            .for_each(|kind| access.set(kind, None, Visibility::Visible));
        let snapshot = Snapshot {
            index: &self.index,
            access: &access,
            connection: &Connection::default(),
            drains: &Default::default(),
            hitches: &Default::default(),
            now: self.now,
        };
        let Decision::Act(next) = decide(&snapshot, &workload).unwrap() else { return String::new() };
        self.daemon_set = next.applied_to(&self.daemon_set, None);
        self.template = next.revert_to.map_or(self.template, |name| name.parse().unwrap());
        Vec::from_iter(next.delete.iter().map(|pod| pod.uid.as_str())).join(" ")
    }

    fn state(&self) -> State {
        GuardAnnotations::of(&self.daemon_set).state().unwrap().unwrap()
    }

    fn fault(&self) -> Option<Fault> {
        self.state().evidence.map(|evidence| evidence.fault)
    }

    fn soaking(annotations: &[(&str, &str)]) -> Self {
        let mut fleet = Self::new(annotations);
        assert_eq!(fleet.after(0), "a0");
        fleet.pod(0, 'b', |_| {});
        assert_eq!((fleet.after(0).as_str(), fleet.state().phase), ("", Phase::Soaking));
        fleet
    }
}

fn starting(pod: &mut Pod) {
    (pod.ready, pod.started, pod.phase) = (false, None, object::Phase::Pending);
}

fn crashing(pod: &mut Pod) {
    (pod.ready, pod.failing, pod.trouble) = (false, true, Some(ContainerFailure::Crash));
}

#[test]
fn a_pod_that_the_cache_still_shows_counts_as_down_even_after_an_abort() {
    let mut fleet = Fleet::soaking(&[]);
    assert_eq!([fleet.after(60), fleet.after(1), fleet.after(5)], ["", "a1", "a1"]);
    GuardAnnotations::set(&mut fleet.daemon_set, "order", Some("abort"));
    assert_eq!([fleet.after(0), fleet.after(30)], ["", "a1"]);
}

#[test]
fn a_template_that_kills_its_node_gets_no_second_canary_and_a_retry_leaves_the_node_out() {
    let mut fleet = Fleet::new(&[("on-failure", "halt")]);
    fleet.after(0);
    fleet.pod(0, 'b', starting);
    fleet.node(0, false);
    assert_eq!((fleet.after(45).as_str(), fleet.fault()), ("", Some(Fault::LostNode)));
    GuardAnnotations::set(&mut fleet.daemon_set, "order", Some("retry"));
    assert_eq!((fleet.after(1).as_str(), fleet.fault()), ("a1", None));
}

#[test]
fn a_node_that_never_comes_up_does_not_count() {
    let mut fleet = Fleet::soaking(&[("promotion", "manual")]);
    fleet.node(NODES, false);
    fleet.pod(NODES, 'b', starting);
    assert_eq!((fleet.after(3600).as_str(), fleet.state().phase), ("", Phase::Waiting));
}

#[test]
fn a_blip_of_the_old_pods_skips_neither_the_canary_nor_a_promotion() {
    let blip = |fleet: &mut Fleet, first| {
        (first..NODES).for_each(|node| fleet.pod(node, 'a', |pod| (pod.ready, pod.meta.created) = (false, 0)))
    };
    let mut fleet = Fleet::new(&[]);
    blip(&mut fleet, 0);
    assert_eq!(fleet.after(1), "a0");

    let mut fleet = Fleet::soaking(&[("promotion", "manual")]);
    blip(&mut fleet, 1);
    assert_eq!((fleet.after(600).as_str(), fleet.state().phase), ("", Phase::Waiting));
}

#[test]
fn a_soak_needs_a_canary_that_was_there_all_along() {
    let mut fleet = Fleet::soaking(&[]);
    fleet.after(50);
    fleet.pod(0, 'b', |_| {});
    assert_eq!([fleet.after(50), fleet.after(11)], ["", "a1"]);

    let mut fleet = Fleet::soaking(&[]);
    fleet.index.nodes.retain(|meta| meta.name != "0");
    assert_eq!((fleet.after(61).as_str(), fleet.state().wave), ("a1", 0));
}

#[test]
fn the_deadline_is_the_new_pod_s_and_a_passing_error_is_borne() {
    let mut fleet = Fleet::new(&[]);
    fleet.after(0);
    fleet.pod(0, 'a', |pod| pod.meta.deleting = true);
    assert_eq!((fleet.after(3600).as_str(), fleet.fault()), ("", None));
    fleet.pod(0, 'b', |pod| {
        starting(pod);
        (pod.failing, pod.trouble) = (true, Some(ContainerFailure::Other));
    });
    assert_eq!((fleet.after(60).as_str(), fleet.fault()), ("", None));
    assert_eq!((fleet.after(1).as_str(), fleet.fault()), ("", Some(Fault::CannotStart)));
}

#[test]
fn an_undo_is_not_failed_by_an_old_sickness_or_rolled_back_to_what_only_fails() {
    let mut fleet = Fleet::new(&[]);
    fleet.template = 'a';
    fleet.pod(0, 'a', crashing);
    fleet.pod(1, 'b', crashing);
    assert_eq!((fleet.after(1).as_str(), fleet.fault(), fleet.state().good), ("", None, None));
    assert_eq!([fleet.after(61), fleet.after(0)], ["b1", "b1"]);
}
