//! What views do with fleets and lists that are too large to make on a real control plane in a test.
#![cfg(test)]

use rollcall_model::{
    api::{Kind, Name, WorkloadKind},
    cache::{Access, Connection, Index, Snapshot, Visibility},
    object::{Counts, Meta, Node, Pod, Workload},
    view::{Topic, delta::Delta, fleet, pods},
};
use serde_json::{Value, json};

fn pod(node: usize, ready: bool) -> Pod {
    let meta = Meta {
        namespace: "n".into(),
        name: format!("p{node}"),
        parent: Some("uid".into()),
        ..Meta::default()
    };
    Pod { meta, node: format!("node-{node:04}"), ready, ..Pod::default() }
}

fn fleet_of(nodes: usize) -> Index {
    let mut index = Index::default();
    let meta = Meta { namespace: "n".into(), name: "agent".into(), uid: "uid".into(), ..Meta::default() };
    index.daemon_sets.insert(Workload { meta, ..Workload::default() });
    for pod in (0..nodes).map(|node| pod(node, true)) {
        let labels = [("host".into(), pod.node.clone())].into();
        index.nodes.insert(Node {
            meta: Meta { name: pod.node.clone(), ..Meta::default() },
            labels,
            ..Node::default()
        });
        index.pods.insert(pod);
    }
    index
}

fn answer(index: &Index, topic: &Topic) -> Value {
    let mut access = Access::default();
    for kind in [Kind::DaemonSets, Kind::Pods, Kind::Nodes, Kind::ControllerRevisions, Kind::Events] {
        access.set(kind, None, Visibility::Visible);
    }
    topic.answer(&Snapshot {
        index,
        access: &access,
        connection: &Connection::default(),
        drains: &Default::default(),
        hitches: &Default::default(),
        now: 0,
    })["Ok"]
        .take()
}

fn agent() -> Name {
    Name { namespace: "n".into(), name: "agent".into() }
}

#[test]
fn only_the_grid_grows_with_the_fleet_and_by_two_bytes_a_node() {
    let (small, large) = (fleet_of(1000), fleet_of(5000));
    let growth = |topic| answer(&large, &topic).to_string().len() - answer(&small, &topic).to_string().len();
    assert_eq!(growth(Topic::Grid { of: agent(), label: "host".into() }), 2 * 4000);
    assert!(growth(Topic::Pods { of: agent(), query: fleet::Query::default() }) <= 1);
}

#[test]
fn one_changed_pod_is_a_small_delta() {
    let (mut index, grid) = (fleet_of(1000), Topic::Grid { of: agent(), label: "zone".into() });
    let mut shown = answer(&index, &grid);
    assert_eq!(Delta::between(&shown, &answer(&index, &grid)), None);
    index.pods.insert(pod(500, false));
    let delta = Delta::between(&shown, &answer(&index, &grid)).unwrap();
    assert_eq!(
        json!(delta),
        json!({ "groups": { "0": { "cells": { "500": 1 } } }, "totals": { "1": 1, "3": 999 } })
    );
    delta.apply(&mut shown);
    assert_eq!(shown, answer(&index, &grid));
}

#[test]
fn a_delta_leads_from_any_value_to_any_other() {
    fn value(random: &mut fastrand::Rng, depth: u8) -> Value {
        let keys = ["#", "0", "a"].into_iter().filter(|_| depth > 0);
        match random.u8(..8) {
            0 => Value::Null,
            1 => random.u8(..2).into(),
            2 => "long enough to be worth keeping".into(),
            3..6 => keys
                .skip(random.usize(..2))
                .take(random.usize(1..4))
                .map(|key| (key, value(random, depth - 1)))
                .collect(),
            _ => keys.take(random.usize(..4)).map(|_| value(random, depth - 1)).collect(),
        }
    }
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..20_000 {
        let (mut old, new) = (value(&mut random, 4), value(&mut random, 4));
        Delta::between(&old, &new).into_iter().for_each(|delta| delta.apply(&mut old));
        assert_eq!(old, new);
    }
}

#[test]
fn a_node_between_two_pods_keeps_its_row() {
    let mut index = fleet_of(3);
    index.pods.remove(&pod(0, true).meta);
    let page = answer(&index, &Topic::Pods { of: agent(), query: fleet::Query::default() });
    assert_eq!((&page["rows"][0]["node"], &page["rows"][0]["pods"]), (&json!("node-0000"), &json!([])));
}

#[test]
fn a_page_past_the_end_gives_the_last_one() {
    let page = answer(
        &fleet_of(120),
        &Topic::Pods { of: agent(), query: fleet::Query { page: 9, ..fleet::Query::default() } },
    );
    assert_eq!((&page["number"], &page["rows"][0]["node"]), (&3.into(), &"node-0100".into()));
}

#[test]
fn a_search_of_all_pods_finds_what_one_of_their_namespace_does() {
    let (mut random, mut index) = (fastrand::Rng::with_seed(3), Index::default());
    for _ in 0..20_000 {
        let mut changed = pod(random.usize(..6000), true);
        changed.node = format!("node-{}", random.u8(..40));
        changed.bound = true;
        changed.status = random.choice(["Running", "CrashLoopBackOff", "Évincé"]).unwrap().into();
        if random.u8(..4) == 0 {
            index.pods.remove(&changed.meta);
        } else {
            index.pods.insert(changed);
        }
    }
    let found = |namespace: Option<&str>, search: &str| {
        let scope = pods::Scope::All { namespace: namespace.map(Into::into), bare: false };
        answer(&index, &Topic::PodList { scope, search: search.into(), page: 2 })["page"].take()
    };
    for search in ["", "p", "P17", "17", " loopback ", "ÉVINCÉ", "node-3"] {
        assert_eq!(found(None, search), found(Some("n"), search), "{search}");
        assert_ne!(found(None, search)["total"], 0, "{search}");
    }
    for search in ["absent", "1running", "1\nrunning"] {
        assert_eq!(found(None, search)["total"], 0, "{search}");
    }
}

#[test]
fn going_back_is_suggested_for_a_pending_pod_before_the_controller_has_counted_it() {
    let suggests = |observed_generation| {
        let mut index = fleet_of(3);
        let counts = Counts { desired: 3, updated: 3, ready: 2, ..Counts::default() };
        let daemon_set = index.daemon_sets.get("n", "agent").unwrap().clone();
        index.daemon_sets.insert(Workload { generation: 2, observed_generation, counts, ..daemon_set });
        let node = index.nodes.get("", "node-0000").unwrap().clone();
        index.nodes.insert(Node { ready: true, ..node });
        index.pods.insert(Pod { failing: true, ..pod(0, false) });
        answer(&index, &Topic::Rollout(WorkloadKind::DaemonSet, agent()))["stalls"][0]["suggests_roll_back"]
            .take()
    };
    assert_eq!([suggests(1), suggests(2)], [true, false]);
}
