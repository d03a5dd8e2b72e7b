//! Present use, from `metrics.k8s.io`.

use rollcall_model::{
    api::{Problem, WorkloadKind},
    view::{events::Subject, usage::UsageTarget},
};
use serde_json::Value;

use crate::client::{Api, paths::escape};

const ROOT: &str = "/apis/metrics.k8s.io/v1beta1";

/// Returns `None` where the cluster does not serve this API.
pub async fn read(api: &Api, target: &UsageTarget) -> Result<Option<Value>, Problem> {
    let path = match &target.query.subject {
        Subject::Node(name) => format!("{ROOT}/nodes/{}", escape(name)),
        Subject::Workload(kind, name) => {
            let (key, selector) = match kind {
                WorkloadKind::Pod => ("fieldSelector", format!("metadata.name={}", name.name)),
                _ => ("labelSelector", target.selector.join(",")),
            };
            format!("{ROOT}/namespaces/{}/pods?{key}={}", escape(&name.namespace), escape(&selector))
        }
    };
    Ok(match api.fetch(&path).await? {
        // A node that has not been sampled yet is not found either.
        None => api.fetch(ROOT).await?.map(|_| Value::Null),
        answer => answer,
    })
}
