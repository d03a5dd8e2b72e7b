//! Judging a revision by the other pods of its nodes.

use rollcall_model::object::guard::{Concern, Count, Fault, GuardAnnotations, Phase, Signal};

use crate::fleet::{Fleet, crashing, starting};

const APPS: [&str; 4] = ["shop/web", "shop/cart", "bank/db", "mail/queue"];

fn fleet(annotations: &[(&str, &str)]) -> Fleet {
    Fleet::sized(9, annotations).with_apps(&APPS)
}

#[test]
fn each_way_of_breaking_the_other_pods_stops_at_the_canary() {
    type Break = fn(&mut Fleet, usize, &str);
    let ways: [(Signal, Break); 4] = [
        (Signal::PodUnready, |fleet, node, app| fleet.break_apps(node, &[app])),
        (Signal::PodRestarted, |fleet, node, app| fleet.restart(&app[..4], &format!("{app}-{node}"))),
        (Signal::PodCannotStart, |fleet, node, app| {
            fleet.app_pod(node, app, fleet.now, |pod| {
                starting(pod);
                crashing(pod);
                pod.meta.uid += "-new";
            })
        }),
        (Signal::PodEvicted, |fleet, node, app| {
            let now = fleet.now;
            fleet.app_pod(node, app, 0, |pod| pod.evicted_at = Some(now));
            fleet.index.pods.retain(|meta| meta.name != format!("{app}-{node}"));
        }),
    ];
    for (signal, break_pod) in ways {
        let mut fleet = fleet(&[]);
        let phase =
            fleet.play_with(600, |fleet, node| APPS[1..].iter().for_each(|app| break_pod(fleet, node, app)));
        assert_eq!(
            (phase, fleet.fault(), &fleet.reached[..]),
            (Phase::RolledBack, Some(Fault::OtherPods), &[0][..]),
            "{signal:?}"
        );
        let counts =
            fleet.state().case.unwrap().signals.into_iter().find(|counts| counts.signal == signal).unwrap();
        assert_eq!(
            (counts.updated.affected, counts.others),
            (3, Count { affected: 0, total: 32 }),
            "{signal:?}"
        );
        assert!(APPS.iter().all(|app| !fleet.daemon_set.to_string().contains(&app[..4])));
    }
}

#[test]
fn the_comparison_can_be_turned_off() {
    let mut fleet = fleet(&[("neighbours", "ignore")]);
    assert_eq!(fleet.play_with(600, |fleet, node| fleet.break_apps(node, &APPS)), Phase::Done);
}

#[test]
fn trouble_from_before_or_everywhere_alike_or_of_another_rollout_raises_no_doubt() {
    let mut before = fleet(&[]);
    before.break_apps(0, &APPS);

    let mut alike = fleet(&[]).at_canary();
    (0..9).for_each(|node| alike.break_apps(node, &["bank/db"]));

    let mut rolling = fleet(&[]).at_canary();
    for app in ["shop/web-v2", "bank/db-v2", "mail/queue-v2", "news/feed-v2"] {
        rolling.app_pod(0, app, rolling.now + 1, crashing);
    }
    for mut fleet in [before, alike, rolling] {
        fleet.play(55);
        assert_eq!((fleet.concern(), &fleet.reached[..]), (None, &[0][..]));
        assert_eq!(fleet.play(300), Phase::Done);
    }
}

#[test]
fn one_tenant_cannot_veto_an_agent_from_one_node() {
    let mut fleet = fleet(&[]).at_canary();
    fleet.break_apps(0, &["shop/web", "shop/cart"]);
    fleet.play(55);
    assert_eq!((fleet.concern(), fleet.reached.len()), (Some(Concern::OtherPods), 2));
    assert_eq!(fleet.play(600), Phase::Done);
}

#[test]
fn one_workload_that_breaks_on_the_second_canary_too_fails_the_revision() {
    let mut fleet = fleet(&[]);
    let phase = fleet.play_with(600, |fleet, node| fleet.break_apps(node, &["bank/db"]));
    assert_eq!((phase, fleet.fault(), fleet.reached.len()), (Phase::RolledBack, Some(Fault::OtherPods), 2));
}

#[test]
fn many_workloads_that_break_everywhere_hold_the_rollout_until_they_recover_or_it_is_promoted() {
    for is_promoted in [false, true] {
        let mut fleet = fleet(&[]).at_canary();
        (0..9).for_each(|node| fleet.break_apps(node, &APPS));
        assert_eq!(
            (fleet.play(3600), fleet.concern(), fleet.reached.len()),
            (Phase::Soaking, Some(Concern::Everywhere), 1)
        );
        if is_promoted {
            GuardAnnotations::set(&mut fleet.daemon_set, "order", Some("promote"));
        } else {
            (0..9).for_each(|node| fleet.set_apps_ready(node, &APPS, true));
        }
        assert_eq!(fleet.play(600), Phase::Done, "promoted: {is_promoted}");
    }
}

#[test]
fn harm_that_misses_the_canary_is_found_in_a_large_wave() {
    let mut fleet =
        Fleet::sized(200, &[("waves", "1,25%"), ("max-down", "25%")]).with_apps(&APPS).at_canary();
    let harm = |fleet: &mut Fleet, node: usize| fleet.break_apps(node, &[APPS[node % APPS.len()]]);
    assert_eq!((fleet.play_with(600, harm), fleet.reached.len()), (Phase::RolledBack, 50));
}

#[test]
fn a_canary_that_the_last_attempt_left_broken_does_not_pass_the_next() {
    let mut fleet = fleet(&[("on-failure", "halt")]);
    let harm = |fleet: &mut Fleet, node| fleet.break_apps(node, &APPS);
    assert_eq!(fleet.play_with(600, harm), Phase::Halted);
    GuardAnnotations::set(&mut fleet.daemon_set, "order", Some("retry"));
    assert_eq!((fleet.play_with(600, harm), fleet.state().wave, fleet.reached.len()), (Phase::Halted, 0, 2));
}

#[test]
fn a_pod_that_crashed_before_a_failed_attempt_is_no_evidence_against_the_next() {
    let mut fleet = fleet(&[("on-failure", "halt")]);
    fleet.restart("bank", "bank/db-0");
    fleet.play(20);
    fleet.restart("", "b0");
    assert_eq!(fleet.play(5), Phase::Halted);
    GuardAnnotations::set(&mut fleet.daemon_set, "order", Some("retry"));
    fleet.pod(0, 'b', |_| {});
    fleet.play(10);
    fleet.restart("bank", "bank/db-0");
    assert_eq!((fleet.play(30), fleet.concern()), (Phase::Soaking, None));
}

#[test]
fn trouble_everywhere_that_reaches_a_canary_with_one_sick_pod_first_fails_nothing() {
    let mut fleet = fleet(&[]).at_canary();
    fleet.break_apps(0, &["mail/queue"]);
    fleet.now += 20;
    fleet.break_apps(0, &APPS[..3]);
    fleet.after(0);
    (1..9).for_each(|node| fleet.break_apps(node, &APPS));
    fleet.play(600);
    assert_eq!((fleet.fault(), fleet.concern()), (None, Some(Concern::Everywhere)));
}
