//! Present use, from `metrics.k8s.io`.

use rollcall_model::{problem::Problem, usage::Matter, view::events::Subject, workload::WorkloadKind};
use serde_json::Value;

use crate::api::{Api, segment};

const ROOT: &str = "/apis/metrics.k8s.io/v1beta1";

/// `None` where the cluster does not serve this API.
pub async fn read(api: &Api, matter: &Matter) -> Result<Option<Value>, Problem> {
    let path = match &matter.query.subject {
        Subject::Node(name) => format!("{ROOT}/nodes/{}", segment(name)),
        Subject::Workload(kind, name) => {
            let (key, selector) = match kind {
                WorkloadKind::Pod => ("fieldSelector", format!("metadata.name={}", name.name)),
                _ => ("labelSelector", matter.selector.join(",")),
            };
            format!("{ROOT}/namespaces/{}/pods?{key}={}", segment(&name.namespace), segment(&selector))
        }
    };
    Ok(match api.fetch(&path).await? {
        // A node that has not been sampled yet is not found either.
        None => api.fetch(ROOT).await?.map(|_| Value::Null),
        answer => answer,
    })
}
