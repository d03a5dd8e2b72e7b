//! From a step and its dry run to what a forecast is made from.

use rollcall_model::change::{
    Impact, Propagation,
    forecast::{BeforeAfter, ChangedObjects},
};
use serde::Deserialize;
use serde_json::Value;

use super::step::{Intent, Step};
use crate::cache::parse;

/// Adds the step to `changed` if it can affect pods, and returns its impact if the object is a workload.
pub fn add_step(step: &Step, stored: &Value, changed: &mut ChangedObjects) -> Option<Impact> {
    let before = step.live.as_ref();
    let (after, propagation) = match step.intent {
        Intent::Delete(propagation) => (None, Some(propagation)),
        _ => (Some(stored), None),
    };
    if step.id.is_node() {
        let parse_node = |node: &Value| Deserialize::deserialize(node).ok().map(parse::node);
        changed.nodes.extend(parse_both(before, after, parse_node));
    } else if step.id.is("", "Pod") {
        changed.pods.extend(parse_both(before, after, parse::pod));
    } else {
        changed.configs.extend(parse_both(before, after, parse::config));
    }

    let workload = parse_both(before, after, parse::workload)?;
    let has_same_spec = before.map(|object| &object["spec"]) == after.map(|object| &object["spec"]);
    // A guard is set by annotations, so the strategy can change while the spec does not.
    let has_same_strategy = workload.before.as_ref().map(|record| &record.strategy)
        == workload.after.as_ref().map(|record| &record.strategy);
    let has_same_canary = ["canary-nodes", "canary-selector"].into_iter().all(|setting| {
        let key = format!("rollcall.internal/{setting}");
        before.map(|object| &object["metadata"]["annotations"][&key])
            == after.map(|object| &object["metadata"]["annotations"][&key])
    });
    if has_same_spec && has_same_strategy && has_same_canary {
        return None;
    }
    let impact = Impact::of(&workload, propagation);
    if propagation != Some(Propagation::Orphan) {
        changed.workloads.push(workload);
    }
    impact
}

/// Returns `None` if either object is there and cannot be parsed.
fn parse_both<T>(
    before: Option<&Value>,
    after: Option<&Value>,
    parse: impl Fn(&Value) -> Option<T>,
) -> Option<BeforeAfter<T>> {
    let parse_if_present = |object: Option<&Value>| match object {
        Some(object) => parse(object).map(Some),
        None => Some(None),
    };
    Some(BeforeAfter { before: parse_if_present(before)?, after: parse_if_present(after)? })
}
