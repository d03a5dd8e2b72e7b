//! Which field the cursor is in. Half-typed YAML does not parse, so this goes by indentation.

use serde::{Deserialize, Serialize};

use crate::api::ObjectId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    /// The object that the cursor is in. Its name and namespace are left empty.
    pub object: ObjectId,
    /// The keys from the object down to the cursor's map, or to the field whose value is being typed.
    pub(super) path: Vec<String>,
    pub(super) in_value: bool,
    /// The other keys of the cursor's map.
    pub(super) taken: Vec<String>,
    pub(super) column: usize,
}

struct Line<'a> {
    /// Where the line's key starts, after any dashes.
    column: usize,
    opens_item: bool,
    key: &'a str,
    value: Option<&'a str>,
}

impl<'a> Line<'a> {
    fn read(text: &'a str) -> Self {
        let mut content = text.trim_start_matches(' ');
        let indent = text.len() - content.len();
        while let Some(rest) = content.strip_prefix("- ") {
            content = rest.trim_start_matches(' ');
        }
        let column = text.len() - content.len();
        let (key, value) = content.split_once(':').map_or((content, None), |(key, value)| (key, Some(value)));
        let value = value.and_then(|value| value.split(" #").next());
        Self { column, opens_item: column > indent, key: key.trim_matches(['"', '\'']), value }
    }
}

impl Cursor {
    /// Works from the text on each side of the cursor. Returns `None` in a comment, a block of text or a flow
    /// collection.
    pub fn between(before: &str, after: &str) -> Option<Self> {
        let mut lines_upwards = before.rsplit('\n');
        let typed = lines_upwards.next()?;
        if typed.contains(['#', '{', '[']) {
            return None;
        }
        let current = Line::read(typed);
        let above = content_lines(lines_upwards);
        let below = content_lines(after.split('\n').skip(1));
        let top_level_value = |key: &str| {
            let line = above.iter().chain(&below).find(|line| line.column == 0 && line.key == key);
            line.and_then(|line| line.value).unwrap_or_default().trim().trim_matches(['"', '\'']).to_owned()
        };
        Some(Self {
            object: ObjectId {
                api_version: top_level_value("apiVersion"),
                kind: top_level_value("kind"),
                namespace: None,
                name: String::new(),
            },
            path: path_to(&current, &above)?,
            in_value: current.value.is_some(),
            taken: sibling_keys(&current, &above, &below),
            column: current.column,
        })
    }
}

/// The lines with content, up to the edge of the document.
fn content_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Line<'a>> {
    let has_content = |line: &&str| !matches!(line.trim(), "" | "-") && !line.trim_start().starts_with('#');
    lines.take_while(|line| !line.starts_with("---")).filter(has_content).map(Line::read).collect()
}

/// `above` starts with the nearest line. Returns `None` if a parent holds something other than a block collection.
fn path_to(current: &Line<'_>, above: &[Line<'_>]) -> Option<Vec<String>> {
    let mut path = Vec::new();
    if current.value.is_some() {
        path.push(current.key.to_owned());
    }
    let mut column = current.column;
    for line in above {
        if line.column < column {
            let is_empty_or_anchor = line.value?.split_whitespace().all(|word| word.starts_with('&'));
            if !is_empty_or_anchor {
                return None;
            }
            path.insert(0, line.key.into());
            column = line.column;
        }
    }
    Some(path)
}

/// The other keys of the map that the current line is in. In a list, a dash starts another map.
fn sibling_keys(current: &Line<'_>, above: &[Line<'_>], below: &[Line<'_>]) -> Vec<String> {
    let is_within_map = |line: &&Line<'_>| line.column >= current.column;
    let is_sibling = |line: &&Line<'_>| line.column == current.column;
    let mut keys = Vec::new();
    if !current.opens_item {
        for line in above.iter().take_while(is_within_map).filter(is_sibling) {
            keys.push(line.key.into());
            if line.opens_item {
                break;
            }
        }
    }
    for line in below.iter().take_while(is_within_map).filter(is_sibling) {
        if line.opens_item {
            break;
        }
        keys.push(line.key.into());
    }
    keys
}
