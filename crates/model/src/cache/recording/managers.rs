//! Who wrote a field, by the object's `managedFields`. They say nothing of who removed one.

use std::cell::OnceCell;

use serde_json::Value;

use crate::{api::json::items, cache::timeline::shortened};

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

    /// The manager that last wrote at or under this path, and when. A path is made of field names, or of keys such as
    /// `k:{"type":"Ready"}`.
    pub fn latest_write(&self, path: &[&str]) -> Option<(String, i64)> {
        let latest = self.owners(path).filter_map(time_of).max()?;
        Some((names_at(self.owners(path), latest)?, latest))
    }

    /// The manager of the spec whose last write was in this second.
    pub fn writing_at(&self, time: i64) -> Option<String> {
        names_at(self.owners(&["spec"]), time)
    }

    fn owners(&self, path: &[&str]) -> impl Iterator<Item = &Value> {
        let entries = self.parsed.get_or_init(|| serde_json::from_str(self.json).unwrap_or_default());
        let key = |name: &&str| if name.starts_with("k:") { name.to_string() } else { format!("f:{name}") };
        items(entries)
            .filter(move |entry| path.iter().map(key).try_fold(&entry["fieldsV1"], Value::get).is_some())
    }
}

fn time_of(entry: &Value) -> Option<i64> {
    Some(entry["time"].as_str()?.parse::<jiff::Timestamp>().ok()?.as_second())
}

/// Times are whole seconds, so several managers can share one.
fn names_at<'a>(entries: impl Iterator<Item = &'a Value>, time: i64) -> Option<String> {
    let mut names = Vec::from_iter(
        entries.filter(|entry| time_of(entry) == Some(time)).filter_map(|entry| entry["manager"].as_str()),
    );
    names.dedup();
    (!names.is_empty()).then(|| shortened(&names.join(" / ")))
}
