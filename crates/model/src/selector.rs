//! Label selectors in kubectl's `-l` syntax. Mirrors apimachinery's `labels/selector.go`.

use crate::{problem::Problem, record::Labels};

#[derive(Debug)]
pub struct Selector(Vec<(String, Test)>);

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
        return is_key(key).then(|| (key.into(), Test::Absent));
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
    is_key(key).then(|| (key.into(), test))
}

fn value(text: &str) -> Option<String> {
    let text = text.trim();
    (text.is_empty() || is_name(text)).then(|| text.into())
}

fn is_key(key: &str) -> bool {
    let is_dns_label =
        |label: &str| is_word(label, "-") && !label.contains(|letter: char| letter.is_uppercase());
    match key.split_once('/') {
        Some((prefix, name)) => prefix.len() <= 253 && prefix.split('.').all(is_dns_label) && is_name(name),
        None => is_name(key),
    }
}

fn is_name(text: &str) -> bool {
    text.len() <= 63 && is_word(text, "-_.")
}

/// Letters and digits, with `inner` characters allowed except at the ends.
fn is_word(text: &str, inner: &str) -> bool {
    let alphanumeric = |character: char| character.is_ascii_alphanumeric();
    text.starts_with(alphanumeric)
        && text.ends_with(alphanumeric)
        && text.chars().all(|character| alphanumeric(character) || inner.contains(character))
}
