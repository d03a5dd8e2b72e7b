//! The first step: what the workload is called, and how it is labelled.

use super::{
    Field, Format,
    field::{card, labels, pairs, stack, text},
    format::COUNT,
};
use crate::{api::WorkloadKind, editor::suggest::Listed};

pub fn step(kind: WorkloadKind) -> Field {
    let identity = vec![
        text("name", "/name", Format::DnsSubdomain).required().locked(),
        text("namespace", "/namespace", Format::DnsLabel.naming(Listed::Namespaces)).locked(),
        labels("labels", "/labels"),
        annotations("annotations", "/annotations"),
    ];
    let pods = vec![
        labels("pod-labels", "/template/metadata/labels"),
        annotations("pod-annotations", "/template/metadata/annotations"),
        labels("selector", "/selector/matchLabels").locked(),
    ];
    let replicas = || text("replicas", "/replicas", COUNT);
    let (title, kind_specific) = match kind {
        WorkloadKind::Deployment => ("deployment", vec![replicas()]),
        WorkloadKind::StatefulSet => {
            ("statefulset", vec![replicas(), text("service-name", "/serviceName", Format::DnsLabel).locked()])
        }
        _ => ("daemonset", Vec::new()),
    };
    let pods = kind_specific.into_iter().chain(pods).collect();
    stack("basics", "", vec![card(title, "/metadata", identity), card("pods", "/spec", pods)])
}

pub fn metadata() -> Field {
    card("", "", vec![labels("labels", "/labels"), annotations("annotations", "/annotations")])
}

fn annotations(key: &'static str, path: &str) -> Field {
    pairs(key, path, Format::AnnotationKey, Format::Free)
}
