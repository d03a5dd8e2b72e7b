//! What a reload writes on a workload.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Due, Ledger, Rules, Strategy, rules::PAUSED_AT};
use crate::{
    config::{Config, ConfigKind},
    document::{TEMPLATE_GENERATION, items, pointer, set_annotation},
    form::POD,
    rollout::{CAUSE, MAX_CAUSE_CHARACTERS, RESTARTED_AT},
    stored,
};

pub const RELOADED: &str = "rollcall.internal/reloaded";
pub(super) const SOURCE: &str =
    "/spec/template/metadata/annotations/reloader.stakater.com~1last-reloaded-from";
const FORMAT: u64 = 1;
/// How many configs have their keys named, and how many keys each.
const NAMED: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Changed {
    config: Config,
    /// Empty if they are not known.
    keys: Vec<String>,
}

/// A workload's last reload. It is written with the template, so the baseline can catch up from it at any time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reloaded {
    pub(super) serial: u64,
    /// In Unix seconds.
    pub at: i64,
    pub configs: Vec<Source>,
    /// The template generation that it gave a DaemonSet.
    pub generation: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub kind: ConfigKind,
    pub name: String,
    pub(super) version: String,
    /// The first few that changed.
    pub keys: Vec<String>,
}

/// As in `STAKATER_MY_SETTINGS_CONFIGMAP`.
pub(super) fn variable(kind: &str, name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("STAKATER_{}_{kind}", Vec::from_iter(words).join("_")).to_uppercase()
}

impl Changed {
    pub(super) fn of(config: &Config, before: Option<&[(String, String)]>) -> Self {
        let before = before.filter(|_| config.keys.len() == config.key_count);
        let [before, now] = [before.unwrap_or(&config.keys), &config.keys].map(BTreeSet::from_iter);
        let keys: BTreeSet<_> = before.symmetric_difference(&now).map(|(key, _)| key.clone()).collect();
        Self { config: config.clone(), keys: keys.into_iter().take(NAMED).collect() }
    }
}

impl Reloaded {
    pub fn of(workload: &Value) -> Option<Self> {
        stored::read(workload["metadata"]["annotations"][RELOADED].as_str()?, FORMAT).ok()?
    }

    /// It is cluster data, and so in English.
    pub fn cause(&self) -> String {
        let one = |Source { kind, name, keys, .. }: &Source| match keys.as_slice() {
            [] => format!("{} {name} changed", kind.name()),
            keys => format!("{} {name} changed ({})", kind.name(), keys.join(", ")),
        };
        format!("Reload: {}", Vec::from_iter(self.configs.iter().map(one)).join("; "))
            .chars()
            .take(MAX_CAUSE_CHARACTERS)
            .collect()
    }
}

impl Due {
    /// `None` if the workload has been reloaded since this was found. `time` is `now` in RFC 3339.
    pub fn applied_to(
        &self,
        workload: &Value,
        strategy: Strategy,
        (now, time): (i64, &str),
        pauses: bool,
    ) -> Option<(Value, Reloaded)> {
        let (mut object, rules) = (workload.clone(), Rules::of(workload));
        if rules.last != self.workload.reload.last {
            return None;
        }
        for Changed { config: Config { kind, meta, hash, .. }, .. } in &self.changes {
            let container =
                format!("{POD}/containers/{}", rules.container_for(*kind, &meta.name).unwrap_or(0));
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
                    &variable(kind.name(), &meta.name),
                    hash,
                ),
                Strategy::Annotations => pointer::set(&mut object, SOURCE, source().to_string().into()),
            }
        }
        // A rollback has brought the hash back, but the pods have started with later data.
        if object == *workload {
            pointer::set(&mut object, RESTARTED_AT, time.into());
        }
        let record = self.record(workload, now);
        set_annotation(&mut object, CAUSE, Some(&record.cause()));
        set_annotation(&mut object, RELOADED, Some(&stored::text(&record, FORMAT)));
        if pauses && workload["kind"] == "Deployment" && workload["spec"]["paused"] != true {
            set_annotation(&mut object, PAUSED_AT, Some(time));
            pointer::set(&mut object, "/spec/paused", true.into());
        }
        Some((object, record))
    }

    fn record(&self, workload: &Value, at: i64) -> Reloaded {
        let source = |(position, Changed { config, keys }): (usize, &Changed)| Source {
            kind: config.kind,
            name: config.meta.name.clone(),
            version: Ledger::version(config),
            keys: if position < NAMED { keys.clone() } else { Vec::new() },
        };
        let generation = workload["metadata"]["annotations"][TEMPLATE_GENERATION]
            .as_str()
            .and_then(|text| text.parse::<u32>().ok());
        Reloaded {
            serial: self.serial,
            at,
            configs: self.changes.iter().enumerate().map(source).collect(),
            generation: generation.map(|generation| (u64::from(generation) + 1).to_string()),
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
    let (mut all, own): (Vec<_>, _) =
        (items(pointer::get(object, list)).cloned().collect(), json!({ "name": name, "value": value }));
    match all.iter_mut().find(|variable| variable["name"] == name) {
        Some(variable) => *variable = own,
        None => all.push(own),
    }
    pointer::set(object, list, all.into());
}
