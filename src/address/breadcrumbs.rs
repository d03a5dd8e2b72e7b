//! The links to the pages above a workload or a pod.

use rollcall_model::api::{Name, WorkloadKind};

use crate::{i18n::t, paths};

/// The breadcrumbs down to a namespace, and on to one of its workloads.
pub fn workload_breadcrumbs(
    cluster: &str,
    kind: WorkloadKind,
    namespace: &str,
    workload: Option<String>,
) -> Vec<(String, String)> {
    let mut breadcrumbs = vec![
        (t!("workloads", kind = kind.name()), paths::workloads(cluster, kind)),
        (namespace.into(), paths::workloads_in(cluster, kind, namespace)),
    ];
    let address = |name| paths::workload(cluster, kind, &Name { namespace: namespace.into(), name });
    breadcrumbs.extend(workload.map(|name| (name.clone(), address(name))));
    breadcrumbs
}
