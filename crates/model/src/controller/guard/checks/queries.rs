//! The PromQL that the checks of one DaemonSet come to.

use std::collections::BTreeMap;

use super::definitions::{Definition, Definitions, Unit};
use crate::{
    api::{Kind, Name, Problem},
    cache::{PodNameMatcher, Snapshot},
    controller::guard::{
        comparison::{Comparison, MAX_NAMED_NODES},
        nodes::RolloutNodes,
    },
    object::{
        Workload,
        guard::{CheckLimit, Limit, Policy, State},
    },
};

const MAX_NAME_BYTES: usize = 253;

pub struct RolloutQueries {
    /// The hash of the revision that is judged.
    pub revision: String,
    /// When the rollout started. It is `None` if there is none to judge, and then all nodes count as the others.
    pub started: Option<i64>,
    /// The time at which to ask for the old revision's values.
    pub baseline: Option<i64>,
    /// The time to ask about: the present, or the moment at which the revision failed.
    pub at: i64,
    pub checks: Vec<CheckQueries>,
}

/// Each query gives at most one value. A check that the console does not know has none.
#[derive(Default)]
pub struct CheckQueries {
    pub name: String,
    pub limit: Option<Limit>,
    pub(super) floor: f64,
    pub unit: Unit,
    pub is_of_nodes: bool,
    /// For the updated nodes, or the whole cluster.
    pub updated: Option<String>,
    pub others: Option<String>,
    /// For the same as `updated`, to be asked about the time of the baseline.
    pub before: Option<String>,
}

/// The names of some nodes, each with the name of the DaemonSet's pod there.
type Sample = BTreeMap<String, String>;

impl RolloutQueries {
    /// The queries of the checks that the DaemonSet's guard names.
    pub fn of_guard(
        snapshot: &Snapshot<'_>,
        daemon_set: &Workload,
        definitions: &Definitions,
    ) -> Option<Self> {
        let (policy, _) = Policy::with_defaults_for_malformed(&daemon_set.marks, None);
        if policy.checks.is_empty() {
            return None;
        }
        Self::of(snapshot, daemon_set, &policy, definitions)
    }

    /// The queries for a user's page: of the guard's checks, or of all that the console knows. Prometheus knows no
    /// users, so a check's values are for those who may list the DaemonSet's pods and the nodes.
    pub fn for_user(
        snapshot: &Snapshot<'_>,
        name: &Name,
        definitions: &Definitions,
        wants_all: bool,
    ) -> Result<Self, Problem> {
        let daemon_set = snapshot.daemon_set(name)?;
        snapshot.access.check(Kind::Pods, Some(&name.namespace))?;
        snapshot.access.check(Kind::ControllerRevisions, Some(&name.namespace))?;
        snapshot.access.check(Kind::Nodes, None)?;
        let (mut policy, _) = Policy::with_defaults_for_malformed(&daemon_set.marks, None);
        if wants_all {
            policy.checks =
                definitions.names().map(|name| CheckLimit { name: name.clone(), limit: None }).collect();
        }
        Self::of(snapshot, daemon_set, &policy, definitions).ok_or(Problem::NoReadings)
    }

    fn of(
        snapshot: &Snapshot<'_>,
        daemon_set: &Workload,
        policy: &Policy,
        definitions: &Definitions,
    ) -> Option<Self> {
        let current = snapshot.index.current_revision(daemon_set)?;
        let state = daemon_set.guard_state().ok()?.filter(|state| state.is_about(daemon_set, current));
        let nodes = RolloutNodes::of(snapshot.index, daemon_set, current, policy, snapshot.now);
        let idle = State { started: snapshot.now, ..State::default() };
        let judged = state.as_ref().filter(|state| state.phase.is_in_waves() || state.case.is_some());
        let [mut updated, mut others] = Comparison::of(&nodes, judged.unwrap_or(&idle)).samples();
        let case = judged.and_then(|state| state.case.as_ref());
        // After a rollback the current revision is the old one again.
        if judged.is_none_or(|state| state.phase.is_rollback()) {
            others = std::mem::take(&mut updated);
        }
        let pod_names = PodNameMatcher::of(snapshot.index, daemon_set);
        if let Some(case) = case {
            // Whoever may edit the DaemonSet could have written the case.
            let own =
                case.updated.clone().into_iter().filter(|(node, pod)| is_name(node) && pod_names.has(pod));
            updated = own.take(MAX_NAMED_NODES).collect();
            others.retain(|node, _| !updated.contains_key(node));
        }

        let all_pods = pod_names.pattern().replace(r"\.", "[.]").replace(r"\-", "-");
        let names = Names { namespace: &daemon_set.meta.namespace, all_pods, updated, others };
        let queries = |CheckLimit { name, limit }: &CheckLimit| match definitions.get(name) {
            Some(definition) => names.queries(definition, *limit),
            None => CheckQueries { name: name.clone(), ..CheckQueries::default() },
        };
        Some(Self {
            revision: judged.map(|state| state.revision.clone()).unwrap_or_default(),
            started: judged.map(|state| state.started),
            baseline: judged.map(|state| state.window().baseline),
            at: case.map_or(snapshot.now, |case| case.at),
            checks: policy.checks.iter().map(queries).collect(),
        })
    }
}

struct Names<'a> {
    namespace: &'a str,
    /// A regular expression for the DaemonSet's pods, those that have gone included.
    all_pods: String,
    updated: Sample,
    others: Sample,
}

impl Names<'_> {
    fn queries(&self, definition: &Definition, limit: Option<Limit>) -> CheckQueries {
        let is_of_nodes = definition.is_of_nodes();
        let on = |sample: &Sample, query: &str, pods: &str| {
            (!is_of_nodes || !sample.is_empty()).then(|| self.fill(query, &any_of(sample.keys()), pods))
        };
        let present = |sample: &Sample| on(sample, &definition.query, &any_of(sample.values()));
        CheckQueries {
            name: definition.name.clone(),
            limit: limit.or(Some(definition.limit)),
            floor: definition.floor,
            unit: definition.unit,
            is_of_nodes,
            updated: present(&self.updated),
            others: present(&self.others).filter(|_| is_of_nodes),
            before: on(
                &self.updated,
                definition.before.as_ref().unwrap_or(&definition.query),
                &self.all_pods,
            ),
        }
    }

    /// The series that come back are averaged, and the line break ends a comment in the query.
    fn fill(&self, query: &str, nodes: &str, pods: &str) -> String {
        let filled = query
            .replace("$namespace", self.namespace)
            .replace("$nodes", &format!("({nodes})"))
            .replace("$pods", &format!("({pods})"));
        format!("avg({filled}\n)")
    }
}

/// A regular expression without quotes or backslashes, which therefore means the same in any PromQL string.
/// A text that is not the name of an object is left out.
fn any_of<'a>(names: impl Iterator<Item = &'a String>) -> String {
    Vec::from_iter(names.filter(|name| is_name(name)).map(|name| name.replace('.', "[.]"))).join("|")
}

fn is_name(text: &str) -> bool {
    text.len() <= MAX_NAME_BYTES
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte))
}
