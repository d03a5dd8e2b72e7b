//! What a guard's settings mean.

use serde::{Deserialize, de::DeserializeOwned};

use super::GuardAnnotations;
use crate::{
    api::{IntOrPercent, Problem, Selector, duration},
    object::Node,
};

const MAX_WAVES: usize = 20;

const MAX_SECONDS: i64 = 30 * 86_400;

/// Each node that is down is named in an annotation, whose size is limited.
pub(crate) const MAX_DOWN: usize = 200;

const ALL_NODES: IntOrPercent = IntOrPercent::Percent(100);

pub struct Policy {
    /// How many nodes are updated by the end of each wave. The last is always 100%.
    pub waves: Vec<IntOrPercent>,
    /// If there is a canary, its nodes make up the first wave.
    canary: Option<Canary>,
    /// How many seconds each wave is watched before the next.
    pub soak: i64,
    /// How many seconds a node may wait for its new pod to be ready.
    pub deadline: i64,
    promotion: Promotion,
    on_failure: OnFailure,
    max_down: IntOrPercent,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Promotion {
    Auto,
    Manual,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OnFailure {
    Rollback,
    Halt,
}

/// The nodes that have one of the names, if there are any, and match the selector.
pub struct Canary {
    names: Vec<String>,
    selector: Selector,
}

impl Policy {
    /// `max_unavailable` is the rolling update's, which is the default limit.
    pub fn of(annotations: &GuardAnnotations, max_unavailable: Option<&str>) -> Result<Self, Problem> {
        let names = read(annotations, "canary-nodes", |text| text.split(',').map(node_name).collect())?;
        let selector = read(annotations, "canary-selector", |text| {
            Selector::parse(text).ok().filter(|found| !found.is_empty())
        })?;
        let canary = (names.is_some() || selector.is_some())
            .then(|| Canary { names: names.unwrap_or_default(), selector: selector.unwrap_or_default() });
        let mut waves =
            read(annotations, "waves", waves)?.ok_or_else(|| annotations.invalid_setting("waves"))?;
        if waves.last() != Some(&ALL_NODES) || canary.is_some() && waves.len() == 1 {
            waves.push(ALL_NODES);
        }
        Ok(Self {
            waves,
            canary,
            soak: read(annotations, "soak", seconds)?.unwrap_or(60),
            deadline: read(annotations, "deadline", |text| seconds(text).filter(|seconds| *seconds > 0))?
                .unwrap_or(600),
            promotion: read(annotations, "promotion", word)?.unwrap_or(Promotion::Auto),
            on_failure: read(annotations, "on-failure", word)?.unwrap_or(OnFailure::Rollback),
            max_down: read(annotations, "max-down", node_count)?
                .or(max_unavailable.and_then(node_count))
                .unwrap_or(IntOrPercent::Count(1)),
        })
    }

    pub fn is_manual(&self) -> bool {
        self.promotion == Promotion::Manual
    }

    pub fn rolls_back(&self) -> bool {
        self.on_failure == OnFailure::Rollback
    }

    pub fn canary_of_wave(&self, wave: usize) -> Option<&Canary> {
        self.canary.as_ref().filter(|_| wave == 0)
    }

    /// How many of this many nodes may be down at once.
    pub fn limit(&self, nodes: usize) -> usize {
        self.max_down.of(nodes).clamp(1, MAX_DOWN)
    }
}

impl Canary {
    pub fn selects(&self, node: &Node) -> bool {
        (self.names.is_empty() || self.names.contains(&node.meta.name)) && self.selector.matches(&node.labels)
    }
}

fn read<T>(
    annotations: &GuardAnnotations,
    name: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, Problem> {
    annotations.get(name).map(|text| parse(text).ok_or_else(|| annotations.invalid_setting(name))).transpose()
}

fn word<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_value(text.into()).ok()
}

fn node_name(text: &str) -> Option<String> {
    Some(text.trim()).filter(|name| !name.is_empty() && !name.contains(char::is_whitespace)).map(Into::into)
}

fn node_count(text: &str) -> Option<IntOrPercent> {
    IntOrPercent::parse(text)
        .filter(|amount| matches!(amount, IntOrPercent::Count(1..) | IntOrPercent::Percent(1..=100)))
}

/// Counts must grow, and so must percentages. Whether a count exceeds a percentage depends on the fleet, so
/// that is not checked.
fn waves(text: &str) -> Option<Vec<IntOrPercent>> {
    let all: Vec<_> = text.split(',').take(MAX_WAVES + 1).map(node_count).collect::<Option<_>>()?;
    let grows = |earlier: &IntOrPercent, later: &IntOrPercent| match (earlier, later) {
        (IntOrPercent::Count(low), IntOrPercent::Count(high))
        | (IntOrPercent::Percent(low), IntOrPercent::Percent(high)) => low < high,
        _ => *earlier != ALL_NODES,
    };
    let is_ordered =
        all.iter().enumerate().all(|(at, later)| all.iter().take(at).all(|earlier| grows(earlier, later)));
    (is_ordered && all.len() <= MAX_WAVES).then_some(all)
}

fn seconds(text: &str) -> Option<i64> {
    duration::parse_whole_seconds(text).filter(|seconds| *seconds <= MAX_SECONDS)
}
