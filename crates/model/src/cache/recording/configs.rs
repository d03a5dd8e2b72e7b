//! The entries for a ConfigMap or a Secret. They name keys, and hold neither values nor hashes.

use super::{Observation, Recorder};
use crate::{
    api::{ConfigKind, Kind},
    cache::{
        Index,
        timeline::{What, listed},
    },
    object::{Meta, config::Config},
};

impl Index {
    /// Leader elections and autoscalers rewrite a config every few seconds, so only those that workloads use are followed.
    pub fn note_config(&mut self, config: &Config, observation: &Observation<'_>) {
        let (kind, meta) = (config.kind.cached(), &config.meta);
        let mut recorder = Recorder::new(kind, meta, observation);
        match self.configs(config.kind).get(&meta.namespace, &meta.name) {
            Some(earlier) if earlier.hash != config.hash && self.is_config_used(kind, meta) => {
                recorder.compare_keys(earlier, config);
            }
            None if config.last_write > meta.created && self.is_config_used(kind, meta) => {
                recorder.add_at(config.last_write, What::ConfigWritten, recorder.managers.of(&["data"]));
            }
            None if meta.created >= self.timeline.started() && self.is_config_used(kind, meta) => {
                recorder.add_at(meta.created, What::Created, recorder.managers.of(&["data"]));
            }
            _ => {}
        }
        self.record(recorder.entries);
    }

    pub(super) fn is_config_used(&self, kind: Kind, meta: &Meta) -> bool {
        let config = (
            if kind == Kind::Secrets { ConfigKind::Secret } else { ConfigKind::ConfigMap },
            meta.name.clone(),
        );
        self.workloads_in(&meta.namespace).any(|workload| workload.reload.uses.contains_key(&config))
    }
}

impl Recorder<'_> {
    fn compare_keys(&mut self, earlier: &Config, config: &Config) {
        let has = |config: &Config, key: &String| config.keys.iter().any(|(known, _)| known == key);
        let written = Vec::from_iter(
            config.keys.iter().filter(|entry| !earlier.keys.contains(entry)).map(|(key, _)| key),
        );
        let removed =
            earlier.keys.iter().filter(|(key, _)| !has(config, key)).map(|(key, _)| format!("−{key}"));
        let keys = listed(
            written
                .iter()
                .map(|key| if has(earlier, key) { key.to_string() } else { format!("+{key}") })
                .chain(removed),
        );
        let manager = written.first().and_then(|key| {
            ["data", "binaryData", "stringData"].into_iter().find_map(|field| self.managers.of(&[field, key]))
        });
        let names_all_keys = [earlier, config].iter().all(|config| config.keys.len() == config.key_count);
        self.add(
            if names_all_keys && !keys.is_empty() { What::Keys { keys } } else { What::ConfigWritten },
            manager,
        );
    }
}
