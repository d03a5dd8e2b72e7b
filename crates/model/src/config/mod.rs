//! ConfigMaps and Secrets: their values as bytes, and what is cached in place of them.

mod edit;

use std::{collections::BTreeMap, fmt, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha1::{Digest, Sha1};

pub use self::edit::{Contents, Edit, Entry, KeyEdit, MAX_BYTES, Text};
use crate::{
    access::Kind,
    document::{ObjectId, entries, text},
    index::{Stamp, Stamps},
    problem::Problem,
    record::{Labels, Meta, Record},
    reload::Ledger,
    view::Name,
};

/// With more keys than this, a reload does not name those that changed.
const MAX_KEYS: usize = 200;

/// It is serialized as the API's name for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ConfigKind {
    #[default]
    ConfigMap,
    Secret,
}

/// It travels as base64, and is never logged.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Bytes(pub Vec<u8>);

/// It holds no value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    pub kind: ConfigKind,
    pub meta: Meta,
    pub labels: Labels,
    /// Reloader's.
    pub hash: String,
    /// A short digest of each value.
    pub keys: Vec<(String, String)>,
    pub key_count: usize,
    pub bytes: usize,
    pub secret_type: String,
    pub is_immutable: bool,
    /// By Reloader's annotations.
    pub is_ignored: bool,
    pub is_match: bool,
    /// Of the object in which the reload controller keeps its own.
    pub ledger: Option<Arc<Result<Ledger, Problem>>>,
    pub resource_version: String,
}

impl ConfigKind {
    pub const ALL: [Self; 2] = [Self::ConfigMap, Self::Secret];

    pub fn of(id: &ObjectId) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| id.is("", kind.name()))
    }

    pub fn name(self) -> &'static str {
        if self == Self::Secret { "Secret" } else { "ConfigMap" }
    }

    pub fn cached(self) -> Kind {
        if self == Self::Secret { Kind::Secrets } else { Kind::ConfigMaps }
    }

    pub fn id(self, name: &Name) -> ObjectId {
        let namespace = Some(name.namespace.clone());
        ObjectId { api_version: "v1".into(), kind: self.name().into(), namespace, name: name.name.clone() }
    }
}

impl Config {
    /// For one of which only the name is known.
    pub(crate) fn stand_in(kind: ConfigKind, namespace: &str, name: &str) -> Self {
        Self {
            kind,
            meta: Meta { namespace: namespace.into(), name: name.into(), ..Meta::default() },
            ..Self::default()
        }
    }

    /// `None` for an object of another kind.
    pub fn of(object: &Value, meta: Meta) -> Option<Self> {
        let (kind, values) = (ConfigKind::of(&ObjectId::of(object))?, values(object));
        let says =
            |name: &str| object["metadata"]["annotations"][format!("reloader.stakater.com/{name}")] == "true";
        let keys = values.iter().filter(|_| values.len() <= MAX_KEYS);
        Some(Self {
            kind,
            labels: entries(&object["metadata"]["labels"])
                .map(|(key, value)| (key.clone(), text(value)))
                .collect(),
            hash: hash(object, &values),
            keys: keys.map(|(key, value)| (key.clone(), value.digest().chars().take(6).collect())).collect(),
            key_count: values.len(),
            bytes: values.values().map(|value| value.0.len()).sum(),
            secret_type: text(&object["type"]),
            is_immutable: object["immutable"] == true,
            is_ignored: says("ignore"),
            is_match: says("match"),
            ledger: (meta.name == Ledger::NAME).then(|| Ledger::read(&values).into()),
            resource_version: text(&object["metadata"]["resourceVersion"]),
            meta,
        })
    }
}

impl Record for Config {
    type Tally = Stamps;

    fn meta(&self) -> &Meta {
        &self.meta
    }
}

impl Stamp for Config {
    fn stamp(&self) -> impl std::hash::Hash {
        (&self.meta.uid, &self.resource_version)
    }
}

/// By key.
pub fn values(object: &Value) -> BTreeMap<String, Bytes> {
    let read = |field: &'static str| {
        let is_encoded = field == "binaryData" || field == "data" && object["kind"] == "Secret";
        entries(&object[field]).map(move |(key, value)| {
            (
                key.clone(),
                if is_encoded {
                    text(value).try_into().unwrap_or_default()
                } else {
                    Bytes(text(value).into())
                },
            )
        })
    };
    ["data", "binaryData", "stringData"].into_iter().flat_map(read).collect()
}

/// Mirrors Reloader's `GetSHAfromConfigmap` and `GetSHAfromSecret`.
fn hash(object: &Value, values: &BTreeMap<String, Bytes>) -> String {
    let pair = |(key, value): (&String, &Bytes)| {
        let value = object["binaryData"][key].as_str().map_or(value.0.as_slice(), str::as_bytes);
        [key.as_bytes(), b"=", value].concat()
    };
    let mut pairs: Vec<_> = values.iter().map(pair).collect();
    pairs.sort();
    Bytes(pairs.join(&b';')).digest()
}

impl Bytes {
    /// SHA-1, in lowercase hexadecimal.
    pub fn digest(&self) -> String {
        format!("{:x}", Sha1::digest(&self.0))
    }
}

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} bytes", self.0.len())
    }
}
