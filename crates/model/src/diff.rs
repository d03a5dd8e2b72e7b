//! The difference between two versions of an object, as lines of YAML.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use crate::{
    document::{ObjectId, authored},
    manifest::to_yaml,
};

const CONTEXT_LINES: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Line {
    Same(String),
    Added(String),
    Removed(String),
    /// Unchanged lines were left out here.
    Gap,
}

/// Compares the authored parts. A Secret's values are replaced first, so that no diff holds them.
pub fn between(before: Option<&Value>, after: &Value) -> Vec<Line> {
    let (mut before, mut after) = (before.map(authored), authored(after));
    if ObjectId::of(&after).is("", "Secret") {
        let unmasked = before.clone().unwrap_or_default();
        mask(&mut after, |field, key, value| unmasked[field].get(key).is_some_and(|old| old != value));
        before.iter_mut().for_each(|before| mask(before, |_, _, _| false));
    }
    let (before, after) = (before.as_ref().map(to_yaml).unwrap_or_default(), to_yaml(&after));
    let diff = TextDiff::from_lines(&before, &after);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        if hunk.first().is_some_and(|first| first.old_range().start > 0) {
            lines.push(Line::Gap);
        }
        lines.extend(hunk.iter().flat_map(|operation| diff.iter_changes(operation)).map(|change| {
            let text = change.value().trim_end_matches('\n').to_owned();
            match change.tag() {
                ChangeTag::Equal => Line::Same(text),
                ChangeTag::Insert => Line::Added(text),
                ChangeTag::Delete => Line::Removed(text),
            }
        }));
    }
    lines
}

fn mask(secret: &mut Value, changed: impl Fn(&str, &str, &Value) -> bool) {
    for field in ["data", "stringData"] {
        match secret.get_mut(field) {
            Some(Value::Object(values)) => {
                for (key, value) in values {
                    *value = if changed(field, key, value) {
                        "•••••• *"
                    } else {
                        "••••••"
                    }
                    .into();
                }
            }
            Some(other) => *other = "••••••".into(),
            None => {}
        }
    }
}

impl std::fmt::Display for Line {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Same(text) => write!(formatter, "  {text}"),
            Self::Added(text) => write!(formatter, "+ {text}"),
            Self::Removed(text) => write!(formatter, "- {text}"),
            Self::Gap => write!(formatter, "  ⋯"),
        }
    }
}
