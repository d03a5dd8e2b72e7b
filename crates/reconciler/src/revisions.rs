//! A workload's revisions, whole, from the API server.

use rollcall_model::{
    change::Target,
    diff,
    document::ObjectId,
    problem::Problem,
    workload::{WorkloadKind, pod_template},
};
use serde_json::Value;

use crate::{
    api::{Api, apps, segment},
    cache, read,
};

/// With their numbers, oldest first.
pub struct Revisions(Vec<(i64, Value)>);

impl Revisions {
    pub async fn of(api: &Api, object: &Value) -> Result<Self, Problem> {
        let workload = cache::workload(object).ok_or(Problem::NotFound)?;
        let kind =
            if workload.kind == WorkloadKind::Deployment { "ReplicaSet" } else { "ControllerRevision" };
        let selector = segment(&workload.selector.terms().join(","));
        let path = format!("{}?labelSelector={selector}", apps(kind, &workload.meta.namespace));
        let list = api.fetch(&path).await?.unwrap_or_default();
        let own = |item: &Value| {
            let record =
                cache::revision(item).filter(|record| record.meta.parent == Some(Target::of(object).uid))?;
            let mut item = item.clone();
            item["kind"] = kind.into();
            Some((record.number, item))
        };
        let mut all: Vec<_> = list["items"].as_array().into_iter().flatten().filter_map(own).collect();
        all.sort_by_key(|(number, _)| *number);
        Ok(Self(all))
    }

    /// Zero is the one before the latest.
    pub fn get(&self, number: i64) -> Result<&Value, Problem> {
        let found = if number == 0 {
            self.0.iter().nth_back(1)
        } else {
            self.0.iter().find(|(own, _)| *own == number)
        };
        found.map(|(_, revision)| revision).ok_or(Problem::NoSuchRevision { number })
    }
}

pub async fn compare(api: &mut Api, id: &ObjectId, [from, to]: [i64; 2]) -> Result<Vec<diff::Line>, Problem> {
    let workload = read::object(api, id).await?;
    let all = Revisions::of(api, &workload).await?;
    Ok(diff::between(Some(&pod_template(all.get(from)?)), &pod_template(all.get(to)?)))
}
