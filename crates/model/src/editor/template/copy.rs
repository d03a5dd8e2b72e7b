//! From a DaemonSet on the cluster to the manifest of a new one like it.

use serde_json::{Value, json};

use crate::{
    api::{
        ObjectId,
        keys::MANAGED_BY,
        paths::{POD_SPEC, ROLLING_UPDATE, UPDATE_STRATEGY},
    },
    document::{authored, pointer},
    editor::form::{name_labels, rename},
    object::{guard::GuardAnnotations, remove_restarts},
};

/// The prefixes of labels and annotations that tell of the original's history, or claim it for a tool.
const NOT_INHERITED: [&str; 10] = [
    MANAGED_BY,
    "addonmanager.kubernetes.io/",
    "argocd.argoproj.io/",
    "deployment.kubernetes.io/",
    "helm.sh/",
    "meta.helm.sh/",
    "helm.toolkit.fluxcd.io/",
    "kustomize.toolkit.fluxcd.io/",
    "kubernetes.io/change-cause",
    "rollcall.internal/",
];

const NAME_LABEL: &str = "rollcall.internal/name";

pub fn copy_of(daemon_set: &Value) -> Value {
    let mut copy = detached(daemon_set);
    let name = format!("{}-copy", ObjectId::of(&copy).name);
    let keys = name_labels(&copy);
    rename(&mut copy, name.into(), &keys);
    copy
}

/// A template is like a copy, but it keeps the original's name and has no namespace.
pub fn template_of(daemon_set: &Value) -> Value {
    let mut template = detached(daemon_set);
    pointer::remove(&mut template, "/metadata/namespace");
    template
}

fn detached(daemon_set: &Value) -> Value {
    let mut copy = authored(daemon_set);
    for field in [
        "/metadata/ownerReferences",
        "/metadata/finalizers",
        // Argo CD prunes what carries its application's name here and is not in Git.
        "/metadata/labels/app.kubernetes.io~1instance",
        "/metadata/generateName",
        "/spec/template/metadata/creationTimestamp",
    ] {
        pointer::remove(&mut copy, field);
    }
    // A reload leaves the hash of a Secret in the template, from which a weak value can be guessed.
    remove_restarts(&mut copy);
    drop_uninherited_metadata(&mut copy);
    inherit_guard(&mut copy, &GuardAnnotations::of(daemon_set));
    drop_defaults(&mut copy);
    let name = ObjectId::of(&copy).name;
    // With the original's selector, the copy would adopt any pod that the original orphans.
    if name_labels(&copy).is_empty() {
        for labels in ["/spec/selector/matchLabels", "/spec/template/metadata/labels"] {
            pointer::set(&mut copy, &pointer::child(labels, NAME_LABEL), name.as_str().into());
        }
    }
    copy
}

/// A guard and OnDelete go together, since OnDelete alone would never update a pod.
fn inherit_guard(copy: &mut Value, original: &GuardAnnotations) {
    if original.suspends_rolling_update() {
        pointer::set(copy, UPDATE_STRATEGY, ROLLING_UPDATE.into());
    } else if let Some(settings) = original.settings().filter(|settings| !settings.once) {
        // The copy may be meant for other nodes.
        for (name, value) in settings.values.iter().filter(|(name, _)| *name != "canary-nodes") {
            GuardAnnotations::set(copy, name, Some(value));
        }
    }
}

fn drop_uninherited_metadata(copy: &mut Value) {
    let selector = copy["spec"]["selector"].to_string();
    for path in [
        "/metadata/labels",
        "/metadata/annotations",
        "/spec/template/metadata/labels",
        "/spec/template/metadata/annotations",
    ] {
        let Some(Value::Object(entries)) = copy.pointer_mut(path) else { continue };
        let is_selected = |key: &str| selector.contains(&format!("\"{key}\""));
        entries
            .retain(|key, _| is_selected(key) || !NOT_INHERITED.iter().any(|prefix| key.starts_with(prefix)));
        if entries.is_empty() {
            pointer::remove(copy, path);
        }
    }
}

/// Removes the values that the API server would fill in again.
fn drop_defaults(copy: &mut Value) {
    let rolling = json!({ "type": "RollingUpdate", "rollingUpdate": { "maxUnavailable": 1, "maxSurge": 0 } });
    drop_equal(copy.pointer_mut("/spec"), &json!({ "revisionHistoryLimit": 10, "updateStrategy": rolling }));
    let pod_defaults = json!({
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
        "serviceAccount": pointer::get(copy, POD_SPEC)["serviceAccountName"],
    });
    drop_equal(copy.pointer_mut(POD_SPEC), &pod_defaults);
    let container_defaults = json!({
        "resources": {},
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    });
    for list in ["containers", "initContainers"] {
        let Some(Value::Array(containers)) = copy.pointer_mut(&format!("{POD_SPEC}/{list}")) else {
            continue;
        };
        for container in containers {
            drop_equal(Some(container), &container_defaults);
        }
    }
}

fn drop_equal(map: Option<&mut Value>, defaults: &Value) {
    if let Some(Value::Object(fields)) = map {
        fields.retain(|key, value| defaults.get(key) != Some(value));
    }
}
