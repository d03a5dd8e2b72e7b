//! The first step: what the DaemonSet is called, and how it is labelled.

use super::{
    Format,
    field::{Field, card, labels, pairs, stack, text},
};
use crate::suggest::Listed;

pub fn step() -> Field {
    let own = vec![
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
    stack("basics", "", vec![card("daemonset", "/metadata", own), card("pods", "/spec", pods)])
}

pub fn metadata() -> Field {
    card("", "", vec![labels("labels", "/labels"), annotations("annotations", "/annotations")])
}

fn annotations(key: &'static str, path: &str) -> Field {
    pairs(key, path, Format::AnnotationKey, Format::Free)
}
