//! Baselines that are large or damaged, and a change that brings its own rollout.

use rollcall_model::api::keys::LAST_RELOAD;
use serde_json::{Value, json};

use super::{
    AGENT, agent_with_configs,
    fixture::{AUTO, ReloadFixture, config, workload_using},
};
use crate::support::in_namespace;

#[test]
fn a_hundred_configs_of_two_hundred_keys_reload_once_for_each_change_across_restarts() {
    in_namespace("large-baseline", async |scope| {
        let data: Value =
            (0..200).map(|key| (format!("a-key-with-a-name-of-some-length-number-{key}"), "1")).collect();
        let mut objects: Vec<_> =
            (0..100).map(|number| config("ConfigMap", &format!("part-{number}"), data.clone())).collect();
        for (number, object) in objects.iter_mut().enumerate() {
            object["data"]["number"] = number.to_string().into();
        }
        objects.push(workload_using("DaemonSet", "agent", &[("configmap./reload", "part-.*")], &[]));
        let mut reloader = ReloadFixture::new(scope, &objects).await;
        reloader.start("test").await;
        for (generation, part) in [(2, "configmap/part-1"), (3, "configmap/part-99")] {
            reloader.stop().await;
            reloader.change(part, "number=changed").await;
            reloader.start("test").await;
            assert_eq!(reloader.generation(AGENT).await, generation);
        }
        // The shared cluster's other tests would list these configs.
        scope.kubectl("delete --raw /api/v1/namespaces/large-baseline/configmaps", "").await;
    });
}

#[test]
fn a_damaged_serial_or_baseline_gives_an_event_and_reloads_go_on() {
    in_namespace("damaged-baseline", async |scope| {
        let [settings, login, mut agent] = agent_with_configs();
        let last = json!({ "format": 1, "serial": u64::MAX, "at": 1, "configs": [] });
        agent["metadata"]["annotations"][LAST_RELOAD] = last.to_string().into();
        let mut reloader = ReloadFixture::new(scope, &[settings, login, agent]).await;
        reloader.start("test").await;
        scope.until_event("InvalidReload", "is damaged").await;
        reloader.change("configmap/settings", "mode=fast").await;
        reloader.settle().await;
        assert_eq!(reloader.generation(AGENT).await, 2);

        reloader.stop().await;
        reloader.change("configmap/rollcall-reload", "baseline={").await;
        reloader.connect("test").await;
        scope.until_event("BaselineReset", "recorded anew").await;
        reloader.change("configmap/settings", "mode=faster").await;
        reloader.settle().await;
        assert_eq!(reloader.generation(AGENT).await, 3);
    });
}

#[test]
fn a_file_that_changes_a_config_and_an_image_gives_one_rollout() {
    in_namespace("one-file", async |scope| {
        let agent = |name| workload_using("DaemonSet", name, AUTO, &["ConfigMap/settings"]);
        let mut reloader = ReloadFixture::new(
            scope,
            &[config("ConfigMap", "settings", json!({})), agent("agent"), agent("untouched")],
        )
        .await;
        reloader.options.window_ms = 2000;
        reloader.start("test").await;
        let mut changed = agent("agent");
        changed["spec"]["template"]["spec"]["containers"][0]["image"] = "agent:2".into();
        reloader.apply(&[config("ConfigMap", "settings", json!({ "mode": "fast" })), changed]).await;
        reloader.settle().await;
        assert_eq!(
            [reloader.generation(AGENT).await, reloader.generation("daemonset/untouched").await],
            [2, 2]
        );
    });
}
