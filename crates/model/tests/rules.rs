//! Merging, diffs and health.
#![cfg(test)]

use rollcall_model::{
    api::Problem,
    change::diff,
    document::{changes, merge, pointer},
    object::{Counts, RolloutStatus, Strategy, Workload, guard::Settings},
    view::state::Health,
};
use serde_json::{Value, json};

fn with_containers(containers: Value) -> Value {
    json!({ "apiVersion": "apps/v1", "kind": "DaemonSet", "containers": containers })
}

fn merged(base: Value, ours: Value, theirs: Value) -> (Value, Vec<String>) {
    let (merged, conflicts) = merge(&with_containers(base), &with_containers(ours), &with_containers(theirs));
    (merged["containers"].clone(), conflicts.into_iter().map(|conflict| conflict.field).collect())
}

#[test]
fn edits_of_different_fields_and_items_merge() {
    let (containers, conflicts) = merged(
        json!([{ "name": "a", "image": "1" }, { "name": "b" }]),
        json!([{ "name": "a", "image": "2" }, { "name": "b" }, { "name": "ours" }]),
        json!([{ "name": "theirs" }, { "name": "a", "image": "1", "tty": true }]),
    );
    assert_eq!(
        containers,
        json!([{ "name": "theirs" }, { "name": "a", "image": "2", "tty": true }, { "name": "ours" }])
    );
    assert!(conflicts.is_empty());
}

#[test]
fn edits_of_one_field_conflict() {
    let version = |image, argument| json!([{ "name": "a", "image": image, "args": [argument] }]);
    let (containers, conflicts) = merged(version("1", "x"), version("2", "y"), version("3", "z"));
    assert_eq!(containers, version("2", "y"));
    assert_eq!(conflicts, ["containers[a].image", "containers[a].args"]);
    assert_eq!(merged(version("1", "x"), version("2", "x"), json!([])).1, ["containers[a]"]);
}

#[test]
fn a_reordering_is_kept_and_counts_as_a_change() {
    let (base, ours) = (json!([{ "name": "a" }, { "name": "b" }]), json!([{ "name": "b" }, { "name": "a" }]));
    let (containers, _) =
        merged(base.clone(), ours.clone(), json!([{ "name": "a", "tty": true }, { "name": "b" }]));
    assert_eq!(containers, json!([{ "name": "b" }, { "name": "a", "tty": true }]));
    assert_eq!(changes(&with_containers(base), &with_containers(ours)).len(), 1);
}

#[test]
fn a_difference_is_placed_as_deep_as_holds_all_of_it() {
    let before = json!({ "a/b": [{ "x": 1, "y": 1 }], "c": 1 });
    for (list, wanted) in [
        (json!([{ "x": 1, "y": 1 }]), None),
        (json!([{ "x": 2, "y": 1 }]), Some("/a~1b/0/x")),
        (json!([{ "x": 2, "y": 2 }]), Some("/a~1b/0")),
        (json!([{ "x": 2 }]), Some("/a~1b/0")),
        (json!([]), Some("/a~1b")),
    ] {
        assert_eq!(pointer::of_difference(&before, &json!({ "a/b": list, "c": 1 })).as_deref(), wanted);
    }
}

#[test]
fn one_port_number_can_serve_two_protocols() {
    let version = |tcp, udp| json!([{ "name": "a", "ports": [{ "containerPort": 53, "name": tcp }, { "containerPort": 53, "protocol": "UDP", "name": udp }] }]);
    assert_eq!(
        merged(version("t", "u"), version("t2", "u"), version("t", "u2")),
        (version("t2", "u2"), vec![])
    );
}

#[test]
fn a_diff_shows_which_secret_values_change_but_none_of_them() {
    let secret = |value| json!({ "apiVersion": "v1", "kind": "Secret", "data": { "kept": "c2FtZQ==", "moved": value } });
    let lines = diff::between(Some(&secret("b2xk")), &secret("bmV3"));
    let text: Vec<_> = lines.iter().map(ToString::to_string).skip(3).collect();
    assert_eq!(text, ["    kept: ••••••", "-   moved: ••••••", "+   moved: •••••• *"]);
}

#[test]
fn health_is_neither_falsely_good_nor_falsely_bad() {
    let rolling = Strategy::RollingUpdate { unavailable: "1".into(), surge: "0".into() };
    for (strategy, observed_generation, [desired, updated, available], health) in [
        (&rolling, 5, [4, 4, 4], Health::Healthy),
        (&rolling, 4, [4, 4, 4], Health::RollingOut),
        (&rolling, 5, [4, 1, 4], Health::RollingOut),
        (&rolling, 5, [4, 0, 4], Health::RollingOut),
        (&rolling, 5, [4, 4, 3], Health::Unavailable),
        (&rolling, 5, [0, 0, 0], Health::NoNodes),
        (&Strategy::OnDelete, 5, [4, 1, 4], Health::Outdated),
    ] {
        let counts = Counts { desired, updated, available, ..Counts::default() };
        let daemon_set = Workload {
            generation: 5,
            observed_generation,
            strategy: strategy.clone(),
            counts,
            ..Workload::default()
        };
        assert_eq!(Health::of(&daemon_set, 0, None), health, "{counts:?}");
    }
}

#[test]
fn a_rollout_is_not_finished_between_batches() {
    for updated in [0, 1] {
        let counts = Counts { desired: 4, current: 4, ready: 4, available: 4, updated, misscheduled: 0 };
        let daemon_set = Workload { generation: 5, observed_generation: 5, counts, ..Workload::default() };
        assert_eq!(RolloutStatus::of(&daemon_set), RolloutStatus::Updating { updated, desired: 4 });
    }
}

#[test]
fn a_guard_s_settings_are_read_strictly() {
    let table: [(&str, &[&str], &[&str]); 8] = [
        (
            "waves",
            &["1", "100%", " 1, 25% ,100%", "5%,10,50%"],
            &["0", "1,", "a", "-1", "1.5%", "101%", "50%,10%", "2,2", "100%,5", "1;2"],
        ),
        (
            "soak",
            &["0", "0s", "90s", "1h30m", "30s1m", "+5s", "720h"],
            &[
                "60",
                "-1s",
                "1.5s",
                "s",
                "1d",
                "721h",
                "99999999999h",
                "１s",
                "500ms",
                "1m 30s",
                "PT1M",
                "1m30",
            ],
        ),
        ("deadline", &["1s"], &["0s"]),
        ("max-down", &["1", "100%"], &["0", "0%", "all"]),
        ("canary-nodes", &["a", "a, b"], &["a,,b", "a b"]),
        ("canary-selector", &["pool in (a,b)"], &["pool in", "="]),
        ("promotion", &["auto", "manual"], &["Manual"]),
        ("on-failure", &["rollback", "halt"], &["stop"]),
    ];
    for (setting, good, bad) in table {
        let check = |value: &str| {
            let mut settings = Settings::usual(false);
            settings.values.insert(setting.into(), value.into());
            settings.check()
        };
        good.iter().for_each(|value| assert_eq!(check(value), Ok(())));
        bad.iter().for_each(|&value| {
            assert_eq!(check(value), Err(Problem::BadGuard { setting: setting.into(), value: value.into() }))
        });
    }
}
