//! Every address that the console links to.

use std::sync::OnceLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rollcall_model::{
    api::{ConfigKind, Name, WorkloadKind},
    view::logs,
};

// These paths are relative to the base path. `at` makes an address of one.
pub const CLUSTERS: &str = "/clusters";
pub const COMPARE: &str = "/compare";
pub const ICON: &str = "/icon.svg";
#[cfg(feature = "ssr")]
pub const SIGN_IN: &str = "/sign-in";
#[cfg(feature = "ssr")]
pub const SIGN_IN_CALLBACK: &str = "/sign-in/callback";
pub const SIGN_OUT: &str = "/sign-out";
pub const LIVE_SOCKET: &str = "/live";
pub const TERMINAL_SOCKET: &str = "/terminal";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

static BASE: OnceLock<String> = OnceLock::new();

/// Call this once, before anything is rendered. `base` is empty, or starts with a slash and ends without one.
#[cfg(any(feature = "ssr", feature = "hydrate"))]
pub fn set_base(base: String) {
    leptos::server_fn::client::set_server_url(BASE.get_or_init(|| base));
}

pub fn base() -> &'static str {
    BASE.get().map_or("", String::as_str)
}

/// Puts the base path in front of one of the console's paths.
pub fn at(path: &str) -> String {
    format!("{}{path}", base())
}

pub fn without_base(address: &str) -> String {
    match address.strip_prefix(base()) {
        Some(rest) if rest.starts_with('/') => rest.into(),
        Some(rest) if rest.is_empty() || rest.starts_with('?') => format!("/{rest}"),
        _ => address.into(),
    }
}

/// The cluster that a page is about, and the namespace if it names one. `path` is without the base.
#[cfg(feature = "ssr")]
pub fn place_of(path: &str, query: &str) -> Option<(String, Option<String>)> {
    let segments: Vec<_> = path.strip_prefix(CLUSTERS)?.strip_prefix('/')?.split('/').collect();
    let filtered = query.split('&').find_map(|pair| pair.strip_prefix("namespace="));
    let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    Some((
        decoded(segments.first()?),
        segments.get(2).copied().filter(|_| segments.len() > 3).or(filtered).map(decoded),
    ))
}

pub fn escape(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, ESCAPED)
}

pub fn with_query<'a>(path: String, pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let pair = |(key, value)| format!("{}={}", escape(key), escape(value));
    let query: Vec<_> = pairs.filter(|(_, value)| !value.is_empty()).map(pair).collect();
    if query.is_empty() { path } else { format!("{path}?{}", query.join("&")) }
}

fn section(cluster: &str, name: &str) -> String {
    at(&format!("{CLUSTERS}/{}/{name}", escape(cluster)))
}

/// The name of the list that a page belongs to.
pub fn section_of(path: &str) -> Option<String> {
    without_base(path).split('/').nth(3).map(|name| if name == "join" { "nodes" } else { name }.into())
}

pub fn home(cluster: &str) -> String {
    workloads(cluster, WorkloadKind::DaemonSet)
}

pub fn workloads(cluster: &str, kind: WorkloadKind) -> String {
    section(cluster, &crate::i18n::code(&kind.cached()))
}

pub fn workloads_in(cluster: &str, kind: WorkloadKind, namespace: &str) -> String {
    format!("{}?namespace={}", workloads(cluster, kind), escape(namespace))
}

/// Empty values are left out of the query.
pub fn new_workload(cluster: &str, kind: WorkloadKind, query: &[(&str, &str)]) -> String {
    with_query(format!("{}/new", workloads(cluster, kind)), query.iter().copied())
}

pub fn workload(cluster: &str, kind: WorkloadKind, name: &Name) -> String {
    format!("{}/{}/{}", workloads(cluster, kind), escape(&name.namespace), escape(&name.name))
}

pub fn edit_workload(cluster: &str, kind: WorkloadKind, name: &Name) -> String {
    workload(cluster, kind, name) + "/edit"
}

pub fn logs(cluster: &str, pod: &Name) -> String {
    workload(cluster, WorkloadKind::Pod, pod) + "/logs"
}

pub fn previous_logs(cluster: &str, query: &logs::Query) -> String {
    with_query(
        logs(cluster, &query.of),
        [("container", query.container.as_str()), ("previous", "true")].into_iter(),
    )
}

pub fn terminal(cluster: &str, pod: &Name) -> String {
    workload(cluster, WorkloadKind::Pod, pod) + "?tab=terminal"
}

pub fn terminal_socket(cluster: &str, pod: &Name, container: &str) -> String {
    let query =
        [("cluster", cluster), ("namespace", &pod.namespace), ("pod", &pod.name), ("container", container)];
    with_query(at(TERMINAL_SOCKET), query.into_iter())
}

/// The socket waits for the container to start, and cleans up when the shell ends.
pub fn debugger_socket(cluster: &str, pod: &Name, container: &str) -> String {
    terminal_socket(cluster, pod, container) + "&debug=true"
}

pub fn templates(cluster: &str, namespace: &str) -> String {
    with_query(section(cluster, "templates"), [("namespace", namespace)].into_iter())
}

pub fn configs(cluster: &str, kind: ConfigKind) -> String {
    section(cluster, &crate::i18n::code(&kind.cached()))
}

pub fn config(cluster: &str, kind: ConfigKind, name: &Name) -> String {
    format!("{}/{}/{}", configs(cluster, kind), escape(&name.namespace), escape(&name.name))
}

pub fn coverage(cluster: &str) -> String {
    section(cluster, "coverage")
}

pub fn fleet(cluster: &str) -> String {
    section(cluster, "fleet")
}

pub fn timeline(cluster: &str) -> String {
    section(cluster, "timeline")
}

pub fn nodes(cluster: &str) -> String {
    section(cluster, "nodes")
}

pub fn node(cluster: &str, name: &str) -> String {
    format!("{}/{}", nodes(cluster), escape(name))
}

/// This page is not under `nodes/`, because any word there could be a node's name.
pub fn join(cluster: &str) -> String {
    section(cluster, "join")
}
