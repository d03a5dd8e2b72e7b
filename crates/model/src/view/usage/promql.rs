//! The queries for Prometheus, over cAdvisor's series.

use super::{Curve, RANGES, UsageTarget};
use crate::{api::Resource, view::events::Subject};

const POINTS: u32 = 180;

/// The window is long enough for two scrapes a minute apart, whatever their jitter.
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

    /// The query for each line of a chart. Each query gives at most one series.
    pub fn curves(&self, resource: Resource) -> Vec<(Curve, String)> {
        let current = self.current(resource);
        match &self.query.subject {
            Subject::Node(name) => {
                let mut curves = vec![(Curve::Total, current)];
                if self.sees_all_pods {
                    let sum_of_pods = |matcher: &str| format!("sum({})", by_container(resource, matcher));
                    curves.push((Curve::Pods, self.on_node(name, sum_of_pods)));
                }
                curves
            }
            _ if self.pod_names.is_none() => vec![(Curve::Total, current)],
            _ => [(Curve::Median, 0.5), (Curve::Low, 0.1), (Curve::High, 0.9), (Curve::Highest, 1.0)]
                .map(|(curve, rank)| (curve, format!("quantile({rank}, {current})")))
                .into(),
        }
    }

    /// The query for present use. It gives a series for each pod, with the label `pod`, or one for the node.
    pub fn current(&self, resource: Resource) -> String {
        match (&self.query.subject, self.query.container.as_str()) {
            (Subject::Node(name), _) => self.on_node(name, |matcher| {
                format!("max({})", reading(resource, &format!(r#"{matcher},id="/""#)))
            }),
            (_, "") => format!("sum by (pod) ({})", by_container(resource, &self.pod_matchers())),
            (_, container) => {
                let matchers = format!("{},container={}", self.pod_matchers(), quote(container));
                format!("sum by (pod) ({})", by_container(resource, &matchers))
            }
        }
    }

    /// The query for the amount that 19 in 20 pods stay under during the range, by `container`. It takes their
    /// peak for memory, and their 95th percentile for CPU.
    pub fn sizing_query(&self, resource: Resource) -> String {
        let range = self.range();
        let matchers = container_matchers(&self.pod_matchers());
        let by_pod = match resource {
            Resource::Cpu => {
                format!(
                    "quantile_over_time(0.95, ({})[{range}s:{}s])",
                    reading(resource, &matchers),
                    range / POINTS
                )
            }
            Resource::Memory => format!("max_over_time({}{{{matchers}}}[{range}s])", metric(resource)),
        };
        format!("quantile by (container) (0.95, max by (pod, container) ({by_pod}))")
    }

    /// The query for the number of seconds in the range that have any data.
    pub fn observed(&self) -> String {
        let range = self.range();
        let step = range / POINTS;
        format!("{step} * count_over_time(count({})[{range}s:{step}s])", self.current(Resource::Memory))
    }

    fn pod_matchers(&self) -> String {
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
fn container_matchers(matchers: &str) -> String {
    format!(r#"{matchers},container!="",container!="POD""#)
}

/// A restarted container has two series for a while, and so has one that two jobs scrape.
fn by_container(resource: Resource, matchers: &str) -> String {
    format!("max by (namespace, pod, container) ({})", reading(resource, &container_matchers(matchers)))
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
