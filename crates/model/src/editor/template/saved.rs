//! A user's templates, each stored in a ConfigMap. `docs/authoring.md` describes the format.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    api::{Problem, Target},
    document::pointer,
    editor::draft::without_secrets,
};

/// The label that marks these ConfigMaps.
pub const SELECTOR: &str = "rollcall.internal/template";

const FORMAT: &str = "1";

const MAX_TITLE_CHARACTERS: usize = 80;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub target: Target,
    pub title: String,
    pub text: Result<String, Problem>,
}

impl Saved {
    pub fn read(config_map: &Value) -> Self {
        let (data, target) = (&config_map["data"], Target::of(config_map));
        let text = match (data["format"].as_str(), data["manifest"].as_str()) {
            (Some(FORMAT), Some(text)) => Ok(text.into()),
            (Some(FORMAT), None) => Err(Problem::MissingField { field: "data.manifest".into() }),
            (Some(format), _) => Err(Problem::NewerFormat { format: format.into() }),
            (None, _) => Err(Problem::MissingField { field: "data.format".into() }),
        };
        let title = data["title"].as_str().unwrap_or(&target.id.name).into();
        Self { target, title, text }
    }
}

pub fn check_title<'a>(title: &str, mut others: impl Iterator<Item = &'a Saved>) -> Result<(), Problem> {
    if !(1..=MAX_TITLE_CHARACTERS).contains(&title.trim().chars().count()) {
        Err(Problem::BadTitle { limit: MAX_TITLE_CHARACTERS })
    } else if others.any(|other| other.title == title.trim()) {
        Err(Problem::TitleTaken { title: title.trim().into() })
    } else {
        Ok(())
    }
}

/// A ConfigMap is no place for Secrets, so they are left out.
pub fn config_map(namespace: &str, title: &str, text: &str, others: &[Saved]) -> Value {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = ["rollcall", "template"].into_iter().chain(words).collect::<Vec<_>>().join("-").to_lowercase();
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number: usize| format!("{stem}-{number}")));
    let name = names.find(|name| others.iter().all(|other| other.target.id.name != *name));
    json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": { "name": name, "namespace": namespace, "labels": { SELECTOR: "true" } },
        "data": { "format": FORMAT, "title": title.trim(), "manifest": without_secrets(text).0 },
    })
}

pub fn retitled(config_map: &Value, title: &str) -> Value {
    let mut config_map = config_map.clone();
    pointer::set(&mut config_map, "/data/title", title.trim().into());
    config_map
}
