//! The metric checks that a guard names, as in `cpu=2x,apiserver-errors=0.01,memory`.

use serde::{Deserialize, Serialize};

use crate::api::Quantity;

/// Each check costs Prometheus a few queries every few seconds.
const MAX_CHECKS: usize = 10;
const MAX_NAME_BYTES: usize = 63;

#[derive(Clone, Debug, PartialEq)]
pub struct CheckLimit {
    pub name: String,
    /// Without one, the limit in the check's definition applies.
    pub limit: Option<Limit>,
}

/// A check passes while its value is at most this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Value(f64),
    /// This many times the value under the old revision.
    Times(f64),
}

impl Limit {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        match text.trim().strip_suffix('x') {
            Some(factor) => number(factor).filter(|factor| *factor > 0.0).map(Self::Times),
            None => number(text.trim())
                .or_else(|| Some(Quantity::parse(text.trim())?.approximately()))
                .map(Self::Value),
        }
    }
}

pub(crate) fn parse_checks(text: &str) -> Option<Vec<CheckLimit>> {
    let mut checks: Vec<CheckLimit> = Vec::new();
    for item in text.split(',').filter(|item| !item.trim().is_empty()) {
        let (name, limit) = match item.split_once('=') {
            Some((name, limit)) => (name.trim(), Some(Limit::parse(limit)?)),
            None => (item.trim(), None),
        };
        if !is_check_name(name) || checks.len() == MAX_CHECKS || checks.iter().any(|check| check.name == name)
        {
            return None;
        }
        checks.push(CheckLimit { name: name.into(), limit });
    }
    Some(checks)
}

pub(crate) fn is_check_name(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    (1..=MAX_NAME_BYTES).contains(&text.len()) && text.bytes().all(is_allowed)
}
