//! Secrets in a draft: making one, and keeping them out of whatever is stored.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use super::{Piece, join, split};
use crate::{api::ObjectId, document::set_metadata};

pub struct PullSecret {
    pub name: String,
    pub server: String,
    pub username: String,
    pub password: String,
}

impl PullSecret {
    /// What `kubectl create secret docker-registry` makes.
    pub fn object(&self, namespace: Option<String>) -> Value {
        let Self { name, server, username, password } = self;
        let auth = STANDARD.encode(format!("{username}:{password}"));
        let config =
            json!({ "auths": { server: { "username": username, "password": password, "auth": auth } } });
        let mut secret = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": { "name": name },
            "type": "kubernetes.io/dockerconfigjson",
            "data": { ".dockerconfigjson": STANDARD.encode(config.to_string()) },
        });
        set_metadata(&mut secret, "namespace", namespace.map(Value::from));
        secret
    }
}

/// The text without its Secrets, and their names, which are empty where they cannot be read.
///
/// A Secret goes whole: one with blank values could later be applied over the real one.
pub fn without_secrets(text: &str) -> (String, Vec<String>) {
    let mut left_out = Vec::new();
    let text = join(split(text).map(|text| match is_worth_reading(text).then(|| Piece::read(text)) {
        None => text.into(),
        // The parser skips what follows `...`.
        Some(Ok(mut piece))
            if !(piece.objects.is_empty() || text.contains("\n...") && may_hold_secret(text)) =>
        {
            let secrets = piece.objects.extract_if(.., |object| may_be_secret(object));
            left_out.extend(secrets.map(|secret| ObjectId::of(&secret).name));
            piece.text()
        }
        _ if may_hold_secret(text) => {
            left_out.push(String::new());
            String::new()
        }
        _ => text.into(),
    }));
    (text, left_out)
}

/// Parsing is slow, and a draft is stored at every pause in typing.
fn is_worth_reading(text: &str) -> bool {
    let starts_a_word =
        |start| text.match_indices(start).any(|(at, _)| !text[..at].ends_with(char::is_alphabetic));
    ["data", "stringData", "Secret"].into_iter().any(starts_a_word)
}

/// Its kind may be misspelt, or not typed yet.
fn may_be_secret(object: &Value) -> bool {
    let has_data = object.get("data").is_some() && object["kind"] != "ConfigMap";
    has_data || object.get("stringData").is_some() || object["kind"] == "Secret"
}

/// For text that does not parse, or is all comment.
fn may_hold_secret(text: &str) -> bool {
    let bare = text.replace(['"', '\''], "").replace(':', " : ");
    let words: Vec<_> = bare
        .split(|letter: char| letter.is_whitespace() || "{,}#".contains(letter))
        .filter(|word| !word.is_empty())
        .collect();
    let has = |phrase: &[&str]| words.windows(phrase.len()).any(|window| window == phrase);
    has(&["kind", ":", "Secret"])
        || has(&["stringData"])
        || has(&["data", ":"]) && !has(&["kind", ":", "ConfigMap"])
}
