//! Brings block-style YAML up to date with a changed value, keeping the comments and layout of all the rest.
//!
//! It goes by indentation alone. The caller must check that the result reads back as the new value.

use serde_json::{Map, Value, json};

use crate::document::{item_label, manifest::to_yaml};

/// A field of a map or an item of a list.
struct Entry<'a> {
    comments: &'a [String],
    lines: &'a [String],
}

pub fn rewrite(text: &str, old: &Value, new: &Value) -> Option<String> {
    let lines: Vec<_> = text.lines().map(String::from).collect();
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Some(rewrite_collection(&lines, old, new)?.join(ending) + ending)
}

/// Returns `None` unless `lines` are `old` in block style, and `new` is a collection of the same kind.
fn rewrite_collection(lines: &[String], old: &Value, new: &Value) -> Option<Vec<String>> {
    let column = indent(lines.iter().find(|line| is_content(line))?);
    let opens_entry =
        |line: &str| is_content(line) && indent(line) == column && is_item(line) == old.is_array();
    let starts: Vec<_> = (0..lines.len()).filter(|&index| opens_entry(&lines[index])).collect();
    // A comment that is indented further may be a line of a block scalar.
    let belongs_above = |line: &String| is_content(line) || !line.trim().is_empty() && indent(line) > column;
    let mut entries = Vec::new();
    let mut previous_end = 0;
    for (&start, next) in starts.iter().zip(starts.iter().copied().skip(1).chain([lines.len()])) {
        let end = start + 1 + lines[start..next].iter().rposition(belongs_above)?;
        entries.push(Entry { comments: &lines[previous_end..start], lines: &lines[start..end] });
        previous_end = end;
    }
    let mut out = match (old, new) {
        (Value::Object(old), Value::Object(new)) if old.len() == entries.len() && !new.is_empty() => {
            rewrite_map(&entries, column, old, new)
        }
        (Value::Array(old), Value::Array(new)) if old.len() == entries.len() && !new.is_empty() => {
            rewrite_list(&entries, column, old, new)
        }
        _ => return None,
    };
    out.extend_from_slice(&lines[previous_end..]);
    Some(out)
}

fn rewrite_map(
    entries: &[Entry<'_>],
    column: usize,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
) -> Vec<String> {
    let mut out = Vec::new();
    for (entry, (key, before)) in entries.iter().zip(old) {
        let Some(after) = new.get(key) else { continue };
        out.extend_from_slice(entry.comments);
        let (head, body) = entry.lines.split_at(1);
        if before == after {
            out.extend_from_slice(entry.lines);
        } else if let Some(body) = rewrite_collection(body, before, after) {
            out.extend_from_slice(head);
            out.extend(body);
        } else {
            out.extend(entry.replaced(before, column, &json!({ key: after })));
        }
    }
    let added = new.iter().filter(|(key, _)| !old.contains_key(*key));
    out.extend(added.flat_map(|(key, value)| new_lines(column, &json!({ key: value }))));
    out
}

fn rewrite_list(entries: &[Entry<'_>], column: usize, old: &[Value], new: &[Value]) -> Vec<String> {
    let mut out = Vec::new();
    for (after, source) in new.iter().zip(sources(old, new)) {
        let Some((entry, before)) = source.map(|index| (&entries[index], &old[index])) else {
            out.extend(new_lines(column, &json!([after])));
            continue;
        };
        out.extend_from_slice(entry.comments);
        if before == after {
            out.extend_from_slice(entry.lines);
        } else if let Some(lines) = rewrite_item(entry, column, before, after) {
            out.extend(lines);
        } else {
            out.extend(entry.replaced(before, column, &json!([after])));
        }
    }
    out
}

/// Rewrites an item that is a block collection. Its dash is taken off for that, and then put back.
fn rewrite_item(entry: &Entry<'_>, column: usize, old: &Value, new: &Value) -> Option<Vec<String>> {
    let mut without_dash = entry.lines.to_vec();
    without_dash[0] = without_dash[0].replacen('-', " ", 1);
    if without_dash[0].trim_start().starts_with(['{', '[']) {
        return None;
    }
    let mut lines = rewrite_collection(&without_dash, old, new)?;
    if let Some(first) = lines.iter_mut().find(|line| is_content(line))
        && indent(first) > column
    {
        first.replace_range(column..=column, "-");
    }
    Some(lines)
}

/// For each new item, the old one whose text it starts from: an equal one, else one of its name, else any left.
fn sources(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let same_name = |before: &Value, after: &Value| {
        item_label(before).is_some_and(|label| Some(label) == item_label(after))
    };
    let any_left = |_: &Value, _: &Value| old.len() == new.len();
    let mut sources = vec![None; new.len()];
    let mut unused = Vec::from_iter(0..old.len());
    for is_same in [&Value::eq as &dyn Fn(&Value, &Value) -> bool, &same_name, &any_left] {
        for (after, source) in new.iter().zip(&mut sources).filter(|(_, source)| source.is_none()) {
            if let Some(position) = unused.iter().position(|&index| is_same(&old[index], after)) {
                *source = Some(unused.remove(position));
            }
        }
    }
    sources
}

impl Entry<'_> {
    /// The lines of `replacement`. If the entry was one line that ended in a comment, the comment stays.
    fn replaced(&self, before: &Value, column: usize, replacement: &Value) -> Vec<String> {
        let mut lines = new_lines(column, replacement);
        // A `#` in the old value could be mistaken for the start of a comment.
        if !before.to_string().contains('#')
            && let [line] = self.lines
            && let Some(comment_start) = line.find(" #")
            && let Some(first) = lines.first_mut()
        {
            let value_end = line[..comment_start].trim_end().len();
            first.push_str(&line[value_end..]);
        }
        lines
    }
}

fn new_lines(column: usize, value: &Value) -> Vec<String> {
    let indented = |line: &str| if line.is_empty() { String::new() } else { " ".repeat(column) + line };
    to_yaml(value).lines().map(indented).collect()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#') && !line.starts_with("---")
}

fn is_item(line: &str) -> bool {
    line.split_whitespace().next() == Some("-")
}
