//! Every annotation and every kind of reference, with Reloader's results.

use serde_json::{Value, json};

use super::fixture::{AUTO, ReloadFixture, annotations, config, workload_using};
use crate::support::{in_namespace, workload};

const BOTH: &[&str] = &["ConfigMap/app.conf", "Secret/login"];
const MAP: &str = "APP_CONF_CONFIGMAP";
const SECRET: &str = "LOGIN_SECRET";
const MAP_AND_SECRET: &str = "APP_CONF_CONFIGMAP LOGIN_SECRET";

/// The names of Reloader's variables, with the container's position if it is not the first.
fn variable_names(workload: &Value) -> String {
    let containers =
        workload["spec"]["template"]["spec"]["containers"].as_array().unwrap().iter().enumerate();
    let own = containers.flat_map(|(at, container)| {
        let names = container["env"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|variable| variable["name"].as_str()?.strip_prefix("STAKATER_"));
        names.map(move |name| if at == 0 { name.into() } else { format!("{name}@{at}") })
    });
    Vec::from_iter(own).join(" ")
}

fn by_annotation() -> Vec<(Value, &'static str)> {
    let case = |own: &[(&str, &str)], of_pods: &[(&str, &str)], configs: &[&str], wanted| {
        let mut object = workload_using("DaemonSet", "", own, configs);
        object["spec"]["template"]["metadata"]["annotations"] = annotations(of_pods);
        (object, wanted)
    };
    vec![
        case(&[], &[], BOTH, ""),
        case(AUTO, &[], BOTH, MAP_AND_SECRET),
        case(AUTO, &[], &[], ""),
        case(&[("/auto", "T")], &[], BOTH, MAP_AND_SECRET),
        case(&[("/auto", "yes")], &[], BOTH, ""),
        case(&[("configmap./auto", "true")], &[], BOTH, MAP),
        case(&[("secret./auto", "1"), ("/auto", "false")], &[], BOTH, SECRET),
        case(&[("configmap./reload", "other, app.conf "), ("/auto", "false")], &[], &[], MAP),
        case(&[("secret./reload", "login")], &[], BOTH, SECRET),
        case(&[("secret./reload", "log")], &[], BOTH, ""),
        case(&[("configmap./reload", r"app.*,mat.\w{3}")], &[], &[], "APP_CONF_CONFIGMAP MATCHED_CONFIGMAP"),
        case(&[("configmap./reload", "app|ched")], &[], &[], "APP_CONF_CONFIGMAP MATCHED_CONFIGMAP"),
        case(&[("configmap./reload", "*,(,matched")], &[], BOTH, "MATCHED_CONFIGMAP"),
        case(&[("/search", "true")], &[], &["ConfigMap/app.conf", "ConfigMap/matched"], "MATCHED_CONFIGMAP"),
        case(&[("/search", "true")], &[], BOTH, ""),
        case(&[("/search", "True")], &[], &["ConfigMap/matched"], ""),
        case(&[("/auto", "true"), ("configmap./reload", "ignored")], &[], &["ConfigMap/ignored"], ""),
        case(&[("/auto", "true"), ("configmaps.exclude./reload", "other, app.conf")], &[], BOTH, SECRET),
        case(
            &[("/auto", "true"), ("secrets.exclude./reload", "login"), ("secret./reload", "login")],
            &[],
            BOTH,
            MAP,
        ),
        case(&[("/auto", "true"), ("configmaps.exclude./reload", "app.*")], &[], BOTH, MAP_AND_SECRET),
        case(&[], AUTO, BOTH, MAP_AND_SECRET),
        case(&[], &[("/auto", "true"), ("secrets.exclude./reload", "login")], BOTH, MAP_AND_SECRET),
        case(&[("/auto", "false")], AUTO, BOTH, ""),
        case(&[("secret./reload", "other")], AUTO, BOTH, MAP),
    ]
}

fn by_reference() -> Vec<(Value, &'static str)> {
    let container = |name: &str, mut fields: Value| {
        json_patch::merge(&mut fields, &json!({ "name": name, "image": "agent:1" }));
        fields
    };
    let (plain, mounting) = (
        container("main", json!({})),
        container("other", json!({ "volumeMounts": [{ "name": "v", "mountPath": "/v" }] })),
    );
    let volume = |mut source: Value| {
        source["name"] = "v".into();
        json!([source])
    };
    let (map, secret) = (
        volume(json!({ "configMap": { "name": "app.conf" } })),
        volume(json!({ "secret": { "secretName": "login" } })),
    );
    let projected = volume(
        json!({ "projected": { "sources": [{ "configMap": { "name": "app.conf" } }, { "secret": { "name": "login" } }] } }),
    );
    let keys = json!([
        { "name": "A", "valueFrom": { "configMapKeyRef": { "name": "app.conf", "key": "unchanged" } } },
        { "name": "B", "valueFrom": { "secretKeyRef": { "name": "login", "key": "unchanged" } } },
    ]);
    let importing = container("other", json!({ "envFrom": [{ "secretRef": { "name": "login" } }] }));
    let cases = [
        (json!({ "volumes": map, "containers": [plain, mounting] }), "APP_CONF_CONFIGMAP@1"),
        (json!({ "volumes": secret, "containers": [mounting] }), SECRET),
        (json!({ "volumes": projected, "containers": [mounting] }), MAP_AND_SECRET),
        (json!({ "volumes": map, "initContainers": [mounting] }), MAP),
        (json!({ "volumes": map }), ""),
        (json!({ "containers": [container("main", json!({ "env": keys }))] }), MAP_AND_SECRET),
        (json!({ "containers": [plain, importing] }), "LOGIN_SECRET@1"),
        (json!({ "initContainers": [importing] }), SECRET),
        (json!({ "imagePullSecrets": [{ "name": "login" }] }), ""),
    ];
    let case = |(kind, (spec, wanted)): (&str, (Value, _))| {
        let mut object = workload(kind, "", spec);
        object["metadata"]["annotations"] = annotations(AUTO);
        (object, wanted)
    };
    ["Deployment", "StatefulSet", "DaemonSet"].into_iter().cycle().zip(cases).map(case).collect()
}

#[test]
fn every_annotation_and_reference_has_reloader_s_effect() {
    in_namespace("annotations", async |scope| {
        let (mut objects, wanted): (Vec<_>, Vec<_>) =
            by_annotation().into_iter().chain(by_reference()).unzip();
        for (number, object) in objects.iter_mut().enumerate() {
            object["metadata"]["name"] = format!("case-{number}").into();
        }
        let configs = |value: &str| {
            let all = [
                ("ConfigMap", "app.conf", "/other"),
                ("Secret", "login", "/other"),
                ("ConfigMap", "matched", "/match"),
                ("ConfigMap", "ignored", "/ignore"),
            ];
            all.map(|(kind, name, annotation)| {
                let mut object = config(kind, name, json!({ "key": value }));
                object["metadata"]["annotations"] = annotations(&[(annotation, "true")]);
                object
            })
        };
        let mut reloader = ReloadFixture::new(scope, &[&objects[..], &configs("1")].concat()).await;
        reloader.start("test").await;
        assert_eq!(reloader.restarted().await, [""; 0]);
        reloader.apply(&configs("2")).await;
        reloader.settle().await;
        let all = reloader.workloads().await;
        assert_eq!(all.len(), wanted.len());
        for workload in all {
            let number: usize =
                workload["metadata"]["name"].as_str().unwrap()["case-".len()..].parse().unwrap();
            let mut found: Vec<_> = variable_names(&workload).split(' ').map(String::from).collect();
            found.sort();
            assert_eq!(found.join(" "), wanted[number], "{}", objects[number]);
        }
        scope.until_event("InvalidReload", r#""*" is not a regular expression"#).await;
    });
}
