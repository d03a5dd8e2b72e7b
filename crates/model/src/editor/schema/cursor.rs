//! Which field the cursor is in. Half-typed YAML does not parse, so this goes by indentation.

use serde::{Deserialize, Serialize};

use crate::api::ObjectId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    /// Its name and namespace are left empty.
    pub object: ObjectId,
    /// The keys from the object down to the cursor's map, or to the field whose value is being typed.
    pub(super) path: Vec<String>,
    pub(super) in_value: bool,
    /// The other keys of the cursor's map.
    pub(super) taken: Vec<String>,
    pub(super) column: usize,
}

struct Line<'a> {
    /// Where its key starts, after any dashes.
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
    /// From the text on each side of it. `None` in a comment, a block of text or a flow collection.
    pub fn between(before: &str, after: &str) -> Option<Self> {
        let mut above = before.rsplit('\n');
        let typed = above.next()?;
        let (current, above, below) =
            (Line::read(typed), document(above), document(after.split('\n').skip(1)));
        if typed.contains(['#', '{', '[']) {
            return None;
        }
        let (mut path, mut column) =
            (Vec::from_iter(current.value.map(|_| current.key.to_owned())), current.column);
        for line in &above {
            if line.column < column {
                line.value.filter(|value| value.split_whitespace().all(|word| word.starts_with('&')))?;
                path.insert(0, line.key.into());
                column = line.column;
            }
        }
        let in_map = |line: &&Line<'_>| line.column >= current.column;
        let opens_sibling = |line: &Line<'_>| line.column == current.column && line.opens_item;
        let earlier = above.iter().take_while(in_map).collect::<Vec<_>>();
        let first = if current.opens_item {
            Some(0)
        } else {
            earlier.iter().position(|line| opens_sibling(line)).map(|at| at + 1)
        };
        let later = below.iter().take_while(|line| in_map(line) && !opens_sibling(line));
        let siblings = earlier.iter().copied().take(first.unwrap_or(usize::MAX)).chain(later);
        let top = |key: &str| {
            let line = above.iter().chain(&below).find(|line| line.column == 0 && line.key == key);
            line.and_then(|line| line.value).unwrap_or_default().trim().trim_matches(['"', '\'']).to_owned()
        };
        Some(Self {
            object: ObjectId {
                api_version: top("apiVersion"),
                kind: top("kind"),
                namespace: None,
                name: String::new(),
            },
            path,
            in_value: current.value.is_some(),
            taken: siblings
                .filter(|line| line.column == current.column)
                .map(|line| line.key.into())
                .collect(),
            column: current.column,
        })
    }
}

/// The lines with content, up to the edge of the document.
fn document<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Line<'a>> {
    let has_content = |line: &&str| !matches!(line.trim(), "" | "-") && !line.trim_start().starts_with('#');
    lines.take_while(|line| !line.starts_with("---")).filter(has_content).map(Line::read).collect()
}
