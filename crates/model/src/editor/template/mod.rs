//! Starting points for a new DaemonSet.
//!
//! It may not know how a template is listed or written to the cluster.

mod copy;
mod saved;

pub use self::{
    copy::{copy_of, template_of},
    saved::{SELECTOR, Saved, check_title, config_map, retitled},
};
use crate::api::WorkloadKind;

/// The key and text of each built-in template. Its title is `template-<key>` in `locales/`.
pub const BUILT_IN: [(&str, &str); 5] = [
    ("minimal", include_str!("minimal.yaml")),
    ("web-server", include_str!("web-server.yaml")),
    ("log-collector", include_str!("log-collector.yaml")),
    ("node-metrics", include_str!("node-metrics.yaml")),
    ("gpu-nodes", include_str!("gpu-nodes.yaml")),
];

/// The blank template lacks only a name and an image.
pub const BLANK: &str = include_str!("blank.yaml");

pub fn blank(kind: WorkloadKind) -> String {
    BLANK.replace(WorkloadKind::DaemonSet.name(), kind.name())
}
