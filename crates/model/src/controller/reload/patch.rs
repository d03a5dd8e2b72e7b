//! What a reload writes on a workload.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::DueReload;
use crate::{
    api::{
        json::items,
        keys::{CHANGE_CAUSE, LAST_RELOAD, PAUSED_AT, TEMPLATE_GENERATION},
        paths::{LAST_RELOADED_FROM, POD_SPEC, RESTARTED_AT},
    },
    document::{pointer, set_annotation},
    object::{
        config::{Baselines, Config},
        reload::{LastReload, Rules, Source, Strategy, variable_name},
    },
};

/// A reload names the changed keys of this many configs, and this many keys of each.
const MAX_NAMED: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct ChangedConfig {
    config: Config,
    /// Names the keys that changed, or none if they are not known.
    keys: Vec<String>,
}

impl ChangedConfig {
    pub(super) fn of(config: &Config, before: Option<&[(String, String)]>) -> Self {
        let before = before.filter(|_| config.keys.len() == config.key_count);
        let [before, now] = [before.unwrap_or(&config.keys), &config.keys].map(BTreeSet::from_iter);
        let keys: BTreeSet<_> = before.symmetric_difference(&now).map(|(key, _)| key.clone()).collect();
        Self { config: config.clone(), keys: keys.into_iter().take(MAX_NAMED).collect() }
    }
}

impl DueReload {
    /// The changed configs, as the cache has them.
    pub fn configs(&self) -> impl Iterator<Item = &Config> {
        self.changes.iter().map(|change| &change.config)
    }

    /// Returns `None` if the workload has been reloaded since this was found due. `time` is `now` in RFC 3339.
    pub fn applied_to(
        &self,
        workload: &Value,
        strategy: Strategy,
        (now, time): (i64, &str),
        pauses: bool,
    ) -> Option<(Value, LastReload)> {
        let (mut object, rules) = (workload.clone(), Rules::of(workload));
        if rules.last != self.workload.reload.last {
            return None;
        }
        for ChangedConfig { config: Config { kind, meta, hash, .. }, .. } in &self.changes {
            let container =
                format!("{POD_SPEC}/containers/{}", rules.container_for(*kind, &meta.name).unwrap_or(0));
            let source = || {
                json!({
                    "type": kind.name().to_uppercase(),
                    "name": meta.name,
                    "namespace": meta.namespace,
                    "hash": hash,
                    "containerRefs": [pointer::get(workload, &container)["name"]],
                    "observedAt": now,
                })
            };
            match strategy {
                Strategy::EnvVars => set_variable(
                    &mut object,
                    &format!("{container}/env"),
                    &variable_name(kind.name(), &meta.name),
                    hash,
                ),
                Strategy::Annotations => {
                    pointer::set(&mut object, LAST_RELOADED_FROM, source().to_string().into())
                }
            }
        }
        // If a rollback has brought the hash back, nothing has changed so far. The pods have started with other data
        // since, and must restart all the same.
        if object == *workload {
            pointer::set(&mut object, RESTARTED_AT, time.into());
        }
        let record = self.record(workload, now).following(rules.last.as_ref());
        set_annotation(&mut object, CHANGE_CAUSE, Some(&record.cause()));
        set_annotation(&mut object, LAST_RELOAD, Some(&record.text()));
        if pauses && workload["kind"] == "Deployment" && workload["spec"]["paused"] != true {
            set_annotation(&mut object, PAUSED_AT, Some(time));
            pointer::set(&mut object, "/spec/paused", true.into());
        }
        Some((object, record))
    }

    fn record(&self, workload: &Value, at: i64) -> LastReload {
        let source = |(position, ChangedConfig { config, keys }): (usize, &ChangedConfig)| Source {
            kind: config.kind,
            name: config.meta.name.clone(),
            version: Baselines::version(config),
            keys: if position < MAX_NAMED { keys.clone() } else { Vec::new() },
        };
        let generation = workload["metadata"]["annotations"][TEMPLATE_GENERATION]
            .as_str()
            .and_then(|text| text.parse::<u32>().ok());
        LastReload {
            serial: self.serial,
            at,
            configs: self.changes.iter().enumerate().map(source).collect(),
            generation: generation.map(|generation| (u64::from(generation) + 1).to_string()),
            earlier: Vec::new(),
        }
    }
}

pub fn resumed(deployment: &Value) -> Value {
    let mut object = deployment.clone();
    set_annotation(&mut object, PAUSED_AT, None);
    pointer::remove(&mut object, "/spec/paused");
    object
}

fn set_variable(object: &mut Value, list: &str, name: &str, value: &str) {
    let mut variables: Vec<_> = items(pointer::get(object, list)).cloned().collect();
    let wanted = json!({ "name": name, "value": value });
    match variables.iter_mut().find(|variable| variable["name"] == name) {
        Some(variable) => *variable = wanted,
        None => variables.push(wanted),
    }
    pointer::set(object, list, variables.into());
}
