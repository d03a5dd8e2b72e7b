//! Which nodes go first.

use std::collections::BTreeSet;

use rollcall_model::object::{Workload, taint::Taint};

use crate::fleet::{Fleet, meta};

#[test]
fn each_kind_of_node_is_reached_as_early_as_the_waves_allow() {
    let mut fleet = Fleet::sized(20, &[("waves", "5"), ("soak", "1h")]);
    fleet.change_node(9, |node| node.platform.architecture = "arm64".into());
    fleet.change_node(8, |node| node.platform.os_image = "Bottlerocket".into());
    fleet.change_node(7, |node| node.platform.kernel = "6.1".into());
    fleet.change_node(6, |node| node.platform.instance_type = "m7.large".into());
    fleet.play(60);
    assert_eq!(BTreeSet::from_iter(fleet.reached), [0, 6, 7, 8, 9].into());
}

#[test]
fn a_canary_has_other_pods_and_is_neither_cordoned_nor_retiring() {
    let mut fleet = Fleet::new(&[]);
    [0, 1, 3].into_iter().for_each(|node| fleet.app_pod(node, "shop/web", 0, |_| {}));
    fleet.change_node(0, |node| node.cordoned = true);
    fleet.change_node(1, |node| node.taints = vec![Taint::parse("karpenter.sh/disrupted:PreferNoSchedule")]);
    assert_eq!(fleet.after(0), "a3");
}

#[test]
fn rollouts_that_start_together_take_different_canaries() {
    let canary = |daemon_sets_before: usize| {
        let mut fleet = Fleet::sized(50, &[]);
        for number in 0..daemon_sets_before {
            fleet.index.daemon_sets.insert(Workload { meta: meta(&number.to_string()), ..fleet.workload() });
        }
        fleet.index.daemon_sets.insert(fleet.workload());
        fleet.after(0)
    };
    assert_eq!(BTreeSet::from_iter((0..40).map(canary)).len(), 40);
}

#[test]
fn the_canary_of_another_rollout_is_avoided() {
    let mut other = Fleet::new(&[]);
    assert_eq!(other.after(0), "a0");
    let mut fleet = Fleet::new(&[]);
    fleet.index.daemon_sets.insert(Workload { meta: meta("other"), ..other.workload() });
    assert_eq!(fleet.after(0), "a1");
}

#[test]
fn a_node_that_joined_just_before_the_rollout_goes_last() {
    let mut fleet = Fleet::new(&[]);
    let joined = fleet.now - 20;
    fleet.change_node(0, |node| node.meta.created = joined);
    assert_eq!(fleet.after(0), "a1");
}
