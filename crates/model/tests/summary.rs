//! What the summary beside the form says about a workload.
#![cfg(test)]

use rollcall_model::{
    api::{Name, Quantity, WorkloadKind},
    editor::{
        form::UnshownField,
        summary::{
            FieldPreview, NodeCounts, PodRequests, edited_workload, kind_of, node_counts, pod_requests,
            preview,
        },
    },
    scheduling::Eligibility,
};
use serde_json::{Value, json};

#[test]
fn only_a_workload_with_a_namespace_counts_as_edited() {
    let object = |kind, namespace: Option<&str>| json!({ "apiVersion": "apps/v1", "kind": kind, "metadata": { "name": "agent", "namespace": namespace } });
    let name = Name { namespace: "system".into(), name: "agent".into() };
    for (opened, kind, edited) in [
        (
            object("Deployment", Some("system")),
            WorkloadKind::Deployment,
            Some((WorkloadKind::Deployment, name)),
        ),
        (object("StatefulSet", None), WorkloadKind::StatefulSet, None),
        (object("ControllerRevision", Some("system")), WorkloadKind::DaemonSet, None),
        (Value::Null, WorkloadKind::DaemonSet, None),
    ] {
        assert_eq!((kind_of(&opened), edited_workload(&opened)), (kind, edited), "{opened}");
    }
}

#[test]
fn a_pod_requests_the_sum_of_its_containers() {
    let requesting = |requests| json!({ "resources": { "requests": requests } });
    let cpu = requesting(json!({ "cpu": "100m" }));
    let memory = requesting(json!({ "memory": "64Mi" }));
    for (containers, expected) in [
        (json!([{}]), None),
        (json!("not a list"), None),
        (json!([requesting(json!({ "nvidia.com/gpu": 1 }))]), None),
        (json!([cpu]), Some(("100m", "0"))),
        (json!([memory]), Some(("0", "64Mi"))),
        (json!([cpu, cpu, memory]), Some(("200m", "64Mi"))),
    ] {
        let workload = json!({ "spec": { "template": { "spec": { "containers": containers } } } });
        let expected = expected.map(|(cpu, memory)| PodRequests {
            cpu: Quantity::parse(cpu).unwrap(),
            memory: Quantity::parse(memory).unwrap(),
        });
        assert_eq!(pod_requests(&workload), expected, "{containers}");
    }
}

#[test]
fn a_daemon_set_counts_the_nodes_that_match_and_other_kinds_those_that_fit() {
    let eligibility = Eligibility {
        total: 10,
        matching: 7,
        fitting: 5,
        nodes: Vec::new(),
        refusals: Vec::new(),
        doubts: Vec::new(),
    };
    for (kind, expected) in [
        (WorkloadKind::DaemonSet, NodeCounts::PodOnEach { matching: 7, pending: 2, total: 10 }),
        (WorkloadKind::Deployment, NodeCounts::SchedulerChooses { fitting: 5, total: 10 }),
        (WorkloadKind::StatefulSet, NodeCounts::SchedulerChooses { fitting: 5, total: 10 }),
    ] {
        assert_eq!(node_counts(kind, &eligibility), expected, "{kind:?}");
    }
}

#[test]
fn a_preview_has_a_short_name_and_at_most_120_characters_of_the_value() {
    for (field, value, name, shown) in [
        ("spec.template.spec.hostPID", "true".into(), "hostPID", "true".into()),
        ("spec.minReadySeconds", "界".repeat(120), "spec.minReadySeconds", "界".repeat(120)),
        ("metadata.finalizers", "界".repeat(121), "metadata.finalizers", "界".repeat(120) + "…"),
    ] {
        let expected = FieldPreview { name: name.into(), value: shown };
        assert_eq!(preview(&UnshownField { field: field.into(), value }), expected);
    }
}
