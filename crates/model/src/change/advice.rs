//! Warnings about objects that the API server would accept.

use serde_json::Value;

use crate::{
    api::{Finding, Warning, is_in_millibytes, keys::MANAGED_BY},
    document::{manifest::Document, pointer},
};

/// The tool that will undo a change made by hand, if the object shows signs of one.
pub fn manager(object: &Value) -> Option<Warning> {
    let metadata = &object["metadata"];
    let mark = |key: &str| metadata["annotations"][key].as_str().or(metadata["labels"][key].as_str());
    let entries = |list: &str| metadata[list].as_array().into_iter().flatten();
    let owner = entries("ownerReferences")
        .find_map(|owner| Some(format!("{} {}", owner["kind"].as_str()?, owner["name"].as_str()?)));
    let instance = mark("app.kubernetes.io/instance");
    let written_by_argo = entries("managedFields")
        .any(|entry| entry["manager"].as_str().is_some_and(|name| name.starts_with("argocd-")));
    let argo = mark("argocd.argoproj.io/tracking-id").and_then(|id| id.split(':').next());
    // Flux and Argo CD install Helm charts, which then carry Helm's marks too.
    let signs = [
        ("operator", owner.as_deref()),
        ("flux", mark("helm.toolkit.fluxcd.io/name").or(mark("kustomize.toolkit.fluxcd.io/name"))),
        ("argo", argo.or(mark("argocd.argoproj.io/instance")).or(instance.filter(|_| written_by_argo))),
        ("helm", mark("meta.helm.sh/release-name")),
        ("other", mark(MANAGED_BY)),
    ];
    signs
        .into_iter()
        .find_map(|(tool, name)| Some(Warning::Managed { tool: tool.into(), name: name?.into() }))
}

/// Amounts such as `memory: 512m`.
pub fn unit_mistakes(document: &Document) -> Vec<Finding<Warning>> {
    let slip = |(at, value): (String, &Value)| {
        let warning = millibytes(&at, value)?;
        Some(document.finding(&pointer::field_name(&document.value, &at), warning))
    };
    pointer::leaves(&document.value, &|_| true).into_iter().filter_map(slip).collect()
}

pub(crate) fn millibytes(pointer: &str, value: &Value) -> Option<Warning> {
    let counts_bytes = matches!(
        pointer.rsplit('/').take(2).collect::<Vec<_>>()[..],
        ["memory" | "ephemeral-storage" | "storage", "requests" | "limits"] | ["sizeLimit", "emptyDir"]
    );
    let text = value.as_str().filter(|_| counts_bytes && is_in_millibytes(value))?;
    Some(Warning::Millibytes { text: text.into(), meant: text.replace('m', "Mi") })
}
