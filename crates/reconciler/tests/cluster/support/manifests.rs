//! The objects that tests apply.

use serde_json::{Value, json};

/// A DaemonSet with one container, which `container` may add lines to. The image is on line 13.
pub fn daemon_set(name: &str, image: &str, container: &str) -> String {
    let extra: String = container.lines().map(|line| format!("          {line}\n")).collect();
    format!(
        "apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {name}
spec:
  selector: {{matchLabels: {{app: {name}}}}}
  template:
    metadata:
      labels: {{app: {name}}}
    spec:
      containers:
        - name: main
          image: {image}
{extra}"
    )
}

/// A pod or a workload of any kind, with one container. `spec` is merged into the pod's.
pub fn workload(kind: &str, name: &str, spec: Value) -> Value {
    let labels = json!({ "app": name });
    let mut pod = json!({ "metadata": { "labels": labels }, "spec": { "containers": [{ "name": "main", "image": "agent:1" }] } });
    json_patch::merge(&mut pod["spec"], &spec);
    match kind {
        "Pod" => {
            json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": name, "labels": labels }, "spec": pod["spec"] })
        }
        _ => {
            json!({ "apiVersion": "apps/v1", "kind": kind, "metadata": { "name": name }, "spec": { "selector": { "matchLabels": labels }, "template": pod } })
        }
    }
}

/// A pod spec whose container has these further fields.
pub fn container(mut fields: Value) -> Value {
    json_patch::merge(&mut fields, &json!({ "name": "main", "image": "agent:1" }));
    json!({ "containers": [fields] })
}

/// The objects in kubectl's `-o json`, which prints either a List or one after the other.
pub fn objects(output: &[u8]) -> Vec<Value> {
    let values = serde_json::Deserializer::from_slice(output).into_iter::<Value>().map(Result::unwrap);
    values.flat_map(|value| value["items"].as_array().cloned().unwrap_or_else(|| vec![value])).collect()
}
