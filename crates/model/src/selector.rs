//! Label selectors in kubectl's `-l` syntax. Mirrors apimachinery's `labels/selector.go`.

use serde::{Deserialize, Serialize};

use crate::{
    names::{is_label_key, is_label_value},
    problem::Problem,
    record::Labels,
};

#[derive(Debug)]
pub struct Selector(Vec<(String, Test)>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expression {
    pub key: String,
    pub operator: String,
    pub values: Vec<String>,
}

#[derive(Debug)]
enum Test {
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
        let mut in_set = false;
        let terms = text.split(|character| {
            in_set = character == '(' || in_set && character != ')';
            character == ',' && !in_set
        });
        let parse =
            |term: &str| requirement(term.trim()).ok_or(Problem::BadSelector { term: term.trim().into() });
        terms.map(parse).collect::<Result<_, _>>().map(Self)
    }

    /// From `matchExpressions`. `None` if any of them is malformed.
    pub fn of_expressions(expressions: &[Expression]) -> Option<Self> {
        let requirement = |Expression { key, operator, values }: &Expression| {
            let test = match (operator.as_str(), values.as_slice()) {
                ("In", [_, ..]) => Test::In(values.clone()),
                ("NotIn", [_, ..]) => Test::NotIn(values.clone()),
                ("Exists", []) => Test::Exists,
                ("DoesNotExist", []) => Test::Absent,
                ("Gt", [bound]) => Test::Above(bound.parse().ok()?),
                ("Lt", [bound]) => Test::Below(bound.parse().ok()?),
                _ => return None,
            };
            (is_label_key(key) && values.iter().all(|value| is_label_value(value)))
                .then(|| (key.clone(), test))
        };
        expressions.iter().map(requirement).collect::<Option<_>>().map(Self)
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|(key, test)| {
            let value = labels.get(key);
            let number = || value.and_then(|value| value.parse::<i64>().ok());
            match test {
                Test::Exists => value.is_some(),
                Test::Absent => value.is_none(),
                Test::In(set) => value.is_some_and(|value| set.contains(value)),
                Test::NotIn(set) => value.is_none_or(|value| !set.contains(value)),
                Test::Above(bound) => number().is_some_and(|number| number > *bound),
                Test::Below(bound) => number().is_some_and(|number| number < *bound),
            }
        })
    }
}

fn requirement(term: &str) -> Option<(String, Test)> {
    if let Some(key) = term.strip_prefix('!').map(str::trim) {
        return is_label_key(key).then(|| (key.into(), Test::Absent));
    }
    let end = term.find(|character: char| character.is_whitespace() || "=!<>(".contains(character));
    let (key, rest) = term.split_at(end.unwrap_or(term.len()));
    let rest = rest.trim_start();
    let operator =
        ["==", "=", "!=", ">", "<", "in", "notin", ""].into_iter().find(|start| rest.starts_with(start))?;
    let operand = rest[operator.len()..].trim();
    let set =
        || operand.strip_prefix('(')?.strip_suffix(')')?.split(',').map(value).collect::<Option<Vec<_>>>();
    let test = match operator {
        "==" | "=" => Test::In(vec![value(operand)?]),
        "!=" => Test::NotIn(vec![value(operand)?]),
        ">" => Test::Above(value(operand)?.parse().ok()?),
        "<" => Test::Below(value(operand)?.parse().ok()?),
        "in" => Test::In(set()?),
        "notin" => Test::NotIn(set()?),
        _ => operand.is_empty().then_some(Test::Exists)?,
    };
    is_label_key(key).then(|| (key.into(), test))
}

fn value(text: &str) -> Option<String> {
    let text = text.trim();
    is_label_value(text).then(|| text.into())
}
