//! A sample of each format that is stored, in the browser or in the cluster.
#![cfg(test)]

use rollcall_model::{
    api::{Bytes, ConfigKind, Problem, keys::LAST_RELOAD},
    change::Edit,
    controller::guard::GuardedNamespaces,
    document::manifest,
    editor::{
        draft::{Draft, PullSecret, Stored, namespace, without_secrets},
        template::{BLANK, Saved},
    },
    object::{
        RollbackCauses,
        certificates::Certificates,
        config::Baselines,
        drain::{self, Report},
        guard::{Phase, State},
        reload::LastReload,
    },
};
use serde_json::json;

#[test]
fn no_form_of_secret_is_kept() {
    for secret in [
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: {k: hunter2}\n",
        "{\"kind\": \"Secret\", \"stringData\": {\"k\": \"hunter2\"}}\n",
        "kind: List\nitems:\n- kind: Secret\n  data: {k: hunter2}\n",
        "kind: SecretList\nitems:\n- data: {k: hunter2}\n",
        "kind: Secre\ndata:\n  k: hunter2\n",
        "stringData:\n  k: hunter2\n",
        "kind: 'Secret'\ndata:\n  k: \"hunter2\n",
        "data:\n  k: hunter2\n  half: [\n",
        "kind: Secret\nstringData:\n  k: |\n    a\n-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----\n",
        "kind: A\n...\nstringData: {k: hunter2}\n",
        "# kind: Secret\n# data: {k: hunter2}\n",
    ] {
        let (kept, left_out) = without_secrets(&format!("{BLANK}---\n{secret}---\n{BLANK}"));
        assert_eq!((kept, left_out.len()), (format!("{BLANK}---\n{BLANK}"), 1), "{secret}");
    }
}

#[test]
fn everything_else_is_kept_even_if_it_is_broken() {
    let text = format!(
        "# top\n{BLANK}  half: [\n---\nkind: ConfigMap\ndata:\n  k: \"v\n---\nkind: ConfigMap\ndata: {{k: v}}"
    );
    assert_eq!(without_secrets(&text), (text, Vec::new()));
}

#[test]
fn a_move_takes_the_pull_secret_along_and_drops_the_added_namespace() {
    let text = BLANK.replacen("metadata:", "metadata:\n  namespace: old", 1)
        + "      imagePullSecrets: [{name: pull}]";
    let mut draft = Draft::open(&text, None).unwrap();
    let secret =
        PullSecret { name: "pull".into(), server: "r".into(), username: "u".into(), password: "p".into() };
    draft.add(secret.object(Some("old".into())));
    draft.add(namespace("old"));
    let mut moved = draft.workload().clone();
    moved["metadata"]["namespace"] = "new".into();
    draft.set_workload(moved.clone());
    let objects: Vec<_> = manifest::read_unfinished(&draft.text())
        .unwrap()
        .documents
        .into_iter()
        .map(|found| found.value)
        .collect();
    assert_eq!(objects, [secret.object(Some("new".into())), moved]);
}

/// Never change these two samples: they are what a release has stored.
#[test]
fn format_1_opens() {
    let draft = r#"{"format":1,"text":"a: 2\n","left_out":[],"namespace":"n","edit":{"uid":"u","yaml":"a: 1\n","overwrite":false}}"#;
    let edit = Edit { uid: "u".into(), yaml: "a: 1\n".into(), overwrite: false };
    assert_eq!(Stored::read(draft), Some(Stored::new("a: 2\n", "n".into(), Some(edit))));

    let mut config_map = json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": { "name": "rollcall-template-mine", "namespace": "n", "uid": "u", "labels": { "rollcall.internal/template": "true" } },
        "data": { "format": "1", "title": "Mine", "manifest": "# kept\na: 1\n" },
    });
    let Saved { title, text, .. } = Saved::read(&config_map);
    assert_eq!((title.as_str(), text.as_deref()), ("Mine", Ok("# kept\na: 1\n")));
    config_map["data"]["format"] = "2".into();
    assert_eq!(Saved::read(&config_map).text, Err(Problem::NewerFormat { format: "2".into() }));
}

#[test]
fn a_rollout_in_format_1_opens_whole() {
    let text = r#"{"format":1,"revision":"b2","number":2,"generation":"2","good":"a1","phase":"restoring","wave":1,"started":100,"since":160,"down":{"n1":{"pod":"uid","since":161},"n2":{"since":162}},"exempt":["n3"],"rejected":["b2"],"evidence":{"fault":"lost-readiness","node":"n1","pod":"agent-x","detail":"probe"}}"#;
    let state = State::read(text).unwrap();
    assert_eq!((state.phase, state.good.as_deref(), state.down.len()), (Phase::Restoring, Some("a1"), 2));
    assert_eq!(state.text(), text);
    assert_eq!(State::read(r#"{"format":4}"#), Err(Problem::NewerFormat { format: "4".into() }));
    for damaged in [
        "",
        "[]",
        r#"{"format":1}"#,
        r#"{"format":2}"#,
        &text.replace("restoring", "other"),
        &text.replace("160", &i64::MAX.to_string()),
    ] {
        assert_eq!(State::read(damaged), Err(Problem::BadGuardState));
    }
}

#[test]
fn a_rollout_in_format_2_opens_whole() {
    let text = r#"{"format":2,"revision":"b2","number":2,"generation":"2","good":"a1","phase":"halted","wave":0,"started":100,"since":160,"down":{},"exempt":[],"rejected":["b2","c3"],"evidence":{"fault":"other-pods","node":"n1","pod":"agent-x","detail":""},"aborted":["c3"],"restarts":["c3"],"window":{"from":101,"last_failure":50,"settled":120,"baseline":40},"doubt":{"concern":"other-pods","since":130,"subject":"n1","canary":"n2"},"ignored_check":"cpu","settings":{"waves":"1"},"case":{"at":160,"signals":[{"signal":"pod-unready","updated":{"affected":2,"total":9},"others":{"affected":0,"total":40}}],"updated":{"n1":"agent-x"}}}"#;
    assert_eq!(State::read(text).unwrap().text(), text);
}

#[test]
fn a_reload_baseline_and_a_last_reload_in_format_1_open_whole() {
    let text = r#"{"format":1,"workloads":{"DaemonSet/uid":{"serial":1,"configs":{"settings":"0123456789ab"}}},"keys":{"0123456789ab":[["mode","abcdef"]]}}"#;
    let read = |text: &str| Baselines::read(&[("baseline".into(), Bytes(text.into()))].into());
    assert_eq!(read(text).unwrap().object(ConfigKind::ConfigMap, "default", None)["data"]["baseline"], text);
    assert_eq!(
        [read(r#"{"format":2}"#), read("{")],
        [Err(Problem::NewerFormat { format: "2".into() }), Err(Problem::BadLedger)]
    );

    let text = r#"{"format":1,"serial":1,"at":100,"configs":[{"kind":"Secret","name":"login","version":"abc","keys":["password"]}],"generation":"2"}"#;
    let last =
        LastReload::of(&serde_json::json!({ "metadata": { "annotations": { LAST_RELOAD: text } } })).unwrap();
    assert_eq!(
        (last.cause().as_str(), last.at, last.generation.as_deref()),
        ("Reload: Secret login changed (password)", 100, Some("2"))
    );
}

#[test]
fn the_later_fields_of_those_two_formats_open_whole() {
    let text = r#"{"format":1,"workloads":{},"keys":{},"changed":{"settings":{"version":"0123456789ab","at":100,"is_observed":true}}}"#;
    let baselines = Baselines::read(&[("baseline".into(), Bytes(text.into()))].into()).unwrap();
    assert_eq!(baselines.object(ConfigKind::ConfigMap, "default", None)["data"]["baseline"], text);

    let text = r#"{"format":1,"serial":2,"at":100,"configs":[],"generation":"3","earlier":[{"serial":1,"kind":"Secret","name":"login","version":"abc"}]}"#;
    let last = LastReload::of(&json!({ "metadata": { "annotations": { LAST_RELOAD: text } } })).unwrap();
    assert_eq!(serde_json::to_string(&last).unwrap(), text.replace(r#""format":1,"#, ""));
}

#[test]
fn a_drain_report_in_format_1_opens_whole() {
    let text =
        r#"{"format":1,"run":"00ff","state":{"code":"running"},"since":100,"written":110,"valid_for":30}"#;
    let node = json!({ "metadata": { "annotations": { "rollcall.internal/drain": text } } });
    let report = Report::of(&node).unwrap();
    assert_eq!((&report.state, report.since), (&drain::State::Running, 100));
    assert_eq!(Report::put_on(Some(&report), &json!({ "metadata": {} })), node);
    assert_eq!([Report::read(r#"{"format":2}"#), Report::read("{")], [None, None]);
}

#[test]
fn guarded_namespaces_in_format_1_open_whole() {
    let lease =
        |text| json!({ "metadata": { "annotations": { "rollcall.internal/guarded-namespaces": text } } });
    let stored = lease(r#"{"format":1,"namespaces":["logging","network"]}"#);
    let mut written = json!({ "metadata": {} });
    GuardedNamespaces::of(&stored).unwrap().put_on(&mut written);
    assert_eq!(written, stored);
    assert_eq!(
        GuardedNamespaces::of(&lease(r#"{"format":2}"#)),
        Err(Problem::NewerFormat { format: "2".into() })
    );
}

#[test]
fn a_rollout_state_in_format_3_opens_whole() {
    let text = r#"{"format":3,"revision":"b","number":2,"good":"a","phase":"rolled-back","wave":0,"started":90,"since":100,"down":{},"exempt":[],"rejected":["b"],"rollback":"pods","reached":"tLbVKA==","slips":{"replaced":2,"repeats":1},"good_lacks":"ConfigMap settings","milestones":[{"serial":100,"at":100,"kind":"failed","number":2,"wave":0,"phase":"restoring","evidence":{"fault":"late","node":"worker-1","pod":"","detail":""}}]}"#;
    let state = State::read(text).unwrap();
    assert_eq!(state.text(), text);
    assert_eq!(
        ["worker-1", "worker-2"].map(|node| state.reached.as_ref().unwrap().contains(node)),
        [true, false]
    );
}

#[test]
fn certificates_in_format_1_open_whole() {
    let secret = |text: &str| json!({ "data": { "certificates.json": Bytes(text.into()) } });
    let stored = secret(
        r#"{"format":1,"certificates":[{"host":"a.b.svc","created":100,"certificate":"public","key":"private"}]}"#,
    );
    let mut written = json!({});
    Certificates::of(&stored).unwrap().put_on(&mut written);
    assert_eq!(written, stored);
    assert_eq!(
        Certificates::of(&secret(r#"{"format":2}"#)).err(),
        Some(Problem::NewerFormat { format: "2".into() })
    );
}

#[test]
fn rollback_causes_in_format_1_open_whole_and_the_latest_ten_are_kept() {
    let key = "rollcall.internal/rollback-causes";
    let mut workload = json!({ "metadata": { "annotations": {
        key: r#"{"format":1,"causes":{"4":"it crashes"}}"#, "kubernetes.io/change-cause": "again",
    } } });
    assert_eq!(RollbackCauses::of(&workload).of_revision(4).unwrap(), "it crashes");
    RollbackCauses::record(&mut workload, 10);
    assert_eq!(
        workload["metadata"]["annotations"][key],
        r#"{"format":1,"causes":{"4":"it crashes","10":"again"}}"#
    );
    (11..20).for_each(|number| RollbackCauses::record(&mut workload, number));
    let causes = RollbackCauses::of(&workload);
    assert_eq!([4, 10, 19].map(|number| causes.of_revision(number).is_some()), [false, true, true]);
}
