//! Metric checks: the administrator's file, the queries, and what a value does to a rollout.

use rollcall_model::{
    api::Problem,
    controller::guard::checks::{Definitions, Readings, RolloutQueries},
    object::{
        Revision,
        guard::{Case, Concern, Fault, GuardAnnotations, Phase, State},
    },
};

use crate::fleet::{Fleet, meta};

const FILE: &str = r#"checks:
  - {name: drops, query: 'drops{instance=~''$nodes:9100'', pod=~"$pods"}', limit: 2x, floor: 1}
  - name: errors
    query: sum(errors)
    limit: 5
"#;

fn queries(fleet: &Fleet) -> RolloutQueries {
    let definitions = Definitions::read(FILE.as_bytes()).unwrap();
    fleet
        .with_snapshot(|snapshot| RolloutQueries::of_guard(snapshot, &fleet.workload(), &definitions))
        .unwrap()
}

/// The values are those of the updated nodes, of the others, and from before the rollout.
fn answer(fleet: &mut Fleet, values: Result<[Option<f64>; 3], Problem>) {
    let RolloutQueries { revision, at, checks, .. } = queries(fleet);
    fleet.readings = Some(Readings { revision, at, checks: vec![checks[0].reading(values)] });
}

#[test]
fn a_value_passes_fails_or_holds_a_rollout() {
    let (passes, fails) = ((Phase::Done, None, None), (Phase::RolledBack, Some(Fault::Check), None));
    let holds = |concern| (Phase::Soaking, None, Some(concern));
    for (checks, values, expected) in [
        ("drops", Ok([Some(19.0), Some(10.0), None]), passes),
        ("drops", Ok([Some(21.0), Some(10.0), None]), fails),
        ("drops=21500m", Ok([Some(21.0), Some(10.0), None]), passes),
        ("drops=1Ki", Ok([Some(1025.0), Some(10.0), None]), fails),
        ("drops=3x", Ok([Some(21.0), Some(10.0), None]), passes),
        ("drops", Ok([Some(21.0), Some(10.0), Some(20.0)]), passes),
        ("drops", Ok([Some(0.9), Some(0.0), Some(0.0)]), passes),
        ("errors", Ok([Some(6.0), None, Some(1.0)]), fails),
        ("errors", Ok([Some(6.0), None, Some(7.0)]), holds(Concern::CheckOverBefore)),
        ("drops", Ok([None, Some(10.0), Some(10.0)]), holds(Concern::CheckWithoutData)),
        ("drops", Ok([Some(1.0), None, None]), holds(Concern::CheckWithoutData)),
        ("errors", Err(Problem::NotFound), holds(Concern::CheckWithoutPrometheus)),
        ("unheard-of", Ok([Some(0.0); 3]), holds(Concern::CheckUnknown)),
    ] {
        let mut fleet = Fleet::soaking(&[("checks", checks)]);
        answer(&mut fleet, values.clone());
        assert_eq!((fleet.play(900), fleet.fault(), fleet.concern()), expected, "{checks} {values:?}");
        assert_eq!(fleet.reached.len() > 1, expected == passes);
    }
}

#[test]
fn a_short_excess_passes_and_no_wave_passes_without_a_reading() {
    let mut fleet = Fleet::soaking(&[("checks", "errors")]);
    answer(&mut fleet, Ok([Some(6.0), None, None]));
    assert_eq!((fleet.play(50), fleet.concern()), (Phase::Soaking, Some(Concern::CheckOver)));
    fleet.readings = None;
    assert_eq!((fleet.play(900), fleet.reached.len()), (Phase::Soaking, 1));
    answer(&mut fleet, Ok([Some(4.0), None, None]));
    assert_eq!(fleet.play(900), Phase::Done);
}

#[test]
fn setting_one_check_aside_leaves_the_others_in_force() {
    let mut fleet = Fleet::sized(40, &[("checks", "errors,apiserver-errors")]).at_canary();
    let answer_each = |fleet: &mut Fleet, values: [f64; 2]| {
        let RolloutQueries { revision, at, checks, .. } = queries(fleet);
        let checks = checks
            .iter()
            .zip(values)
            .map(|(check, value)| check.reading(Ok([Some(value), None, None])))
            .collect();
        fleet.readings = Some(Readings { revision, at, checks });
    };
    answer_each(&mut fleet, [6.0, 0.0]);
    fleet.play(10);
    GuardAnnotations::set(&mut fleet.daemon_set, "order", Some("promote"));
    assert_eq!((fleet.play(20), fleet.concern()), (Phase::Updating, None));
    answer_each(&mut fleet, [6.0, 0.5]);
    fleet.play(70);
    assert_eq!(fleet.state().evidence.unwrap().detail, "apiserver-errors");
}

#[test]
fn names_go_into_a_query_as_text_and_a_stored_case_cannot_name_other_pods() {
    let mut fleet = Fleet::soaking(&[("checks", "drops")]);
    let check = queries(&fleet).checks.remove(0);
    assert_eq!(check.others.unwrap(), "avg(drops{instance=~'(1|2|3):9100', pod=~\"(a1|a2|a3)\"}\n)");

    let updated = [("a.b", "b0"), ("'} or up{a='", "b0"), ("c", "etcd-0")]
        .map(|(node, pod)| (node.into(), pod.into()))
        .into();
    let state =
        State { phase: Phase::Halted, case: Some(Case { updated, ..Case::default() }), ..fleet.state() };
    GuardAnnotations::set(&mut fleet.daemon_set, "rollout", Some(&state.text()));
    assert_eq!(
        queries(&fleet).checks.remove(0).updated.unwrap(),
        "avg(drops{instance=~'(a[.]b):9100', pod=~\"(b0)\"}\n)"
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_and_a_mistake_has_its_line() {
    let utf16 = Vec::from_iter(format!("\u{feff}{FILE}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [format!("\u{feff}{FILE}").into_bytes(), FILE.replace('\n', "\r\n").into_bytes(), utf16] {
        assert_eq!(Definitions::read(&bytes).unwrap(), Definitions::read(FILE.as_bytes()).unwrap());
    }
    for (right, wrong, line, code) in [
        ("limit: 5", "limit: five", 5, "bad-check"),
        ("limit: 5", "limits: 5", 5, "unknown-field"),
        ("name: errors", "name: Errors!", 3, "bad-check"),
        ("name: errors", "name: drops", 3, "key-taken"),
        ("query: sum(errors)", "query: ''", 3, "missing-field"),
        ("checks:", "check:", 1, "unknown-field"),
        ("checks:\n", "", 1, "missing-field"),
        ("$pods", "$pod", 2, "bad-check"),
    ] {
        let finding = Definitions::read(FILE.replace(right, wrong).as_bytes()).unwrap_err();
        assert_eq!(
            (finding.place.unwrap().line, serde_json::json!(finding.what)["code"].as_str().unwrap()),
            (line, code),
            "{wrong}"
        );
    }
}

#[test]
fn a_check_over_its_limit_comes_before_a_doubt_that_would_take_another_node() {
    let mut fleet = Fleet::new(&[("checks", "drops")]).with_apps(&["shop/web"]).at_canary();
    answer(&mut fleet, Ok([Some(30.0), Some(10.0), None]));
    fleet.break_apps(0, &["shop/web"]);
    assert_eq!(
        (fleet.play(80), fleet.fault(), fleet.reached.len()),
        (Phase::RolledBack, Some(Fault::Check), 1)
    );
}

#[test]
fn a_revision_that_has_not_passed_is_no_baseline_for_the_next() {
    let mut fleet = Fleet::soaking(&[("checks", "drops")]);
    let first = fleet.state().started;
    fleet.pod(1, 'b', |_| {});
    fleet.index.revisions.insert(Revision {
        meta: meta("c"),
        hash: "c".into(),
        number: 3,
        digest: 'c'.into(),
        ..Revision::default()
    });
    fleet.template = 'c';
    fleet.play(20);
    let queries = queries(&fleet);
    assert_eq!((queries.baseline, queries.started), (Some(first), Some(first + 5)));
    assert!(queries.checks[0].others.as_ref().unwrap().contains("(a2|a3)"));
}
