//! Which taints a pod puts up with, and for how long.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Maker, Placement, Reason};
use crate::{
    document::items,
    record::Node,
    taint::{AUTOMATIC, NO_EXECUTE, NO_SCHEDULE, Taint},
};

/// What the DefaultTolerationSeconds admission plugin gives, unless the cluster sets another.
const DEFAULT_SECONDS: i64 = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Toleration {
    /// An empty key or effect matches any.
    of: Taint,
    any_value: bool,
    pub seconds: Option<i64>,
    /// It is not in the template.
    pub automatic: bool,
}

/// What a node's NoExecute taints do to a pod that runs there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Eviction<'a> {
    Untolerated(&'a Taint),
    After(i64, &'a Taint),
}

pub(super) fn all(spec: &Value, maker: Maker) -> Vec<Toleration> {
    let read = |found: &Value| Toleration {
        of: Taint::of(found),
        any_value: found["operator"] == "Exists",
        seconds: found["tolerationSeconds"].as_i64(),
        automatic: false,
    };
    let mut all: Vec<_> = items(&spec["tolerations"]).map(read).collect();
    let automatic = |effect: &'static str, seconds| {
        move |name| Toleration {
            of: Taint { key: format!("{AUTOMATIC}{name}"), value: String::new(), effect: effect.into() },
            any_value: true,
            seconds,
            automatic: true,
        }
    };
    let sick = ["not-ready", "unreachable"];
    match maker {
        Maker::Nobody => {}
        Maker::Other => {
            for added in sick.map(automatic(NO_EXECUTE, Some(DEFAULT_SECONDS))) {
                if !all.iter().any(|own| own.names(&added.of)) {
                    all.push(added);
                }
            }
        }
        Maker::DaemonSet => {
            let offline = (spec["hostNetwork"] == true).then_some("network-unavailable");
            let strained = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
            let strained = strained.into_iter().chain(offline).map(automatic(NO_SCHEDULE, None));
            for added in sick.map(automatic(NO_EXECUTE, None)).into_iter().chain(strained) {
                // The controller overwrites its twins, which so lose their seconds.
                all.iter_mut()
                    .filter(|own| own.any_value && own.of == added.of)
                    .for_each(|own| own.seconds = None);
                all.push(added);
            }
        }
    }
    all
}

impl Toleration {
    fn names(&self, taint: &Taint) -> bool {
        (self.of.key.is_empty() || self.of.key == taint.key)
            && (self.of.effect.is_empty() || self.of.effect == taint.effect)
    }

    fn matches(&self, taint: &Taint) -> bool {
        self.names(taint) && (self.any_value || self.of.value == taint.value)
    }
}

/// `key=value:Effect`, with `*` for any key. A part that is left out matches anything.
impl fmt::Display for Toleration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", if self.of.key.is_empty() { "*" } else { "" }, self.of)
    }
}

impl Placement {
    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|toleration| toleration.matches(taint))
    }

    /// Whether this is a NoExecute taint that is tolerated only in its NoSchedule form.
    pub(crate) fn mistakes_effect_of(&self, taint: &Taint) -> bool {
        let milder = || Taint { effect: NO_SCHEDULE.into(), ..taint.clone() };
        taint.effect == NO_EXECUTE
            && !self.tolerates(taint)
            && self.tolerations.iter().any(|own| !own.automatic && own.matches(&milder()))
    }

    /// Mirrors `taint_eviction.go`: each taint takes its first toleration, and the shortest of those counts.
    pub(crate) fn eviction<'a>(&self, node: &'a Node) -> Option<Eviction<'a>> {
        let mut timers = Vec::new();
        for taint in node.taints.iter().filter(|taint| taint.effect == NO_EXECUTE) {
            let Some(first) = self.tolerations.iter().find(|toleration| toleration.matches(taint)) else {
                return Some(Eviction::Untolerated(taint));
            };
            timers.extend(first.seconds.map(|seconds| (seconds.max(0), taint)));
        }
        timers.into_iter().min().map(|(seconds, taint)| Eviction::After(seconds, taint))
    }
}

impl Eviction<'_> {
    pub fn reason(self) -> Reason {
        match self {
            Self::Untolerated(taint) => Reason::Taint { taint: taint.to_string() },
            Self::After(seconds, taint) => Reason::TolerationEnds { taint: taint.to_string(), seconds },
        }
    }
}
