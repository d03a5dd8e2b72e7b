//! The queries for Prometheus, over cAdvisor's series.

use super::{Curve, RANGES, UsageTarget};
use crate::{api::Resource, view::events::Subject};

const POINTS: u32 = 180;

/// Long enough for two scrapes a minute apart, whatever their jitter.
const WINDOW: &str = "3m";

/// The times that a chart has values for. They are multiples of the step, so that a refresh moves no point.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: i64,
    pub end: i64,
    pub step: i64,
}

impl Span {
    pub fn times(self) -> Vec<i64> {
        (self.start..=self.end).step_by(self.step as usize).collect()
    }
}

impl UsageTarget {
    fn range(&self) -> u32 {
        self.query.range.clamp(RANGES[0], RANGES[RANGES.len() - 1])
    }

    pub fn span(&self, now: i64) -> Span {
        let step = i64::from(self.range() / POINTS);
        let end = now - now % step;
        Span { start: end - i64::from(POINTS) * step, end, step }
    }

    /// Each gives at most one series.
    pub fn curves(&self, resource: Resource) -> Vec<(Curve, String)> {
        let pods = self.current(resource);
        match &self.query.subject {
            Subject::Node(name) => {
                let own = |on: &str| format!("sum({})", by_container(resource, on));
                let of_pods = self.sees_all_pods.then(|| (Curve::Pods, self.on_node(name, own)));
                [(Curve::Total, pods)].into_iter().chain(of_pods).collect()
            }
            _ if self.pod_names.is_none() => vec![(Curve::Total, pods)],
            _ => [(Curve::Median, 0.5), (Curve::Low, 0.1), (Curve::High, 0.9), (Curve::Highest, 1.0)]
                .map(|(curve, rank)| (curve, format!("quantile({rank}, {pods})")))
                .into(),
        }
    }

    /// A series for each pod, with the label `pod`, or one for the node.
    pub fn current(&self, resource: Resource) -> String {
        match (&self.query.subject, self.query.container.as_str()) {
            (Subject::Node(name), _) => {
                self.on_node(name, |on| format!("max({})", reading(resource, &format!(r#"{on},id="/""#))))
            }
            (_, "") => format!("sum by (pod) ({})", by_container(resource, &self.pods())),
            (_, container) => {
                let own = format!("{},container={}", self.pods(), quote(container));
                format!("sum by (pod) ({})", by_container(resource, &own))
            }
        }
    }

    /// By `container`, over the range: what 19 in 20 pods stay under, at their peak for memory and 95% of the time
    /// for CPU.
    pub fn need(&self, resource: Resource) -> String {
        let (range, own) = (self.range(), containers(&self.pods()));
        let by_pod = match resource {
            Resource::Cpu => {
                format!(
                    "quantile_over_time(0.95, ({})[{range}s:{}s])",
                    reading(resource, &own),
                    range / POINTS
                )
            }
            Resource::Memory => format!("max_over_time({}{{{own}}}[{range}s])", metric(resource)),
        };
        format!("quantile by (container) (0.95, max by (pod, container) ({by_pod}))")
    }

    /// For how many seconds of the range there is any data.
    pub fn observed(&self) -> String {
        let (range, step) = (self.range(), self.range() / POINTS);
        format!("{step} * count_over_time(count({})[{range}s:{step}s])", self.current(Resource::Memory))
    }

    fn pods(&self) -> String {
        let Subject::Workload(_, name) = &self.query.subject else { return r#"pod="/""#.into() };
        let pods = self.pod_names.as_ref().map_or(format!("pod={}", quote(&name.name)), |pod_names| {
            let lookalikes: Vec<_> = pod_names.lookalikes.iter().map(|name| regex::escape(name)).collect();
            format!("pod=~{},pod!~{}", quote(&pod_names.pattern()), quote(&lookalikes.join("|")))
        });
        format!("namespace={},{pods}", quote(&name.namespace))
    }

    /// Which label names the node depends on how Prometheus was set up. The first that has data counts.
    fn on_node(&self, name: &str, query: impl Fn(&str) -> String) -> String {
        let labels = [("node", name), ("instance", name), ("kubernetes_io_hostname", &self.hostname)];
        labels.map(|(label, value)| query(&format!("{label}={}", quote(value)))).join(" or ")
    }
}

fn metric(resource: Resource) -> &'static str {
    match resource {
        Resource::Cpu => "container_cpu_usage_seconds_total",
        Resource::Memory => "container_memory_working_set_bytes",
    }
}

/// Leaves out a pod's own cgroup, which holds the sum of its containers, and its pause container.
fn containers(matchers: &str) -> String {
    format!(r#"{matchers},container!="",container!="POD""#)
}

/// A restarted container has two series for a while, and so has one that two jobs scrape.
fn by_container(resource: Resource, matchers: &str) -> String {
    format!("max by (namespace, pod, container) ({})", reading(resource, &containers(matchers)))
}

/// `rate` spreads a young series over the whole window, which would make every new pod look idle.
fn reading(resource: Resource, matchers: &str) -> String {
    let series = format!("{}{{{matchers}}}", metric(resource));
    match resource {
        Resource::Cpu => {
            format!("(rate({series}[{WINDOW}]) and {series} offset {WINDOW}) or irate({series}[{WINDOW}])")
        }
        Resource::Memory => format!("last_over_time({series}[{WINDOW}])"),
    }
}

/// PromQL reads JSON's escapes.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
