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
    Some(collection(&lines, old, new)?.join(ending) + ending)
}

/// `None` unless `lines` are `old` in block style, and `new` is a collection of the same kind.
fn collection(lines: &[String], old: &Value, new: &Value) -> Option<Vec<String>> {
    let column = indent(lines.iter().find(|line| is_content(line))?);
    let opens_entry =
        |line: &str| is_content(line) && indent(line) == column && is_item(line) == old.is_array();
    let starts: Vec<_> = (0..lines.len()).filter(|&index| opens_entry(&lines[index])).collect();
    // A comment that is indented further may be a line of a block scalar.
    let belongs_above = |line: &String| is_content(line) || !line.trim().is_empty() && indent(line) > column;
    let (mut entries, mut taken) = (Vec::new(), 0);
    for (&start, next) in starts.iter().zip(starts.iter().copied().skip(1).chain([lines.len()])) {
        let end = start + 1 + lines[start..next].iter().rposition(belongs_above)?;
        entries.push(Entry { comments: &lines[taken..start], lines: &lines[start..end] });
        taken = end;
    }
    let mut out = match (old, new) {
        (Value::Object(old), Value::Object(new)) if old.len() == entries.len() && !new.is_empty() => {
            map(&entries, column, old, new)
        }
        (Value::Array(old), Value::Array(new)) if old.len() == entries.len() && !new.is_empty() => {
            list(&entries, column, old, new)
        }
        _ => return None,
    };
    out.extend_from_slice(&lines[taken..]);
    Some(out)
}

fn map(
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
        match collection(body, before, after).filter(|_| before != after) {
            Some(body) => out.extend(head.iter().cloned().chain(body)),
            None => out.extend(entry.whole(before, after, column, &json!({ key: after }))),
        }
    }
    let added = new.iter().filter(|(key, _)| !old.contains_key(*key));
    out.extend(added.flat_map(|(key, value)| fresh(column, &json!({ key: value }))));
    out
}

fn list(entries: &[Entry<'_>], column: usize, old: &[Value], new: &[Value]) -> Vec<String> {
    let mut out = Vec::new();
    for (after, source) in new.iter().zip(sources(old, new)) {
        let Some((entry, before)) = source.map(|index| (&entries[index], &old[index])) else {
            out.extend(fresh(column, &json!([after])));
            continue;
        };
        out.extend_from_slice(entry.comments);
        let mut undashed = entry.lines.to_vec();
        undashed[0] = undashed[0].replacen('-', " ", 1);
        let is_block = before != after && !undashed[0].trim_start().starts_with(['{', '[']);
        match collection(&undashed, before, after).filter(|_| is_block) {
            Some(mut lines) => {
                let first =
                    lines.iter_mut().find(|line| is_content(line)).filter(|line| indent(line) > column);
                first.into_iter().for_each(|line| line.replace_range(column..=column, "-"));
                out.extend(lines);
            }
            None => out.extend(entry.whole(before, after, column, &json!([after]))),
        }
    }
    out
}

/// For each new item, the old one whose text it starts from: an equal one, else one of its name, else any left.
fn sources(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let same_name = |before: &Value, after: &Value| {
        item_label(before).is_some_and(|label| Some(label) == item_label(after))
    };
    let any_left = |_: &Value, _: &Value| old.len() == new.len();
    let (mut sources, mut free) = (vec![None; new.len()], Vec::from_iter(0..old.len()));
    for is_same in [&Value::eq as &dyn Fn(&Value, &Value) -> bool, &same_name, &any_left] {
        for (after, source) in new.iter().zip(&mut sources).filter(|(_, source)| source.is_none()) {
            *source = free.iter().position(|&index| is_same(&old[index], after)).map(|at| free.remove(at));
        }
    }
    sources
}

impl Entry<'_> {
    /// Its lines as they are, or else `replacement` with the comment that ended its one line.
    fn whole(&self, before: &Value, after: &Value, column: usize, replacement: &Value) -> Vec<String> {
        if before == after {
            return self.lines.to_vec();
        }
        let mut lines = fresh(column, replacement);
        if let ([line], Some(first), false) =
            (self.lines, lines.first_mut(), before.to_string().contains('#'))
            && let Some(at) = line.find(" #")
        {
            first.push_str(&line[line[..at].trim_end().len()..]);
        }
        lines
    }
}

fn fresh(column: usize, value: &Value) -> Vec<String> {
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
