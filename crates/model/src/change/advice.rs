//! Warnings about objects that the API server would accept.

use serde_json::Value;

use crate::{
    api::{Finding, MAX_FINDINGS, Warning, is_in_millibytes, json::items, keys::MANAGED_BY},
    document::{manifest::Document, pointer},
};

/// The tool that will undo a change made by hand, if the object shows signs of one.
pub fn manager(object: &Value) -> Option<Warning> {
    let metadata = &object["metadata"];
    let annotation_or_label =
        |key: &str| metadata["annotations"][key].as_str().or(metadata["labels"][key].as_str());
    let owner = items(&metadata["ownerReferences"])
        .find_map(|owner| Some(format!("{} {}", owner["kind"].as_str()?, owner["name"].as_str()?)));
    let flux = annotation_or_label("helm.toolkit.fluxcd.io/name")
        .or(annotation_or_label("kustomize.toolkit.fluxcd.io/name"));

    let mut argo = annotation_or_label("argocd.argoproj.io/tracking-id")
        .and_then(|id| id.split(':').next())
        .or(annotation_or_label("argocd.argoproj.io/instance"));
    let is_written_by_argo = items(&metadata["managedFields"])
        .any(|entry| entry["manager"].as_str().is_some_and(|name| name.starts_with("argocd-")));
    // Many tools set this label, so it names an Argo CD application only on an object that Argo CD wrote.
    if argo.is_none() && is_written_by_argo {
        argo = annotation_or_label("app.kubernetes.io/instance");
    }

    // Flux and Argo CD come before Helm, because the charts that they install carry Helm's annotations too.
    let names_by_tool = [
        ("operator", owner.as_deref()),
        ("flux", flux),
        ("argo", argo),
        ("helm", annotation_or_label("meta.helm.sh/release-name")),
        ("other", annotation_or_label(MANAGED_BY)),
    ];
    names_by_tool
        .into_iter()
        .find_map(|(tool, name)| Some(Warning::Managed { tool: tool.into(), name: name?.into() }))
}

/// Warns of amounts such as `memory: 512m`, where `512Mi` was meant.
pub fn unit_mistakes(document: &Document) -> Vec<Finding<Warning>> {
    let mut findings = Vec::new();
    for (path, value) in pointer::leaves(&document.value, &|_| true) {
        if findings.len() < MAX_FINDINGS
            && let Some(warning) = millibytes(&path, value)
        {
            findings.push(document.finding(&pointer::field_name(&document.value, &path), warning));
        }
    }
    findings
}

pub(crate) fn millibytes(pointer: &str, value: &Value) -> Option<Warning> {
    let counts_bytes = matches!(
        pointer.rsplit('/').take(2).collect::<Vec<_>>()[..],
        ["memory" | "ephemeral-storage" | "storage", "requests" | "limits"] | ["sizeLimit", "emptyDir"]
    );
    if !counts_bytes || !is_in_millibytes(value) {
        return None;
    }
    let text = value.as_str()?;
    Some(Warning::Millibytes { text: text.into(), meant: text.replace('m', "Mi") })
}
