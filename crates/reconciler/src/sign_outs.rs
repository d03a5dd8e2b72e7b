//! The sign-ins that were ended before their time. They are kept in a ConfigMap, so that every replica knows.

use std::{collections::BTreeMap, time::Duration};

use http::Method;
use parking_lot::RwLock;
use rollcall_model::problem::Problem;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    Cluster,
    api::{Api, segment},
    now,
};

const NAME: &str = "rollcall-sign-outs";
const FORMAT_KEY: &str = "rollcall.internal/format";
const FORMAT: &str = "1";
const POLL: Duration = Duration::from_secs(2);
const ATTEMPTS: usize = 5;

/// By a sign-in's id, the time at which it would have expired, in Unix seconds.
type Ended = BTreeMap<String, i64>;

pub struct SignOuts {
    /// The client, and the path of the namespace's ConfigMaps.
    store: Option<(Api, String)>,
    /// `None` until the store has been read.
    ended: RwLock<Option<Ended>>,
}

impl SignOuts {
    /// For a single process.
    pub fn in_memory() -> Self {
        Self { store: None, ended: RwLock::new(Some(Ended::new())) }
    }

    /// It needs [`Self::watch`]. The default namespace is the context's.
    pub fn in_cluster(cluster: &Cluster, namespace: Option<&str>) -> Self {
        let all = format!(
            "/api/v1/namespaces/{}/configmaps",
            segment(namespace.unwrap_or(cluster.default_namespace()))
        );
        Self { store: Some((cluster.own_api("sign-outs"), all)), ended: RwLock::new(None) }
    }

    /// `None` while that cannot be known.
    pub fn has(&self, id: &str) -> Option<bool> {
        self.ended.read().as_ref().map(|ended| ended.contains_key(id))
    }

    pub fn is_ready(&self) -> bool {
        self.ended.read().is_some()
    }

    /// While the cluster is away, what was last read stands.
    pub async fn watch(&self) {
        let (Some((api, all)), mut last_problem) = (&self.store, None) else { return };
        loop {
            let problem = read(api, all).await.map(|(ended, _)| self.learn(ended)).err();
            if problem.is_some() && problem != last_problem {
                tracing::warn!(?problem, "cannot read the ConfigMap {NAME}");
            }
            last_problem = problem;
            sleep(POLL).await;
        }
    }

    /// It holds in this process even if it cannot be stored.
    pub async fn add(&self, id: &str, expires: i64) -> Result<(), Problem> {
        self.learn([(id.into(), expires)].into());
        let Some((api, all)) = &self.store else { return Ok(()) };
        for _ in 0..ATTEMPTS {
            let (mut ended, version) = read(api, all).await?;
            ended.insert(id.into(), expires);
            let data: BTreeMap<_, _> =
                ended.into_iter().map(|(id, expires)| (id, expires.to_string())).collect();
            let object = json!({ "metadata": { "name": NAME, "resourceVersion": version, "annotations": { FORMAT_KEY: FORMAT } }, "data": data });
            let (method, path) = if version.is_null() {
                (Method::POST, all.clone())
            } else {
                (Method::PUT, format!("{all}/{NAME}"))
            };
            match api.write(method, &path, &object).await {
                Err(failure) if failure.code() == Some(409) => {}
                written => return written.map(drop).map_err(Into::into),
            }
        }
        Err(Problem::PlanOutdated)
    }

    fn learn(&self, more: Ended) {
        let mut known = self.ended.write();
        let ended = known.get_or_insert_default();
        ended.extend(more);
        ended.retain(|_, expires| *expires >= now());
    }
}

/// Those that have not expired, and the resourceVersion if the ConfigMap exists.
async fn read(api: &Api, all: &str) -> Result<(Ended, Value), Problem> {
    let found = api.fetch(&format!("{all}/{NAME}")).await?.unwrap_or_default();
    if let Some(format) =
        found["metadata"]["annotations"][FORMAT_KEY].as_str().filter(|format| *format != FORMAT)
    {
        return Err(Problem::NewerFormat { format: format.into() });
    }
    // An entry without a time was added by hand, and stays.
    let entry = |(id, time): (&String, &Value)| {
        (id.clone(), time.as_str().and_then(|time| time.parse().ok()).unwrap_or(i64::MAX))
    };
    let ended =
        found["data"].as_object().into_iter().flatten().map(entry).filter(|(_, expires)| *expires >= now());
    Ok((ended.collect(), found["metadata"]["resourceVersion"].clone()))
}
