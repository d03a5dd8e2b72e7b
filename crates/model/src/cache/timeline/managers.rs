//! Who wrote a field, by the object's `managedFields`. They say nothing of who removed one.

use std::cell::OnceCell;

use serde_json::Value;

use super::entry::shortened;
use crate::api::json::items;

/// The JSON is parsed only if somebody asks, which most updates give no reason for.
pub(super) struct Managers<'a> {
    json: &'a str,
    parsed: OnceCell<Value>,
}

impl<'a> Managers<'a> {
    pub fn new(json: &'a str) -> Self {
        Self { json, parsed: OnceCell::new() }
    }

    pub fn of(&self, path: &[&str]) -> Option<String> {
        self.latest_write(path).map(|(manager, _)| manager)
    }

    /// The manager that last wrote at or under this path, and when. Times are whole seconds, so there can be several.
    /// A path is made of field names, or of keys such as `k:{"type":"Ready"}`.
    pub fn latest_write(&self, path: &[&str]) -> Option<(String, i64)> {
        let entries = self.parsed.get_or_init(|| serde_json::from_str(self.json).unwrap_or_default());
        let owns = |entry: &&Value| {
            let step = |fields, name: &&str| {
                Value::get(
                    fields,
                    if name.starts_with("k:") { name.to_string() } else { format!("f:{name}") },
                )
            };
            path.iter().try_fold(&entry["fieldsV1"], step).is_some()
        };
        let time = |entry: &Value| Some(entry["time"].as_str()?.parse::<jiff::Timestamp>().ok()?.as_second());
        let latest = items(entries).filter(owns).filter_map(time).max()?;
        let owners = items(entries).filter(owns).filter(|entry| time(entry) == Some(latest));
        let mut names = Vec::from_iter(owners.filter_map(|entry| entry["manager"].as_str()));
        names.dedup();
        Some((shortened(&names.join(" / ")), latest))
    }
}
