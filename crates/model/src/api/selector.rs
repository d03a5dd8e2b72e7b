//! Label selectors in kubectl's `-l` syntax. Mirrors apimachinery's `labels/selector.go`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Labels, Problem,
    json::items,
    names::{is_label_key, is_label_value},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selector(Vec<(String, Condition)>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Condition {
    Exists,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Above(i64),
    Below(i64),
}

impl Selector {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        if text.trim().is_empty() {
            return Ok(Self(Vec::new()));
        }
        let mut is_in_parentheses = false;
        let terms = text.split(|character| {
            match character {
                '(' => is_in_parentheses = true,
                ')' => is_in_parentheses = false,
                _ => {}
            }
            character == ',' && !is_in_parentheses
        });
        let parse =
            |term: &str| requirement(term.trim()).ok_or(Problem::BadSelector { term: term.trim().into() });
        terms.map(parse).collect::<Result<_, _>>().map(Self)
    }

    /// Reads `matchLabels` and `matchExpressions`. Returns `None` if the selector is absent or malformed, and so matches nothing.
    pub fn of(selector: &Value) -> Option<Self> {
        let labels =
            selector.as_object()?.get("matchLabels").and_then(Value::as_object).into_iter().flatten();
        let labels =
            labels.map(|(key, value)| Some((key.clone(), Condition::In(vec![value.as_str()?.into()]))));
        labels.chain(items(&selector["matchExpressions"]).map(expression)).collect::<Option<_>>().map(Self)
    }

    /// Adds the requirement that a label has this value.
    pub(crate) fn require_equal(&mut self, key: &str, value: &str) {
        self.0.push((key.into(), Condition::In(vec![value.into()])));
    }

    /// Adds the requirement that a label is absent or has another value.
    pub(crate) fn require_not_equal(&mut self, key: &str, value: &str) {
        self.0.push((key.into(), Condition::NotIn(vec![value.into()])));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|(key, _)| key)
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|(key, condition)| condition.passes(labels.get(key)))
    }

    /// Whether it is sure to match all labels that `other` matches.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        self.0
            .iter()
            .all(|(key, wanted)| other.0.iter().any(|(known, given)| known == key && given.implies(wanted)))
    }

    /// The first requirement that these labels fail.
    pub(crate) fn unmet(&self, labels: &Labels) -> Option<String> {
        self.0
            .iter()
            .find(|(key, condition)| !condition.passes(labels.get(key)))
            .map(|(key, condition)| condition.written(key))
    }

    /// Each requirement, in kubectl's syntax.
    pub fn terms(&self) -> Vec<String> {
        self.0.iter().map(|(key, condition)| condition.written(key)).collect()
    }
}

impl Condition {
    fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::In(values), _) => values.iter().all(|value| other.passes(Some(value))),
            (Self::NotIn(more), Self::NotIn(fewer)) => fewer.iter().all(|value| more.contains(value)),
            _ => self == other,
        }
    }

    fn passes(&self, value: Option<&String>) -> bool {
        let number = || value.and_then(|value| value.parse::<i64>().ok());
        match self {
            Self::Exists => value.is_some(),
            Self::Absent => value.is_none(),
            Self::In(set) => value.is_some_and(|value| set.contains(value)),
            Self::NotIn(set) => value.is_none_or(|value| !set.contains(value)),
            Self::Above(bound) => number().is_some_and(|number| number > *bound),
            Self::Below(bound) => number().is_some_and(|number| number < *bound),
        }
    }

    fn written(&self, key: &str) -> String {
        match self {
            Self::Exists => key.into(),
            Self::Absent => format!("!{key}"),
            Self::In(set) if set.len() == 1 => format!("{key}={}", set.concat()),
            Self::In(set) => format!("{key} in ({})", set.join(",")),
            Self::NotIn(set) => format!("{key} notin ({})", set.join(",")),
            Self::Above(bound) => format!("{key}>{bound}"),
            Self::Below(bound) => format!("{key}<{bound}"),
        }
    }
}

fn expression(expression: &Value) -> Option<(String, Condition)> {
    let value = |value: &Value| value.as_str().filter(|text| is_label_value(text)).map(String::from);
    let values: Vec<_> = items(&expression["values"]).map(value).collect::<Option<_>>()?;
    let condition = match (expression["operator"].as_str()?, values.as_slice()) {
        ("In", [_, ..]) => Condition::In(values),
        ("NotIn", [_, ..]) => Condition::NotIn(values),
        ("Exists", []) => Condition::Exists,
        ("DoesNotExist", []) => Condition::Absent,
        ("Gt", [bound]) => Condition::Above(bound.parse().ok()?),
        ("Lt", [bound]) => Condition::Below(bound.parse().ok()?),
        _ => return None,
    };
    Some((expression["key"].as_str().filter(|key| is_label_key(key))?.into(), condition))
}

fn requirement(term: &str) -> Option<(String, Condition)> {
    if let Some(key) = term.strip_prefix('!').map(str::trim) {
        return is_label_key(key).then(|| (key.into(), Condition::Absent));
    }
    let end = term.find(|character: char| character.is_whitespace() || "=!<>(".contains(character));
    let (key, rest) = term.split_at(end.unwrap_or(term.len()));
    let rest = rest.trim_start();
    let operator =
        ["==", "=", "!=", ">", "<", "in", "notin", ""].into_iter().find(|start| rest.starts_with(start))?;
    let operand = rest[operator.len()..].trim();
    let set =
        || operand.strip_prefix('(')?.strip_suffix(')')?.split(',').map(value).collect::<Option<Vec<_>>>();
    let condition = match operator {
        "==" | "=" => Condition::In(vec![value(operand)?]),
        "!=" => Condition::NotIn(vec![value(operand)?]),
        ">" => Condition::Above(value(operand)?.parse().ok()?),
        "<" => Condition::Below(value(operand)?.parse().ok()?),
        "in" => Condition::In(set()?),
        "notin" => Condition::NotIn(set()?),
        _ if operand.is_empty() => Condition::Exists,
        _ => return None,
    };
    is_label_key(key).then(|| (key.into(), condition))
}

fn value(text: &str) -> Option<String> {
    let text = text.trim();
    is_label_value(text).then(|| text.into())
}
