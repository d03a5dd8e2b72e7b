//! Every address that the console links to.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rollcall_model::view::Name;

pub const LIVE_SOCKET: &str = "/live";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub fn escape(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, ESCAPED)
}

pub fn daemon_sets(cluster: &str) -> String {
    format!("/clusters/{}/daemonsets", escape(cluster))
}

pub fn daemon_sets_in(cluster: &str, namespace: &str) -> String {
    format!("{}?namespace={}", daemon_sets(cluster), escape(namespace))
}

pub fn new_daemon_set(cluster: &str, namespace: Option<&str>) -> String {
    let query = namespace.map(|namespace| format!("?namespace={}", escape(namespace)));
    format!("{}/new{}", daemon_sets(cluster), query.unwrap_or_default())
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
