//! The typed queries: what they send over the socket, and that their answers can be read as their types.
#![cfg(test)]

use std::collections::HashMap;

use rollcall_model::{
    api::{ConfigKind, Kind, Name, Problem, WorkloadKind},
    cache::{Access, Connection, Index, Snapshot, Visibility},
    object::{Meta, Node},
    view::{Topic, ViewQuery, cluster::Viewer, events::Subject, queries},
};
use serde::de::DeserializeOwned;
use serde_json::json;

fn agent() -> Name {
    Name { namespace: "system".into(), name: "agent".into() }
}

/// Answers `query` in a cluster with one node, in which only nodes can be listed.
fn ask<Answer: DeserializeOwned>(query: ViewQuery<Answer>) -> Result<Answer, Problem> {
    let mut index = Index::default();
    index.nodes.insert(Node { meta: Meta { name: "worker-1".into(), ..Meta::default() }, ..Node::default() });
    let mut access = Access::default();
    access.set(Kind::Nodes, None, Visibility::Visible);
    let answer = query.into_topic().answer(&Snapshot {
        index: &index,
        access: &access,
        connection: &Connection::default(),
        drains: &HashMap::new(),
        hitches: &HashMap::new(),
        now: 0,
    });
    ViewQuery::decode(&answer).unwrap()
}

#[test]
fn each_shape_of_query_has_its_json_and_its_namespace() {
    let name = json!({ "namespace": "system", "name": "agent" });
    for (topic, sent, namespace) in [
        (queries::cluster_status().into_topic(), json!("Cluster"), None),
        (queries::node("worker-1".into()).into_topic(), json!({ "Node": "worker-1" }), None),
        (
            queries::attention(Some("system".into())).into_topic(),
            json!({ "Attention": "system" }),
            Some("system"),
        ),
        (
            queries::workload(WorkloadKind::DaemonSet, agent()).into_topic(),
            json!({ "Workload": ["DaemonSet", name] }),
            Some("system"),
        ),
        (
            queries::grid_cell(agent(), "zone".into(), 1, 2).into_topic(),
            json!({ "Cell": { "of": name, "label": "zone", "group": 1, "cell": 2 } }),
            Some("system"),
        ),
        (
            queries::events(Subject::Node("worker-1".into()), 3).into_topic(),
            json!({ "Events": { "of": { "Node": "worker-1" }, "page": 3 } }),
            Some("default"),
        ),
        (
            queries::configs(ConfigKind::Secret, None, "tls".into(), 1).into_topic(),
            json!({ "Configs": { "kind": "Secret", "namespace": null, "search": "tls", "page": 1 } }),
            None,
        ),
    ] {
        assert_eq!(json!(topic), sent);
        assert_eq!(serde_json::from_value::<Topic>(sent).unwrap(), topic);
        assert_eq!(topic.namespace(), namespace, "{topic:?}");
    }
}

#[test]
fn an_answer_is_read_as_the_type_that_its_query_names() {
    assert_eq!(ask(queries::cluster_status()).unwrap().nodes, Some(1));
    assert_eq!(ask(queries::find("work".into())).unwrap()[0].name.name, "worker-1");
    assert_eq!(ask(queries::drains(vec!["worker-1".into()])), Ok(Vec::new()));
    assert_eq!(ask(queries::node("worker-2".into())), Err(Problem::NotFound));
}

#[test]
fn an_answer_from_outside_the_model_is_read_back_as_it_was_encoded() {
    let viewer = Viewer { name: Some("ada".into()), clusters: 2, ..Viewer::default() };
    for answer in [Ok(viewer), Err(Problem::ReadOnly)] {
        let sent = queries::viewer().encode(answer.clone());
        assert_eq!(ViewQuery::decode(&sent).unwrap(), answer);
    }
}
