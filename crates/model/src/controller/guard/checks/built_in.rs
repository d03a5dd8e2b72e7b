//! The checks that need no set-up, beyond a Prometheus that scrapes cAdvisor and the API server.

use super::definitions::{Definition, Unit};
use crate::object::guard::Limit;

const CONTAINERS: &str = r#"namespace="$namespace",pod=~"$pods",container!="",container!="POD""#;
/// This leaves out the requests that are meant to last.
const SHORT_REQUESTS: &str = r#"verb!~"WATCH|CONNECT",subresource!~"log|exec|attach|portforward|proxy""#;

pub(super) fn built_in() -> Vec<Definition> {
    // `irate` soon forgets what a pod used while it started. The window holds two scrapes a minute apart.
    let cpu = |matchers: &str| format!("irate(container_cpu_usage_seconds_total{{{matchers}}}[3m])");
    let memory = |matchers: &str| format!("container_memory_working_set_bytes{{{matchers}}}");
    let latency = format!(
        "histogram_quantile(0.99, sum by (le) (rate(apiserver_request_duration_seconds_bucket{{{SHORT_REQUESTS}}}[3m])))"
    );
    let requests = |matchers: &str| format!("sum(rate(apiserver_request_total{{{matchers}}}[3m]))");
    let errors = format!("({} or vector(0)) / {}", requests(r#"code=~"5..|429""#), requests(""));
    vec![
        Definition { floor: 0.02, ..of_agent("cpu", cpu, Limit::Times(2.0), Unit::Cores) },
        Definition {
            floor: f64::from(32 << 20),
            ..of_agent("memory", memory, Limit::Times(1.5), Unit::Bytes)
        },
        Definition::new("apiserver-latency", latency, Limit::Value(1.0)),
        Definition::new("apiserver-errors", errors, Limit::Value(0.05)),
    ]
}

fn of_agent(name: &str, series: impl Fn(&str) -> String, limit: Limit, unit: Unit) -> Definition {
    // A restarted container has two series for a while, and so has one that two jobs scrape.
    let by_pod = |node_matcher: &str| {
        format!(
            "avg(sum by (pod) (max by (pod, container) ({})))",
            series(&format!("{CONTAINERS}{node_matcher}"))
        )
    };
    // Which label names the node depends on how Prometheus was set up. The first that has data counts.
    let before = [r#",node=~"$nodes""#, r#",instance=~"$nodes""#, ""].map(by_pod).join(" or ");
    Definition { before: Some(before), unit, ..Definition::new(name, by_pod(""), limit) }
}
