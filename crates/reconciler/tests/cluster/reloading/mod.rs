//! The reload controller on the real control plane.

mod annotations;
mod baselines;
pub mod fixture;

use futures::FutureExt;
use rollcall_model::{
    api::{ConfigKind, Selector, WorkloadKind::DaemonSet, keys::CHANGE_CAUSE},
    object::{guard::Phase, reload::Strategy},
};
use rollcall_reconciler::Cluster;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use self::fixture::{AUTO, ReloadFixture, config, workload_using};
use crate::support::{eventually, in_namespace};

const AGENT: &str = "daemonset/agent";

fn agent_with_configs() -> [Value; 3] {
    [
        config("ConfigMap", "settings", json!({ "mode": "slow", "level": "1" })),
        config("Secret", "login", json!({ "password": "first" })),
        workload_using("DaemonSet", "agent", AUTO, &["ConfigMap/settings", "Secret/login"]),
    ]
}

#[test]
fn only_a_change_of_data_rolls_and_it_rolls_once_even_if_the_console_was_down() {
    in_namespace("baseline", async |scope| {
        let [settings, login, mut agent] = agent_with_configs();
        // Reloader may have left such a variable.
        agent["spec"]["template"]["spec"]["containers"][0]["env"] =
            json!([{ "name": "STAKATER_LOGIN_SECRET", "value": "stale" }]);
        let mut reloader = ReloadFixture::new(
            scope,
            &[settings, login, agent, workload_using("Deployment", "idle", AUTO, &["ConfigMap/absent"])],
        )
        .await;
        for _ in 0..3 {
            reloader.stop().await;
            reloader.start("test").await;
        }
        scope.kubectl("label configmap/settings team=a", "").await;
        scope.kubectl("create configmap absent", "").await;
        reloader.settle().await;
        assert_eq!(reloader.restarted().await, [""; 0]);

        reloader.stop().await;
        reloader.change("secret/login", "password=hunter2").await;
        reloader.start("test").await;
        reloader.start("other").await;
        // `printf password=hunter2 | sha1sum`
        assert_eq!(
            (reloader.generation(AGENT).await, reloader.variables(AGENT).await),
            (2, vec!["STAKATER_LOGIN_SECRET=ef1c496a196ff5903e51873eea66100d635fdfd2".into()])
        );
        let cause = "Reload: Secret login changed (password)";
        assert!(scope.kubectl(&format!("rollout history {AGENT}"), "").await.contains(cause));
        assert_eq!(scope.until_event("Reloaded", cause).await.matches(cause).count(), 1);
        assert!(!scope.get("configmap/rollcall-reload").await.to_string().contains("login"));

        for (level, generation) in [("1", 2), ("2", 3)] {
            scope.kubectl("delete configmap/settings", "").await;
            reloader.settle().await;
            reloader
                .apply(&[config("ConfigMap", "settings", json!({ "mode": "slow", "level": level }))])
                .await;
            reloader.settle().await;
            assert_eq!(reloader.generation(AGENT).await, generation);
        }
        assert_eq!(
            scope.get(AGENT).await["metadata"]["annotations"][CHANGE_CAUSE],
            "Reload: ConfigMap settings changed (level)"
        );
    });
}

#[test]
fn changes_in_one_window_roll_once_and_a_rollback_stands() {
    for (namespace, strategy) in
        [("by-variable", Strategy::EnvVars), ("by-annotation", Strategy::Annotations)]
    {
        in_namespace(namespace, async |scope| {
            let [settings, login, _] = agent_with_configs();
            let mut reloader = ReloadFixture::new(
                scope,
                &[
                    settings,
                    login,
                    workload_using("Deployment", "web", AUTO, &["ConfigMap/settings", "Secret/login"]),
                ],
            )
            .await;
            (reloader.options.strategy, reloader.options.window_ms) = (strategy, 1000);
            reloader.until_revision_exists("deployment/web").await;
            reloader.start("test").await;
            let mut binary = config("ConfigMap", "settings", json!({ "a": "2", "a-b": "1" }));
            binary["binaryData"]["raw"] = "/wA=".into();
            reloader.apply(&[config("Secret", "login", json!({ "password": "second" })), binary]).await;
            reloader.settle().await;
            let template = scope.get("deployment/web").await["spec"]["template"].take();
            assert_eq!(reloader.replica_sets("deployment/web").await, 2);
            if strategy == Strategy::EnvVars {
                // `printf 'a-b=1;a=2;raw=/wA=' | sha1sum`
                assert_eq!(
                    reloader.variables("deployment/web").await[0],
                    "STAKATER_SETTINGS_CONFIGMAP=2e6755d2b1ff07a48a226c57fa17f92d20378c42"
                );
            } else {
                let source = template["metadata"]["annotations"]["reloader.stakater.com/last-reloaded-from"]
                    .as_str()
                    .unwrap();
                let mut source: Value = serde_json::from_str(source).unwrap();
                assert!(source["observedAt"].take().is_i64());
                let wanted = json!({ "type": "SECRET", "name": "login", "namespace": namespace, "hash": "6f2b8bc1144fd20b4349d3dfa8d4e023697ce2f5", "containerRefs": ["main"], "observedAt": null });
                assert_eq!((source, reloader.variables("deployment/web").await), (wanted, Vec::new()));
            }

            scope.kubectl("rollout undo deployment/web", "").await;
            let undone = reloader.generation("deployment/web").await;
            reloader.stop().await;
            reloader.start("test").await;
            assert_eq!(reloader.generation("deployment/web").await, undone);
        });
    }
}

#[test]
fn a_pause_period_holds_a_deployment_and_ends_after_a_restart_too() {
    in_namespace("pause-period", async |scope| {
        let [settings, ..] = agent_with_configs();
        let annotations = [("/auto", "true"), ("deployment./pause-period", "1h")];
        let users = [("Deployment", "web"), ("DaemonSet", "agent")]
            .map(|(kind, name)| workload_using(kind, name, &annotations, &["ConfigMap/settings"]));
        let mut reloader = ReloadFixture::new(scope, &[&users[..], &[settings]].concat()).await;
        reloader.start("test").await;
        for level in ["level=2", "level=3"] {
            reloader.change("configmap/settings", level).await;
            reloader.settle().await;
        }
        assert_eq!(
            (
                scope.get("deployment/web").await["spec"]["paused"].take(),
                reloader.replica_sets("deployment/web").await
            ),
            (true.into(), 1)
        );
        assert_eq!(reloader.generation(AGENT).await, 3);
        reloader.stop().await;
        scope
            .kubectl(
                "annotate --overwrite deployment/web deployment.reloader.stakater.com/pause-period=1s",
                "",
            )
            .await;
        reloader.start("test").await;
        eventually("one rollout", async || {
            (reloader.replica_sets("deployment/web").await == 2).then_some(())
        })
        .await;
        scope
            .kubectl(
                "annotate --overwrite deployment/web deployment.reloader.stakater.com/pause-period=1h",
                "",
            )
            .await;
        reloader.change("configmap/settings", "level=4").await;
        scope.kubectl("wait --for=jsonpath={.spec.paused}=true deployment/web --timeout=90s", "").await;
        scope.kubectl("rollout resume deployment/web", "").await;
        reloader.settle().await;
        assert!(
            scope.get("deployment/web").await["metadata"]["annotations"]["deployment.reloader.stakater.com/paused-at"].is_null());
    });
}

#[test]
fn filters_leave_configs_out_and_a_refused_workload_holds_up_no_other() {
    in_namespace("filters", async |scope| {
        let labelled = |kind| {
            let mut object = config(kind, "labelled", json!({}));
            object["metadata"]["labels"]["watched"] = "yes".into();
            object
        };
        let objects = [
            labelled("ConfigMap"),
            labelled("Secret"),
            config("ConfigMap", "plain", json!({})),
            workload_using("Deployment", "refused", AUTO, &["ConfigMap/labelled"]),
            workload_using("DaemonSet", "unmarked", &[], &["ConfigMap/labelled"]),
            workload_using("DaemonSet", "opted-out", &[("/auto", "false")], &["ConfigMap/labelled"]),
            workload_using("DaemonSet", "filtered", AUTO, &["ConfigMap/plain", "Secret/labelled"]),
        ];
        let mut reloader = ReloadFixture::new(scope, &objects).await;
        scope.kubectl("create role reload --verb=get,list,watch,create,update --resource=configmaps,daemonsets,leases,events", "").await;
        scope.kubectl("create role read --verb=get,list,watch --resource=deployments", "").await;
        let bind = async |role: &str| {
            scope
                .kubectl(
                    &format!("create rolebinding {role} --role={role} --serviceaccount=filters:default"),
                    "",
                )
                .await
        };
        tokio::join!(bind("reload"), bind("read"));
        reloader.kubeconfig = scope.service_account_kubeconfig("default").await;
        (reloader.options.selector, reloader.options.auto_all) =
            (Selector::parse("watched=yes").unwrap(), true);
        reloader.options.ignored_kind = Some(ConfigKind::Secret);
        reloader.start("test").await;
        for object in ["configmap/labelled", "configmap/plain", "secret/labelled"] {
            reloader.change(object, "a=1").await;
        }
        reloader.settle().await;
        assert_eq!(reloader.restarted().await, ["unmarked"]);
        scope.until_event("ReloadFailed", "cannot update").await;
        scope.kubectl("create role write --verb=update --resource=deployments", "").await;
        bind("write").await;
        eventually("the retry", async || {
            (reloader.restarted().await == ["unmarked", "refused"]).then_some(())
        })
        .await;
    });
}

#[test]
fn a_guarded_daemon_set_takes_a_reload_in_waves_and_halts_if_it_fails() {
    in_namespace("guarded-reload", async |scope| {
        let [settings, login, mut agent] = agent_with_configs();
        agent["metadata"]["annotations"]["rollcall.internal/waves"] = "1,100%".into();
        agent["spec"]["updateStrategy"]["type"] = "OnDelete".into();
        let mut reloader = ReloadFixture::new(scope, &[settings, login, agent]).await;
        scope.kubectl("delete quota no-pods", "").await;
        scope.until_rollout(DaemonSet, "agent", |rollout| rollout.counts.available == 3).await;
        reloader.start("test").await;
        scope.kubectl("create rolebinding guard --clusterrole=cluster-admin --serviceaccount=guarded-reload:default", "").await;
        scope.as_user("--verb=list,watch --resource=nodes").await;
        let console = Cluster::connect(Some(&scope.service_account_kubeconfig(scope.namespace).await), None)
            .await
            .unwrap();
        let _running = JoinSet::from_iter([console.watch().boxed(), console.guard("test").boxed()]);
        reloader.change("configmap/settings", "level=2").await;
        let in_phase = async |phase| {
            scope
                .until_rollout(DaemonSet, "agent", |rollout| {
                    rollout.run.as_ref().is_some_and(|run| run.phase == phase)
                })
                .await
        };
        in_phase(Phase::Soaking).await;
        let canary = scope
            .kubectl(
                "get pods -l app=agent,pod-template-generation=2 -o jsonpath={.items[*].metadata.name}",
                "",
            )
            .await;
        scope.make_unready(&canary).await;
        assert!(in_phase(Phase::Halted).await.run.unwrap().is_reload);
        scope.until_event("RolloutHalted", "a rollback cannot restore the old config").await;
        assert_eq!(reloader.generation(AGENT).await, 2);
    });
}

#[test]
fn the_baseline_follows_what_the_pods_were_started_with() {
    in_namespace("catching-up", async |scope| {
        let [settings, ..] = agent_with_configs();
        let mut reloader = ReloadFixture::new(
            scope,
            &[
                settings,
                workload_using("DaemonSet", "agent", &[("/search", "true")], &["ConfigMap/settings"]),
            ],
        )
        .await;
        reloader.start("test").await;
        let change = async |reloader: &ReloadFixture, level: &str| {
            let patch = json!({ "metadata": { "annotations": { "reloader.stakater.com/match": "true" } }, "data": { "level": level } });
            scope.kubectl(&format!("patch configmap/settings -p {patch}"), "").await;
            reloader.settle().await;
            reloader.until_revision_exists(AGENT).await;
            reloader.generation(AGENT).await
        };
        // The same write makes it count.
        assert_eq!([change(&reloader, "2").await, change(&reloader, "3").await], [2, 3]);
        scope.kubectl(&format!("rollout undo {AGENT}"), "").await;
        let mut behind = scope.get("configmap/rollcall-reload").await;
        assert_eq!(change(&reloader, "2").await, 5);

        // As if the console had died between the workload and the baseline, and the config went back meanwhile.
        behind["metadata"]["resourceVersion"].take();
        for (level, generation) in [("2", 5), ("3", 6)] {
            reloader.stop().await;
            scope.kubectl("replace -f -", &behind.to_string()).await;
            reloader.change("configmap/settings", &format!("level={level}")).await;
            reloader.start("test").await;
            assert_eq!(reloader.generation(AGENT).await, generation);
        }
    });
}
