//! The reload controller's decisions, with no cluster and no clock: windows, retries, pauses and the Lease.
#![cfg(test)]

mod old_configs;

use std::time::Duration;

use jiff::Timestamp;
use rollcall_model::{
    api::{ConfigKind, Kind, WorkloadKind},
    cache::{Access, Connection, Index, Snapshot, Visibility},
    controller::reload::{
        Now, PausePeriod, ReloadAction, Role, Schedule, Work, WriteResult, decide, should_resume,
    },
    object::{
        Meta, Strategy, Workload,
        config::Config,
        reload::{Options, Rules},
    },
};
use serde_json::json;

use self::Event::*;

const NAMESPACE: &str = "shop";
const WINDOW: Duration = Duration::from_secs(2);
/// This is the wall clock at the start of each scenario.
const START: &str = "2026-01-01T00:00:00Z";

fn meta(name: &str) -> Meta {
    Meta { namespace: NAMESPACE.into(), name: name.into(), uid: name.into(), ..Meta::default() }
}

/// The Deployment reloads for the ConfigMap that has its own name.
fn deployment(name: &str, paused_at: Option<&str>, period: Option<&str>) -> Workload {
    let mut annotations = json!({ "configmap.reloader.stakater.com/reload": name });
    for (key, value) in [("paused-at", paused_at), ("pause-period", period)] {
        if let Some(value) = value {
            annotations[format!("deployment.reloader.stakater.com/{key}")] = value.into();
        }
    }
    Workload {
        kind: WorkloadKind::Deployment,
        meta: meta(name),
        strategy: if paused_at.is_some() { Strategy::Paused } else { Strategy::Recreate },
        reload: Rules::of(&json!({ "metadata": { "annotations": annotations } })).into(),
        ..Workload::default()
    }
}

/// What happens just before a decision.
#[derive(Clone, Copy)]
enum Event {
    Nothing,
    /// Sets the value of the named ConfigMap. Its baseline is `old`.
    SetConfig(&'static str, &'static str),
    /// A reload has paused the Deployment at the start, for this period.
    Paused(&'static str, &'static str),
    Deleted(&'static str),
    WriteSucceeded(&'static str),
    WriteFailed(&'static str),
    StoreFailed,
    Becomes(Role),
}

struct Scenario {
    index: Index,
    work: Work,
    schedule: Schedule,
    role: Role,
}

impl Scenario {
    fn new(names: &[&str]) -> Self {
        let work = Work::default();
        let schedule = Schedule::new(WINDOW, &work);
        let mut scenario = Self { index: Index::default(), work, schedule, role: Role::Leader };
        for name in names {
            scenario.index.deployments.insert(deployment(name, None, None));
            scenario.set_config(name, "old");
        }
        scenario.find_work();
        scenario
    }

    fn set_config(&mut self, name: &str, value: &str) {
        let object = json!({ "apiVersion": "v1", "kind": "ConfigMap", "data": { "key": value } });
        self.index.config_maps.insert(Config::of(&object, meta(name)).unwrap());
    }

    fn read<T>(&self, read: impl FnOnce(&Snapshot<'_>) -> T) -> T {
        let mut access = Access::default();
        for kind in [Kind::ConfigMaps, Kind::Deployments, Kind::ReplicaSets, Kind::Pods] {
            access.set(kind, None, Visibility::Visible);
        }
        read(&Snapshot {
            index: &self.index,
            access: &access,
            connection: &Connection::default(),
            drains: &Default::default(),
            hitches: &Default::default(),
            now: 1000,
        })
    }

    fn find_work(&mut self) {
        let options = Options { ignored_kind: Some(ConfigKind::Secret), ..Options::default() };
        self.work = self.read(|snapshot| Work::of(snapshot, &options, NAMESPACE, &self.work)).unwrap();
        // The baselines are carried from one `Work` to the next, so they can count as stored.
        for baselines in &mut self.work.books {
            baselines.is_stored = true;
        }
    }

    /// Returns the actions that follow the event, in words.
    fn step(&mut self, milliseconds: u64, event: Event) -> String {
        let elapsed = Duration::from_millis(milliseconds);
        match event {
            Nothing => {}
            SetConfig(name, value) => self.set_config(name, value),
            Paused(name, period) => {
                _ = self.index.deployments.insert(deployment(name, Some(START), Some(period)))
            }
            Deleted(name) => _ = self.index.deployments.remove(&meta(name)),
            WriteSucceeded(name) => self.schedule.record_write(name.into(), WriteResult::Succeeded, elapsed),
            WriteFailed(name) => self.schedule.record_write(name.into(), WriteResult::Failed, elapsed),
            StoreFailed => self.schedule.record_failed_store(elapsed),
            Becomes(role) => self.role = role,
        }
        self.find_work();
        let now = Now { elapsed, wall_clock: START.parse::<Timestamp>().unwrap() + elapsed };
        let (schedule, actions) = decide(&self.schedule, &self.work, self.role, now);
        self.schedule = schedule;
        let describe = |action| match action {
            ReloadAction::Reload(due) => format!("reload {}", due.workload.meta.name),
            ReloadAction::Resume(deployment) => format!("resume {}", deployment.meta.name),
            ReloadAction::StoreBaselines => "store".into(),
            ReloadAction::ClearError { uid } => format!("clear {uid}"),
            ReloadAction::Finish => "finish".into(),
        };
        actions.into_iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}

/// Each row is a time in milliseconds, an event, and the actions that must follow. The Deployments are `a` and `b`.
#[track_caller]
fn check(rows: &[(u64, Event, &str)]) {
    let mut scenario = Scenario::new(&["a", "b"]);
    for (milliseconds, event, expected) in rows {
        assert_eq!(scenario.step(*milliseconds, *event), *expected, "at {milliseconds} ms");
    }
}

#[test]
fn changes_within_a_window_of_the_first_give_one_reload() {
    check(&[
        (0, SetConfig("a", "new"), "store"),
        (1500, SetConfig("a", "newer"), "store"),
        (1999, Nothing, "store"),
        (2000, Nothing, "reload a, store"),
        (60_000, Nothing, "store"),
    ]);
}

#[test]
fn each_workload_has_its_own_window_and_a_hanging_write_delays_no_other() {
    check(&[
        (0, SetConfig("a", "new"), "store"),
        (1000, SetConfig("b", "new"), "store"),
        (2000, Nothing, "reload a, store"),
        (3000, Nothing, "reload b, store"),
    ]);
}

#[test]
fn a_change_that_is_undone_within_the_window_reloads_nothing() {
    check(&[
        (0, SetConfig("a", "new"), "store"),
        (1000, SetConfig("a", "old"), "clear a, finish"),
        (1500, SetConfig("a", "new"), "store"),
        (3499, Nothing, "store"),
        (3500, Nothing, "reload a, store"),
    ]);
}

#[test]
fn the_next_write_waits_five_seconds_after_a_failure_and_one_window_after_a_success() {
    check(&[
        (0, SetConfig("a", "new"), "store"),
        (2000, Nothing, "reload a, store"),
        (3000, WriteFailed("a"), "store"),
        (7999, Nothing, "store"),
        (8000, Nothing, "reload a, store"),
        (9000, WriteSucceeded("a"), "store"),
        (10_999, SetConfig("a", "newer"), "store"),
        (11_000, Nothing, "reload a, store"),
    ]);
}

#[test]
fn a_namespace_is_not_finished_while_a_write_is_in_flight() {
    check(&[
        (0, SetConfig("a", "new"), "store"),
        (2000, Nothing, "reload a, store"),
        (2100, Deleted("a"), "store"),
        (2200, WriteFailed("a"), "clear a, finish"),
    ]);
}

#[test]
fn a_standby_writes_nothing_and_takes_over_without_a_new_window() {
    check(&[
        (0, Becomes(Role::Standby), "finish"),
        (0, SetConfig("a", "new"), ""),
        (5000, Nothing, ""),
        (5001, Becomes(Role::Leader), "reload a, store"),
    ]);
}

#[test]
fn baselines_that_cannot_be_stored_are_retried_later_and_delay_no_reload() {
    check(&[
        (0, SetConfig("a", "new"), "store"),
        (0, StoreFailed, ""),
        (2000, Nothing, "reload a"),
        (4999, Nothing, ""),
        (5000, Nothing, "store"),
    ]);
}

#[test]
fn a_paused_deployment_is_resumed_after_its_period() {
    check(&[
        (0, Paused("a", "1m"), "store"),
        (59_999, Nothing, "store"),
        (60_000, Nothing, "resume a, store"),
    ]);
}

#[test]
fn a_paused_deployment_is_reloaded_before_it_is_resumed() {
    check(&[
        (0, Paused("a", "1m"), "store"),
        (60_000, SetConfig("a", "new"), "reload a, store"),
        (61_000, Nothing, "store"),
    ]);
}

#[test]
fn at_most_32_writes_are_in_flight() {
    let names: Vec<_> = (10..44).map(|number| number.to_string()).collect();
    let mut scenario = Scenario::new(&Vec::from_iter(names.iter().map(String::as_str)));
    for name in &names {
        scenario.set_config(name, "new");
    }
    assert_eq!(scenario.step(0, Nothing), "store");
    assert_eq!(scenario.step(2000, Nothing).matches("reload").count(), 32);
    assert_eq!(scenario.step(2100, Nothing), "store");
    assert_eq!(scenario.step(2200, WriteFailed("10")), "reload 42, store");
}

#[test]
fn the_schedule_tells_when_the_next_wait_ends() {
    let mut scenario = Scenario::new(&["a", "b"]);
    scenario.step(0, SetConfig("a", "new"));
    scenario.step(1000, SetConfig("b", "new"));
    for (now, expected) in [(1000, Some(2000)), (2000, Some(3000)), (3000, None)] {
        let next = scenario.schedule.next_write_after(Duration::from_millis(now));
        assert_eq!(next, expected.map(Duration::from_millis), "at {now} ms");
    }
}

#[test]
fn a_pause_period_is_a_positive_duration() {
    let milliseconds = |count| PausePeriod::Valid(jiff::SignedDuration::from_millis(count));
    let table = [
        (None, PausePeriod::Unset),
        (Some(""), PausePeriod::Unset),
        (Some("500ms"), milliseconds(500)),
        (Some("1m30s"), milliseconds(90_000)),
        (Some("1.5h"), milliseconds(5_400_000)),
        (Some("0s"), PausePeriod::Invalid("0s")),
        (Some("-1m"), PausePeriod::Invalid("-1m")),
        (Some("60"), PausePeriod::Invalid("60")),
        (Some("1d"), PausePeriod::Invalid("1d")),
    ];
    for (text, expected) in table {
        assert_eq!(PausePeriod::of(&deployment("a", None, text)), expected, "{text:?}");
    }
}

#[test]
fn a_pause_ends_when_it_is_over_or_unreadable_or_cut_short() {
    let half_an_hour_later = "2026-01-01T00:30:00Z".parse().unwrap();
    let paused_by_hand = Workload { strategy: Strategy::Paused, ..deployment("a", None, Some("1m")) };
    let resumed_by_hand =
        Workload { strategy: Strategy::Recreate, ..deployment("a", Some(START), Some("1h")) };
    let table = [
        ("under way", deployment("a", Some(START), Some("31m")), false),
        ("just over", deployment("a", Some(START), Some("30m")), true),
        ("without a period", deployment("a", Some(START), None), true),
        ("with an unreadable period", deployment("a", Some(START), Some("soon")), true),
        ("with an unreadable start", deployment("a", Some("today"), Some("1h")), true),
        ("ending after the year 9999", deployment("a", Some(START), Some("999999999h")), true),
        ("paused by hand", paused_by_hand, false),
        ("resumed by hand", resumed_by_hand, true),
    ];
    for (case, deployment, expected) in table {
        assert_eq!(should_resume(&deployment, half_an_hour_later), expected, "{case}");
    }
}

#[test]
fn baselines_past_the_size_of_one_object_are_spread_and_lose_no_reload() {
    let names: Vec<_> = (0..3000).map(|number| format!("{number:0200}")).collect();
    let mut scenario = Scenario::new(&Vec::from_iter(names.iter().map(String::as_str)));
    let objects: Vec<_> = scenario.work.books.iter().map(|baselines| baselines.object(NAMESPACE)).collect();
    assert_eq!(
        Vec::from_iter(objects.iter().map(|object| &object["metadata"]["name"])),
        ["rollcall-reload", "rollcall-reload-1", "rollcall-reload-2"]
    );
    for object in &objects {
        assert!(object.to_string().len() < 1 << 20);
        scenario
            .index
            .config_maps
            .insert(Config::of(object, meta(object["metadata"]["name"].as_str().unwrap())).unwrap());
    }

    // A console that starts anew has only what was stored.
    scenario.work = Work::default();
    let changed = [&names[0], &names[1500], &names[2999]];
    for name in changed {
        scenario.set_config(name, "new");
    }
    scenario.find_work();
    assert_eq!(Vec::from_iter(scenario.work.due.iter().map(|due| &due.workload.meta.name)), changed);
}
