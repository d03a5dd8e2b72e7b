//! Pods that started before a config changed: the reloads that another rollout saves, and their replacement.

use rollcall_model::{
    api::{Problem, Target},
    controller::replacement::{Progress, Step},
    object::{Counts, Meta, Phase, Pod, Revision, Workload, config::Config},
};
use serde_json::json;

use super::{NAMESPACE, Scenario, deployment, meta};

/// The Deployment `a` has three pods, which were created at time 10 from revision `first`.
fn running() -> Scenario {
    let mut scenario = Scenario::new(&["a"]);
    scenario.roll_to("first", 1, 10);
    for name in ["one", "two", "three"] {
        scenario.start_pod(name, "first", 10);
    }
    scenario
}

impl Scenario {
    fn roll_to(&mut self, hash: &str, number: i64, created: i64) {
        let digest = hash.len() as u64;
        let meta = Meta { parent: Some("a".into()), created, ..meta(hash) };
        self.index.replica_sets.insert(Revision {
            meta,
            hash: hash.into(),
            number,
            digest,
            ..Revision::default()
        });
        let counts = Counts { desired: 3, ..Counts::default() };
        self.index.deployments.insert(Workload { digest, counts, ..deployment("a", None, None) });
    }

    fn start_pod(&mut self, name: &str, revision: &str, time: i64) {
        self.index.pods.insert(Pod {
            meta: Meta { parent: Some(revision.into()), created: time, ..meta(name) },
            revision_hash: Some(revision.into()),
            phase: Phase::Running,
            ready: true,
            first_started: Some(time),
            ..Pod::default()
        });
    }

    /// `last_write` is the time in the config's `managedFields`, and `now` is when the console sees the write.
    fn write_config(&mut self, value: &str, last_write: i64, now: i64) {
        let object = json!({ "apiVersion": "v1", "kind": "ConfigMap", "data": { "key": value } });
        let mut config = Config::of(&object, meta("a")).unwrap().with_last_write(Some(last_write));
        config.note_data_change(self.index.config_maps.get(NAMESPACE, "a"), now);
        self.index.config_maps.insert(config);
    }

    fn is_reload_due(&mut self) -> bool {
        self.find_work();
        !self.work.due.is_empty()
    }

    fn target(&self) -> Target {
        Target { id: self.index.deployments.get(NAMESPACE, "a").unwrap().id(), uid: "a".into() }
    }
}

#[test]
fn a_new_template_saves_a_reload_only_once_it_has_reached_every_pod() {
    for (replaced, is_due_after_undo) in [(&["one"][..], true), (&["one", "two", "three"], false)] {
        let mut scenario = running();
        scenario.write_config("new", 100, 100);
        scenario.roll_to("second", 2, 100);
        for name in replaced {
            assert!(!scenario.is_reload_due());
            scenario.start_pod(name, "second", 101);
        }
        assert!(!scenario.is_reload_due());
        scenario.roll_to("first", 3, 10);
        assert_eq!(scenario.is_reload_due(), is_due_after_undo, "{replaced:?}");
    }
}

#[test]
fn a_pod_that_was_created_just_before_the_config_changed_is_reloaded() {
    let mut scenario = running();
    scenario.roll_to("second", 2, 99);
    scenario.start_pod("one", "second", 99);
    scenario.write_config("new", 100, 100);
    assert!(scenario.is_reload_due());
}

#[test]
fn a_removed_key_is_not_dated_by_an_earlier_change_of_labels() {
    let mut scenario = running();
    scenario.write_config("old", 100, 100);
    scenario.roll_to("second", 2, 100);
    scenario.write_config("with a key less", 100, 500);
    assert!(scenario.is_reload_due());
}

#[test]
fn a_replacement_takes_each_pod_once_and_one_at_a_time_even_if_its_time_is_in_the_future() {
    let mut scenario = running();
    let mut progress =
        scenario.read(|snapshot| Progress::start(snapshot, &scenario.target(), i64::MAX)).unwrap();
    assert_eq!(scenario.read(|snapshot| progress.check_first(snapshot, &[])), Err(Problem::PlanOutdated));
    for number in 0..3 {
        let Ok(Step::Delete(pods)) = scenario.read(|snapshot| progress.next_step(snapshot)) else {
            panic!("no pod {number}")
        };
        assert_eq!(pods.len(), 1);
        progress.note_deleted(&pods);
        let expected = if number < 2 { Step::Wait } else { Step::Done };
        assert_eq!(scenario.read(|snapshot| progress.next_step(snapshot)), Ok(expected));
        scenario.start_pod(&format!("new-{number}"), "first", 20);
    }
    assert_eq!(scenario.read(|snapshot| progress.next_step(snapshot)), Ok(Step::Done));
}
