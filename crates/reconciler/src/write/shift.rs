//! From a step and its dry run to what a forecast is made from.

use rollcall_model::{
    change::{Impact, Propagation},
    forecast::{Shift, Shifts},
};
use serde::Deserialize;
use serde_json::Value;

use super::step::{Intent, Step};
use crate::cache;

/// Adds the step to `shifts` if it can bear on pods, and returns its impact if it is a workload's.
pub fn note(step: &Step, stored: &Value, shifts: &mut Shifts) -> Option<Impact> {
    let propagation = if let Intent::Delete(propagation) = step.intent { Some(propagation) } else { None };
    let objects = (step.live.as_ref(), propagation.is_none().then_some(stored));
    if step.id.is_node() {
        shifts.nodes.extend(shift(objects, |node| Deserialize::deserialize(node).ok().map(cache::node)));
    } else if step.id.is("", "Pod") {
        shifts.pods.extend(shift(objects, cache::pod));
    } else {
        shifts.configs.extend(shift(objects, cache::config));
    }
    let workload = shift(objects, cache::workload)?;
    let strategies =
        [&workload.before, &workload.after].map(|workload| workload.as_ref().map(|found| &found.strategy));
    if objects.0.map(|live| &live["spec"]) == objects.1.map(|stored| &stored["spec"])
        && strategies[0] == strategies[1]
    {
        return None;
    }
    let impact = Impact::of(&workload, propagation);
    shifts.workloads.extend((propagation != Some(Propagation::Orphan)).then_some(workload));
    impact
}

/// `None` if either object cannot be read.
fn shift<T>(
    (before, after): (Option<&Value>, Option<&Value>),
    read: fn(&Value) -> Option<T>,
) -> Option<Shift<T>> {
    let read = |object: Option<&Value>| object.map_or(Some(None), |object| read(object).map(Some));
    Some(Shift { before: read(before)?, after: read(after)? })
}
