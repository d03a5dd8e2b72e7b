//! A workload's revisions, whole, from the API server.

use k8s_openapi::api::apps::v1::{ControllerRevision, ReplicaSet};
use rollcall_model::{
    api::{ObjectId, Problem, WorkloadKind, keys::REVISION_LABEL},
    change::diff,
    object::pod_template,
};
use serde_json::Value;

use super::objects;
use crate::{
    cache::parse,
    client::{Api, paths},
};

/// Holds each ControllerRevision or ReplicaSet with its number, oldest first.
pub struct Revisions(Vec<(i64, Value)>);

impl Revisions {
    pub async fn of(api: &Api, object: &Value) -> Result<Self, Problem> {
        let workload = parse::workload(object).ok_or_else(|| Problem::wrong_kind(&ObjectId::of(object)))?;
        let namespace = &workload.meta.namespace;
        let (kind, path) = match workload.kind {
            WorkloadKind::Deployment => ("ReplicaSet", paths::collection::<ReplicaSet>(namespace)),
            _ => ("ControllerRevision", paths::collection::<ControllerRevision>(namespace)),
        };
        let selector = paths::escape(&workload.selector.terms().join(","));
        let list = api.fetch(&format!("{path}?labelSelector={selector}")).await?.unwrap_or_default();
        let mut revisions = Vec::new();
        for item in list["items"].as_array().into_iter().flatten() {
            let Some(record) = parse::revision(item) else { continue };
            if record.meta.parent.as_ref() == Some(&workload.meta.uid) {
                // The items of a list come without their kind.
                let mut item = item.clone();
                item["kind"] = kind.into();
                revisions.push((record.number, item));
            }
        }
        revisions.sort_by_key(|(number, _)| *number);
        Ok(Self(revisions))
    }

    pub fn next_number(&self) -> i64 {
        self.0.last().map_or(1, |(number, _)| number.saturating_add(1))
    }

    pub fn with_hash(&self, hash: &str) -> Result<&Value, Problem> {
        let mut revisions = self.0.iter().map(|(_, revision)| revision);
        revisions
            .find(|revision| revision["metadata"]["labels"][REVISION_LABEL] == hash)
            .ok_or(Problem::NoSuchRevision { number: 0 })
    }

    /// As with `kubectl rollout undo`, zero means the revision before the latest.
    pub fn get(&self, number: i64) -> Result<&Value, Problem> {
        let found = if number == 0 {
            self.0.iter().nth_back(1)
        } else {
            self.0.iter().find(|(candidate, _)| *candidate == number)
        };
        found.map(|(_, revision)| revision).ok_or(Problem::NoSuchRevision { number })
    }
}

pub async fn compare(api: &mut Api, id: &ObjectId, [from, to]: [i64; 2]) -> Result<Vec<diff::Line>, Problem> {
    let workload = objects::workload_or_node(api, id).await?;
    let revisions = Revisions::of(api, &workload).await?;
    Ok(diff::between(Some(&pod_template(revisions.get(from)?)), &pod_template(revisions.get(to)?)))
}
