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

/// Returns the text without its Secrets, and their names. A name is empty where it cannot be read.
///
/// A Secret is removed whole, because one with blank values could later be applied over the real one.
pub fn without_secrets(text: &str) -> (String, Vec<String>) {
    let mut left_out = Vec::new();
    let mut remaining = Vec::new();
    for text in split(text) {
        if !is_worth_reading(text) {
            remaining.push(text.to_owned());
        } else if let Some(mut piece) = read_completely(text) {
            for secret in piece.objects.extract_if(.., |object| may_be_secret(object)) {
                left_out.push(ObjectId::of(&secret).name);
            }
            remaining.push(piece.text());
        } else if may_hold_secret(text) {
            left_out.push(String::new());
        } else {
            remaining.push(text.to_owned());
        }
    }
    (join(remaining.into_iter()), left_out)
}

/// Returns `None` where the parsed objects may not show a Secret that the text holds.
fn read_completely(text: &str) -> Option<Piece> {
    // The parser skips what follows `...`.
    if text.contains("\n...") && may_hold_secret(text) {
        return None;
    }
    Piece::read(text).ok().filter(|piece| !piece.objects.is_empty())
}

/// Parsing is slow, and a draft is stored at every pause in typing.
fn is_worth_reading(text: &str) -> bool {
    let starts_a_word =
        |start| text.match_indices(start).any(|(at, _)| !text[..at].ends_with(char::is_alphabetic));
    ["data", "stringData", "Secret"].into_iter().any(starts_a_word)
}

/// A Secret's kind may be misspelt, or not typed yet.
fn may_be_secret(object: &Value) -> bool {
    let has_data = object.get("data").is_some() && object["kind"] != "ConfigMap";
    has_data || object.get("stringData").is_some() || object["kind"] == "Secret"
}

/// Goes by words alone, for text that does not parse or is all comment.
fn may_hold_secret(text: &str) -> bool {
    let unquoted = text.replace(['"', '\''], "").replace(':', " : ");
    let words: Vec<_> = unquoted
        .split(|letter: char| letter.is_whitespace() || "{,}#".contains(letter))
        .filter(|word| !word.is_empty())
        .collect();
    let has = |phrase: &[&str]| words.windows(phrase.len()).any(|window| window == phrase);
    has(&["kind", ":", "Secret"])
        || has(&["stringData"])
        || has(&["data", ":"]) && !has(&["kind", ":", "ConfigMap"])
}
