//! What a guard's settings mean.

use super::Marks;
use crate::{amount::Amount, problem::Problem, record::Node, selector::Selector};

const MAX_WAVES: usize = 20;
const MAX_SECONDS: i64 = 30 * 86_400;
/// Each is named in an annotation, whose size is limited.
pub(super) const MAX_DOWN: usize = 200;
const EVERYTHING: Amount = Amount::Percent(100);

pub struct Policy {
    /// Cumulative. The last is 100%.
    pub waves: Vec<Amount>,
    /// Stands in for the first wave.
    pub canary: Option<Canary>,
    pub soak: i64,
    pub deadline: i64,
    pub is_manual: bool,
    pub rolls_back: bool,
    max_down: Amount,
}

/// The nodes that have one of the names, if there are any, and match the selector.
pub struct Canary {
    names: Vec<String>,
    selector: Selector,
}

impl Policy {
    /// `max_unavailable` is the rolling update's, which is the default limit.
    pub fn of(marks: &Marks, max_unavailable: Option<&str>) -> Result<Self, Problem> {
        let either = |usual: &'static str, other: &'static str| {
            move |text: &str| [usual, other].contains(&text).then_some(text == other)
        };
        let names = read(marks, "canary-nodes", |text| text.split(',').map(node_name).collect())?;
        let selector = read(marks, "canary-selector", |text| {
            Selector::parse(text).ok().filter(|found| !found.is_empty())
        })?;
        let canary = (names.is_some() || selector.is_some())
            .then(|| Canary { names: names.unwrap_or_default(), selector: selector.unwrap_or_default() });
        let mut waves = read(marks, "waves", waves)?.ok_or_else(|| marks.flaw("waves"))?;
        if waves.last() != Some(&EVERYTHING) || canary.is_some() && waves.len() == 1 {
            waves.push(EVERYTHING);
        }
        Ok(Self {
            waves,
            canary,
            soak: read(marks, "soak", seconds)?.unwrap_or(60),
            deadline: read(marks, "deadline", |text| seconds(text).filter(|seconds| *seconds > 0))?
                .unwrap_or(600),
            is_manual: read(marks, "promotion", either("auto", "manual"))? == Some(true),
            rolls_back: read(marks, "on-failure", either("rollback", "halt"))? != Some(true),
            max_down: read(marks, "max-down", share)?
                .or(max_unavailable.and_then(share))
                .unwrap_or(Amount::Count(1)),
        })
    }

    pub fn limit(&self, nodes: usize) -> usize {
        self.max_down.of(nodes).clamp(1, MAX_DOWN)
    }
}

impl Canary {
    pub fn takes(&self, node: &Node) -> bool {
        (self.names.is_empty() || self.names.contains(&node.meta.name)) && self.selector.matches(&node.labels)
    }
}

fn read<T>(marks: &Marks, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, Problem> {
    marks.get(name).map(|text| parse(text).ok_or_else(|| marks.flaw(name))).transpose()
}

fn node_name(text: &str) -> Option<String> {
    Some(text.trim()).filter(|name| !name.is_empty() && !name.contains(char::is_whitespace)).map(Into::into)
}

fn share(text: &str) -> Option<Amount> {
    Amount::parse(text).filter(|amount| matches!(amount, Amount::Count(1..) | Amount::Percent(1..=100)))
}

/// Counts must grow, and so must percentages. Between the two that depends on the fleet.
fn waves(text: &str) -> Option<Vec<Amount>> {
    let all: Vec<_> = text.split(',').take(MAX_WAVES + 1).map(share).collect::<Option<_>>()?;
    let grows = |earlier: &Amount, later: &Amount| match (earlier, later) {
        (Amount::Count(low), Amount::Count(high)) | (Amount::Percent(low), Amount::Percent(high)) => {
            low < high
        }
        _ => *earlier != EVERYTHING,
    };
    let is_ordered =
        all.iter().enumerate().all(|(at, later)| all.iter().take(at).all(|earlier| grows(earlier, later)));
    (is_ordered && all.len() <= MAX_WAVES).then_some(all)
}

/// As in `90s` and `1h30m`.
fn seconds(text: &str) -> Option<i64> {
    if text == "0" {
        return Some(0);
    }
    let part = |part: &str| {
        let units = [("s", 1), ("m", 60), ("h", 3600)];
        let (digits, unit) =
            units.into_iter().find_map(|(sign, unit)| Some((part.strip_suffix(sign)?, unit)))?;
        Some(i64::from(digits.parse::<u32>().ok()?) * unit)
    };
    let total =
        text.split_inclusive(['s', 'm', 'h']).try_fold(0_i64, |sum, text| sum.checked_add(part(text)?))?;
    (!text.is_empty() && total <= MAX_SECONDS).then_some(total)
}
