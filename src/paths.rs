//! Every address that the console links to.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rollcall_model::view::Name;

pub const LIVE_SOCKET: &str = "/live";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

fn escape(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, ESCAPED)
}

pub fn with_query<'a>(path: String, pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let pair = |(key, value)| format!("{}={}", escape(key), escape(value));
    let query: Vec<_> = pairs.filter(|(_, value)| !value.is_empty()).map(pair).collect();
    if query.is_empty() { path } else { format!("{path}?{}", query.join("&")) }
}

pub fn daemon_sets(cluster: &str) -> String {
    format!("/clusters/{}/daemonsets", escape(cluster))
}

pub fn daemon_sets_in(cluster: &str, namespace: &str) -> String {
    format!("{}?namespace={}", daemon_sets(cluster), escape(namespace))
}

/// Empty values are left out of the query.
pub fn new_daemon_set(cluster: &str, query: &[(&str, &str)]) -> String {
    with_query(format!("{}/new", daemon_sets(cluster)), query.iter().copied())
}

pub fn templates(cluster: &str, namespace: &str) -> String {
    with_query(format!("/clusters/{}/templates", escape(cluster)), [("namespace", namespace)].into_iter())
}

pub fn daemon_set(cluster: &str, name: &Name) -> String {
    format!("{}/{}/{}", daemon_sets(cluster), escape(&name.namespace), escape(&name.name))
}

pub fn edit_daemon_set(cluster: &str, name: &Name) -> String {
    daemon_set(cluster, name) + "/edit"
}

pub fn logs(cluster: &str, namespace: &str, pod: &str) -> String {
    format!("/clusters/{}/pods/{}/{}/logs", escape(cluster), escape(namespace), escape(pod))
}
