//! What each DaemonSet's pods use now, summed by pool.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::report::nodes_by_pool;
use crate::{
    api::{Kind, Name, Problem, Resource, WorkloadKind},
    cache::{PoolLabels, Snapshot},
    view::{
        events::Subject,
        grouping::GroupName,
        usage::{Query, RANGES, Source, UsageTarget},
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoolUse {
    pub source: Source,
    /// A DaemonSet has no row for a pool in which none of its pods has a reading. They are sorted by pool and name.
    pub rows: Vec<AgentUse>,
    /// How many pods have no reading, and so are in no sum.
    pub unmeasured: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentUse {
    pub agent: Name,
    pub pool: GroupName,
    /// CPU in cores, and memory in bytes.
    pub used: [f64; 2],
}

/// What to ask a source of metrics for each DaemonSet.
pub struct UseTargets {
    pub agents: Vec<(Name, UsageTarget)>,
    pools_by_node: HashMap<String, GroupName>,
}

impl UseTargets {
    /// `label` and `named` are those of the report.
    pub fn of(snapshot: &Snapshot<'_>, label: &str, named: usize) -> Result<Self, Problem> {
        snapshot.access.check(Kind::Nodes, None)?;
        let mut agents = Vec::new();
        for daemon_set in snapshot.daemon_sets_with_pods() {
            let name = Name::of(&daemon_set.meta);
            let subject = Subject::Workload(WorkloadKind::DaemonSet, name.clone());
            let query = Query { subject, container: String::new(), range: RANGES[0] };
            agents.push((name, UsageTarget::of(snapshot, &query)?));
        }
        let mut pools_by_node = HashMap::new();
        for (pool, nodes) in nodes_by_pool(snapshot, &PoolLabels::new(snapshot.index, label), named) {
            pools_by_node.extend(nodes.iter().map(|(node, _)| (node.node().meta.name.clone(), pool.clone())));
        }
        Ok(Self { agents, pools_by_node })
    }

    /// `readings` has an entry for each of `agents`: its pods' CPU and memory, by the pod's name.
    pub fn sum(&self, source: Source, readings: &[[HashMap<String, f64>; 2]]) -> PoolUse {
        let mut total = PoolUse { source, rows: Vec::new(), unmeasured: 0 };
        for ((agent, target), [cpu, memory]) in self.agents.iter().zip(readings) {
            let mut sums: BTreeMap<&GroupName, [f64; 2]> = BTreeMap::new();
            for (name, pod) in &target.pods {
                match (self.pools_by_node.get(&pod.node), cpu.get(name), memory.get(name)) {
                    (Some(pool), Some(cpu), Some(memory)) => {
                        let [cpu_sum, memory_sum] = sums.entry(pool).or_default();
                        *cpu_sum += cpu;
                        *memory_sum += memory;
                    }
                    _ => total.unmeasured += 1,
                }
            }
            let row =
                |(pool, used): (&GroupName, _)| AgentUse { agent: agent.clone(), pool: pool.clone(), used };
            total.rows.extend(sums.into_iter().map(row));
        }
        total.rows.sort_by(|left, right| left.key().cmp(&right.key()));
        total
    }
}

impl AgentUse {
    fn key(&self) -> (&GroupName, &str, &str) {
        (&self.pool, &self.agent.namespace, &self.agent.name)
    }
}

impl PoolUse {
    /// The use of one DaemonSet in the pool, or of all. It is `None` if no such pod has a reading.
    pub fn of(&self, pool: &GroupName, agent: Option<&Name>, resource: Resource) -> Option<f64> {
        let first = agent.map_or((pool, "", ""), |agent| (pool, &agent.namespace, &agent.name));
        let rows = self.rows.iter().skip(self.rows.partition_point(|row| row.key() < first));
        let rows = rows.take_while(|row| row.pool == *pool && agent.is_none_or(|agent| row.agent == *agent));
        rows.map(|row| row.used[resource as usize]).reduce(|sum, used| sum + used)
    }
}
