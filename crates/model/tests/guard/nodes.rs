//! Judging a revision by what becomes of its nodes, on a fleet where nodes come and go.

use rollcall_model::object::{
    Node,
    guard::{Concern, Fault, GuardAnnotations, Phase},
    taint::Taint,
};

use crate::fleet::{Fleet, NODES, crashing};

#[test]
fn a_problem_condition_on_the_canary_fails_the_revision_and_a_good_one_does_not() {
    for (name, status, phase) in [
        ("DiskPressure", "True", Phase::RolledBack),
        ("KernelDeadlock", "True", Phase::RolledBack),
        ("StorageReady", "False", Phase::RolledBack),
        ("StorageReady", "True", Phase::Done),
        ("NetworkUnavailable", "False", Phase::Done),
    ] {
        let mut fleet = Fleet::new(&[]);
        assert_eq!(
            fleet.play_with(600, |fleet, node| fleet.set_condition(node, name, status)),
            phase,
            "{name}={status}"
        );
        assert_eq!(fleet.reached.len(), if phase == Phase::Done { NODES } else { 1 });
    }
}

#[test]
fn a_canary_that_is_retired_or_rebooted_under_a_cordon_is_no_evidence_and_another_soaks_anew() {
    let signs: [fn(&mut Node); 4] = [
        |node| node.cordoned = true,
        |node| node.meta.deleting = true,
        |node| node.taints = vec![Taint::parse("karpenter.sh/disrupted:NoSchedule")],
        |node| node.taints = vec![Taint::parse("ToBeDeletedByClusterAutoscaler=1:NoSchedule")],
    ];
    for sign in signs {
        let mut fleet = Fleet::soaking(&[]);
        fleet.play(50);
        fleet.change_node(0, sign);
        fleet.node(0, false);
        fleet.pod(0, 'b', crashing);
        fleet.play(60);
        assert_eq!((fleet.concern(), fleet.fault(), &fleet.reached[..]), (None, None, &[0, 1][..]));
        assert_eq!(fleet.play(600), Phase::Done);
    }
}

#[test]
fn a_node_that_is_still_joining_is_no_evidence() {
    let mut fleet = Fleet::soaking(&[]);
    fleet.now += 1;
    fleet.node(NODES, false);
    fleet.pod(NODES, 'b', |_| {});
    fleet.play(20);
    fleet.node(NODES, true);
    fleet.restart("", "b4");
    assert_eq!((fleet.play(600), fleet.fault()), (Phase::Done, None));
}

#[test]
fn a_canary_that_is_lost_without_a_sign_is_a_doubt_that_one_more_settles() {
    let losses: [fn(&mut Fleet); 2] =
        [|fleet| fleet.node(0, false), |fleet| fleet.index.nodes.retain(|meta| meta.name != "0")];
    for lose in losses {
        let mut fleet = Fleet::soaking(&[]);
        lose(&mut fleet);
        fleet.play(60);
        assert_eq!((fleet.concern(), &fleet.reached[..]), (Some(Concern::LostNode), &[0, 1][..]));
        assert_eq!(fleet.play(600), Phase::Done);
    }
}

#[test]
fn a_template_that_kills_or_reboots_its_nodes_gets_two() {
    let harms: [fn(&mut Fleet, usize); 2] = [
        |fleet, node| fleet.node(node, false),
        |fleet, node| fleet.change_node(node, |node| node.boot_id = "second".into()),
    ];
    for harm in harms {
        let mut fleet = Fleet::sized(9, &[("on-failure", "halt")]);
        (0..9).for_each(|node| fleet.change_node(node, |node| node.boot_id = "first".into()));
        assert_eq!(
            (fleet.play_with(600, harm), fleet.fault(), fleet.reached.len()),
            (Phase::Halted, Some(Fault::LostNode), 2)
        );
        GuardAnnotations::set(&mut fleet.daemon_set, "order", Some("retry"));
        assert_eq!(fleet.play(600), Phase::Done);
    }
}

#[test]
fn in_a_large_wave_lost_nodes_are_compared_by_rate() {
    for (updated, others, fault) in [(1, 0, None), (10, 8, None), (20, 0, Some(Fault::LostNode))] {
        let mut fleet = Fleet::sized(100, &[("waves", "50%"), ("max-down", "50%")]);
        fleet.play(10);
        for (hash, count) in [('b', updated), ('a', others)] {
            fleet.running(hash).into_iter().take(count).for_each(|node| fleet.node(node, false));
        }
        assert!(fleet.play(900).is_over());
        assert_eq!(fleet.fault(), fault, "{updated} against {others}");
    }
}

#[test]
fn a_node_that_is_cordoned_for_its_problem_still_counts() {
    let mut fleet = Fleet::new(&[]);
    let phase = fleet.play_with(600, |fleet, node| {
        fleet.set_condition(node, "KernelDeadlock", "True");
        fleet.now += 2;
        fleet.change_node(node, |node| node.cordoned = true);
    });
    assert_eq!(
        (phase, fleet.fault(), fleet.reached.len()),
        (Phase::RolledBack, Some(Fault::NodeCondition), 1)
    );
}

#[test]
fn nodes_that_have_all_just_come_back_still_go_in_waves() {
    let mut fleet = Fleet::sized(9, &[("waves", "1,3")]).at_canary();
    for ready in [false, true] {
        fleet.now += 1;
        (1..9).for_each(|node| fleet.node(node, ready));
    }
    assert_eq!((fleet.play(280), fleet.reached.len()), (Phase::Soaking, 1));
    assert_eq!((fleet.play(60), fleet.reached.len()), (Phase::Soaking, 3));
}

#[test]
fn a_doubt_ends_when_no_node_is_left_to_try() {
    let mut fleet = Fleet::sized(3, &[]).with_apps(&["shop/web"]).at_canary();
    fleet.break_apps(0, &["shop/web"]);
    fleet.play(30);
    for node in [1, 2] {
        fleet.change_node(node, |node| node.meta.deleting = true);
    }
    assert_eq!((fleet.concern(), fleet.play(600)), (Some(Concern::OtherPods), Phase::Done));
}

#[test]
fn setting_a_doubt_aside_goes_on_with_the_same_wave() {
    let mut fleet = Fleet::sized(40, &[("waves", "1,50%")]).at_canary();
    fleet.play(75);
    fleet.node(0, false);
    assert_eq!((fleet.play(30), fleet.concern()), (Phase::Soaking, Some(Concern::LostNode)));
    GuardAnnotations::set(&mut fleet.daemon_set, "order", Some("promote"));
    assert_eq!((fleet.play(5), fleet.state().wave), (Phase::Updating, 1));
}

#[test]
fn a_wave_that_waits_for_a_person_tries_no_further_node() {
    let mut fleet = Fleet::soaking(&[("promotion", "manual")]);
    fleet.play(100);
    fleet.node(0, false);
    assert_eq!(
        (fleet.play(3600), fleet.concern(), fleet.reached.len()),
        (Phase::Waiting, Some(Concern::LostNode), 1)
    );
}
