//! The sign-ins that were ended before their time. They are kept in a ConfigMap, so that every replica knows.

use std::{collections::BTreeMap, time::Duration};

use k8s_openapi::api::core::v1::ConfigMap;
use parking_lot::RwLock;
use rollcall_model::api::Problem;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::connected::Cluster;
use crate::{
    client::{Api, paths, read_change_write},
    util::now,
};

const NAME: &str = "rollcall-sign-outs";
const FORMAT_KEY: &str = "rollcall.internal/format";
const FORMAT: &str = "1";
const POLL_INTERVAL: Duration = Duration::from_secs(2);
const MAX_ATTEMPTS: usize = 5;

/// Maps a sign-in's id to the Unix second at which it would have expired.
type Ended = BTreeMap<String, i64>;

pub struct SignOuts {
    store: Option<Store>,
    /// This is `None` until the store has been read.
    ended: RwLock<Option<Ended>>,
}

struct Store {
    api: Api,
    namespace: String,
}

impl SignOuts {
    /// Keeps the list in this process alone, which is enough for a single replica.
    pub fn in_memory() -> Self {
        Self { store: None, ended: RwLock::new(Some(Ended::new())) }
    }

    /// The list is unknown until [`Self::watch`] has read it. The default namespace is the context's.
    pub fn in_cluster(cluster: &Cluster, namespace: Option<&str>) -> Self {
        let namespace = namespace.unwrap_or(cluster.default_namespace()).into();
        Self { store: Some(Store { api: cluster.own_api("sign-outs"), namespace }), ended: RwLock::new(None) }
    }

    /// Returns `None` until the list has been read.
    pub fn has(&self, id: &str) -> Option<bool> {
        self.ended.read().as_ref().map(|ended| ended.contains_key(id))
    }

    pub fn is_ready(&self) -> bool {
        self.ended.read().is_some()
    }

    /// Keeps the list current. While the cluster cannot be reached, the last list that was read stays in force.
    pub async fn watch(&self) {
        let Some(store) = &self.store else { return };
        let mut last_problem = None;
        loop {
            match store.read().await {
                Ok(ended) => {
                    self.merge(ended);
                    last_problem = None;
                }
                Err(problem) => {
                    let problem = Some(problem);
                    if problem != last_problem {
                        tracing::warn!(?problem, "cannot read the ConfigMap {NAME}");
                    }
                    last_problem = problem;
                }
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    /// The sign-out takes effect in this process even if it cannot be stored.
    pub async fn add(&self, id: &str, expires: i64) -> Result<(), Problem> {
        self.merge([(id.into(), expires)].into());
        match &self.store {
            Some(store) => store.add(id, expires).await,
            None => Ok(()),
        }
    }

    fn merge(&self, more: Ended) {
        let mut known = self.ended.write();
        let ended = known.get_or_insert_default();
        ended.extend(more);
        ended.retain(|_, expires| *expires >= now());
    }
}

impl Store {
    async fn read(&self) -> Result<Ended, Problem> {
        let config_map = self.api.fetch(&paths::object::<ConfigMap>(&self.namespace, NAME)).await?;
        parse_unexpired(&config_map.unwrap_or_default())
    }

    async fn add(&self, id: &str, expires: i64) -> Result<(), Problem> {
        let config_maps = paths::collection::<ConfigMap>(&self.namespace);
        let outcome = read_change_write(&self.api, &config_maps, NAME, MAX_ATTEMPTS, |live| {
            let live = live.unwrap_or(&Value::Null);
            let mut ended = parse_unexpired(live)?;
            ended.insert(id.into(), expires);
            let data: BTreeMap<_, _> =
                ended.into_iter().map(|(id, expires)| (id, expires.to_string())).collect();
            let metadata = json!({
                "name": NAME,
                "resourceVersion": live["metadata"]["resourceVersion"],
                "annotations": { FORMAT_KEY: FORMAT },
            });
            Ok(Some((json!({ "metadata": metadata, "data": data }), ())))
        });
        outcome.await?.stored().map(drop)
    }
}

fn parse_unexpired(config_map: &Value) -> Result<Ended, Problem> {
    if let Some(format) = config_map["metadata"]["annotations"][FORMAT_KEY].as_str()
        && format != FORMAT
    {
        return Err(Problem::NewerFormat { format: format.into() });
    }
    let mut ended = Ended::new();
    for (id, time) in config_map["data"].as_object().into_iter().flatten() {
        // An entry without a time was added by hand, and never expires.
        let expires = time.as_str().and_then(|time| time.parse().ok()).unwrap_or(i64::MAX);
        if expires >= now() {
            ended.insert(id.clone(), expires);
        }
    }
    Ok(ended)
}
