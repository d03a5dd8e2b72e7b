//! Which changes restart a workload. Mirrors `ShouldReload` in Reloader's `pkg/common`.

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    LastReload,
    uses::{self, Uses},
};
use crate::{
    api::{
        ConfigKind, Labels, Problem,
        json::{entries, items, text},
        keys::PAUSED_AT,
        paths::{LAST_RELOADED_FROM, POD_SPEC},
    },
    document::{pointer, set_annotation},
    object::config::Config,
};

/// Returns a name such as `STAKATER_MY_SETTINGS_CONFIGMAP`.
pub(crate) fn variable_name(kind: &str, name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("STAKATER_{}_{kind}", Vec::from_iter(words).join("_")).to_uppercase()
}

pub(crate) fn is_reload_variable(name: &str) -> bool {
    name.starts_with("STAKATER_") && (name.ends_with("_CONFIGMAP") || name.ends_with("_SECRET"))
}

const DOMAIN: &str = "reloader.stakater.com/";
const AUTO: &str = "reloader.stakater.com/auto";
const SEARCH: &str = "reloader.stakater.com/search";
const PAUSE_PERIOD: &str = "deployment.reloader.stakater.com/pause-period";
const MAX_PATTERN_BYTES: usize = 256 << 10;

#[derive(Debug, Default, PartialEq)]
pub struct Rules {
    /// Holds Reloader's annotations on the workload itself, and not those on its template.
    pub annotations: Labels,
    pub(crate) uses: Uses,
    /// The rules for ConfigMaps come first, and then those for Secrets.
    by_kind: [KindRules; 2],
    /// Holds the hashes that reloads have left in the template, each under its variable's name, whatever the strategy.
    template_hashes: Vec<(String, String)>,
    pub(crate) setting: Setting,
    pub last: Option<LastReload>,
    has_damaged_last_reload: bool,
}

#[derive(Debug, Default, PartialEq)]
struct KindRules {
    excluded: Vec<String>,
    named: Vec<Pattern>,
    searches: bool,
    /// This is `None` where neither annotation has a value.
    auto: Option<bool>,
}

#[derive(Debug)]
struct Pattern {
    text: String,
    matcher: Matcher,
}

#[derive(Debug)]
enum Matcher {
    Literal,
    Regex(Regex),
    Invalid,
}

/// What the console lets a user choose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub is_automatic: bool,
    /// The lists for ConfigMaps and for Secrets.
    pub names: [String; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Off,
    Automatic,
    Named,
}

/// Returns a key such as `configmap.reloader.stakater.com/reload`.
fn annotation_key(kind: ConfigKind, infix: &str, name: &str) -> String {
    format!("{}{infix}.{DOMAIN}{name}", kind.name().to_lowercase())
}

fn comma_list(value: &Value) -> impl Iterator<Item = &str> {
    value.as_str().unwrap_or_default().split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn template_hashes(workload: &Value) -> Vec<(String, String)> {
    let variables =
        items(&pointer::get(workload, POD_SPEC)["containers"]).flat_map(|container| items(&container["env"]));
    let own = variables
        .map(|found| (text(&found["name"]), text(&found["value"])))
        .filter(|(name, _)| name.starts_with("STAKATER_"));
    let source = pointer::get(workload, LAST_RELOADED_FROM)
        .as_str()
        .and_then(|json| serde_json::from_str::<Value>(json).ok());
    own.chain(
        source.map(|source| {
            (variable_name(&text(&source["type"]), &text(&source["name"])), text(&source["hash"]))
        }),
    )
    .collect()
}

impl Rules {
    pub fn of(workload: &Value) -> Self {
        let own = entries(&workload["metadata"]["annotations"]).filter(|(key, _)| key.contains(DOMAIN));
        Self {
            annotations: own.map(|(key, value)| (key.clone(), text(value))).collect(),
            uses: uses::of(pointer::get(workload, POD_SPEC)),
            by_kind: ConfigKind::ALL.map(|kind| KindRules::of(workload, kind)),
            template_hashes: template_hashes(workload),
            setting: Setting::of(workload),
            last: LastReload::of(workload),
            has_damaged_last_reload: LastReload::read(workload) == Err(Problem::BadLastReload),
        }
    }

    pub fn reloads(&self, config: &Config, auto_all: bool) -> bool {
        let (rules, name) = (&self.by_kind[config.kind as usize], &config.meta.name);
        let is_wanted = rules.searches && config.is_match || rules.auto.unwrap_or(auto_all);
        !(config.is_ignored || config.ledger.is_some() || rules.excluded.contains(name))
            && (rules.named.iter().any(|pattern| pattern.matches(name))
                || is_wanted && self.container_for(config.kind, name).is_some())
    }

    pub(crate) fn template_has_hash_of(&self, config: &Config) -> bool {
        self.template_hashes
            .contains(&(variable_name(config.kind.name(), &config.meta.name), config.hash.clone()))
    }

    /// Whether `--reload-all` decides for this workload.
    pub(crate) fn is_undecided(&self) -> bool {
        self.by_kind.iter().any(|rules| rules.auto.is_none())
    }

    pub(crate) fn container_for(&self, kind: ConfigKind, name: &str) -> Option<usize> {
        *self.uses.get(&(kind, name.into()))?
    }

    /// Returns the names of the configs that the workload uses or lists. A pattern can match others.
    pub(crate) fn names(&self, kind: ConfigKind) -> impl Iterator<Item = &String> {
        let literal = self.by_kind[kind as usize]
            .named
            .iter()
            .filter(|pattern| matches!(pattern.matcher, Matcher::Literal));
        self.uses
            .keys()
            .filter(move |(of, _)| *of == kind)
            .map(|(_, name)| name)
            .chain(literal.map(|pattern| &pattern.text))
    }

    pub(crate) fn has_patterns(&self, kind: ConfigKind) -> bool {
        self.by_kind[kind as usize].named.iter().any(|pattern| matches!(pattern.matcher, Matcher::Regex(_)))
    }

    /// What is wrong with the annotations, and is therefore skipped.
    pub fn problems(&self) -> Vec<Problem> {
        let damaged = self.has_damaged_last_reload.then_some(Problem::BadLastReload);
        self.invalid_patterns().into_iter().chain(damaged).collect()
    }

    pub fn invalid_patterns(&self) -> Vec<Problem> {
        let invalid = self
            .by_kind
            .iter()
            .flat_map(|rules| &rules.named)
            .filter(|pattern| matches!(pattern.matcher, Matcher::Invalid));
        invalid
            .map(|pattern| Problem::BadPattern { pattern: pattern.text.chars().take(200).collect() })
            .take(5)
            .collect()
    }

    /// Returns when Reloader's pause began, and how long it lasts, as they are written.
    pub fn pause(&self) -> (Option<&String>, Option<&String>) {
        (self.annotations.get(PAUSED_AT), self.annotations.get(PAUSE_PERIOD))
    }
}

/// Returns the annotations that count for a kind: the workload's own if it has any, and else its pod template's.
fn effective_annotations(workload: &Value, kind: ConfigKind) -> &Value {
    let own = &workload["metadata"]["annotations"];
    let has_own = [&annotation_key(kind, "", "reload"), &annotation_key(kind, "", "auto"), AUTO, SEARCH]
        .iter()
        .any(|key| own.get(key).is_some());
    if has_own { own } else { &workload["spec"]["template"]["metadata"]["annotations"] }
}

fn auto(workload: &Value, kind: ConfigKind) -> Option<bool> {
    let values = [AUTO, &annotation_key(kind, "", "auto")]
        .map(|key| effective_annotations(workload, kind)[key].as_str().unwrap_or_default());
    (values != ["", ""])
        .then(|| values.iter().any(|value| ["1", "t", "T", "true", "True", "TRUE"].contains(value)))
}

impl KindRules {
    fn of(workload: &Value, kind: ConfigKind) -> Self {
        Self {
            excluded: comma_list(
                &workload["metadata"]["annotations"][annotation_key(kind, "s.exclude", "reload")],
            )
            .map(Into::into)
            .collect(),
            named: comma_list(&effective_annotations(workload, kind)[annotation_key(kind, "", "reload")])
                .map(Pattern::new)
                .collect(),
            searches: effective_annotations(workload, kind)[SEARCH] == "true",
            auto: auto(workload, kind),
        }
    }
}

impl Pattern {
    /// Reloader anchors it without a group, so `a|b` matches `a…` and `…b`.
    fn new(text: &str) -> Self {
        let compile =
            |source: &str| RegexBuilder::new(source).unicode(false).size_limit(MAX_PATTERN_BYTES).build();
        let matcher = match text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            true => Matcher::Literal,
            // The anchor would give a leading `*` something to repeat.
            false => compile(text)
                .and_then(|_| compile(&format!("^{text}$")))
                .map_or(Matcher::Invalid, Matcher::Regex),
        };
        Self { text: text.into(), matcher }
    }

    fn matches(&self, name: &str) -> bool {
        match &self.matcher {
            Matcher::Literal => self.text == name,
            Matcher::Regex(regex) => regex.is_match(name.as_bytes()),
            Matcher::Invalid => false,
        }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Setting {
    pub fn mode(&self) -> Mode {
        match (self.is_automatic, self.has_names()) {
            (true, _) => Mode::Automatic,
            (false, true) => Mode::Named,
            (false, false) => Mode::Off,
        }
    }

    pub fn with_mode(self, mode: Mode) -> Self {
        let names = if mode == Mode::Named { self.names } else { Default::default() };
        Self { is_automatic: mode == Mode::Automatic, names }
    }

    pub fn has_names(&self) -> bool {
        self.names.iter().any(|list| !list.is_empty())
    }

    pub fn of(workload: &Value) -> Self {
        Self {
            is_automatic: ConfigKind::ALL.iter().any(|&kind| {
                auto(workload, kind) == Some(true) || effective_annotations(workload, kind)[SEARCH] == "true"
            }),
            names: ConfigKind::ALL
                .map(|kind| text(&effective_annotations(workload, kind)[annotation_key(kind, "", "reload")])),
        }
    }

    /// `auto: "false"` also overrides the pod template's annotations, which cannot be changed without a rollout.
    pub fn put_on(&self, workload: &mut Value) {
        let before = workload.clone();
        // A workload that is automatic only through `search`, or only for one kind, keeps those annotations.
        let keeps = self.is_automatic && Self::of(&before).is_automatic;
        let kept = |kind, key: &str| effective_annotations(&before, kind)[key].as_str().filter(|_| keeps);
        let either = |key| ConfigKind::ALL.into_iter().find_map(|kind| kept(kind, key));
        set_annotation(
            workload,
            AUTO,
            either(AUTO).or(Some(if self.is_automatic && !keeps { "true" } else { "false" })),
        );
        set_annotation(workload, SEARCH, either(SEARCH));
        for (kind, names) in ConfigKind::ALL.into_iter().zip(&self.names) {
            set_annotation(
                workload,
                &annotation_key(kind, "", "auto"),
                kept(kind, &annotation_key(kind, "", "auto")),
            );
            set_annotation(
                workload,
                &annotation_key(kind, "", "reload"),
                Some(names.as_str()).filter(|names| !names.is_empty()),
            );
        }
    }
}
