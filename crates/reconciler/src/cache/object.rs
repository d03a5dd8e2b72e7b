//! An object as it comes from a list or a watch. Only what a record needs of it is parsed.

use std::{borrow::Cow, collections::BTreeMap, fmt};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{OwnerReference, Time};
use kube::{Resource, api::ObjectMeta};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::{Result, Value, json, value::RawValue};

use super::feed::Feed;

#[derive(Default)]
pub struct Object<'a> {
    pub metadata: ObjectMeta,
    fields: Vec<(String, &'a RawValue)>,
}

/// Without `managedFields`, which can be half of an object.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    namespace: Option<String>,
    name: Option<String>,
    uid: Option<String>,
    resource_version: Option<String>,
    generation: Option<i64>,
    creation_timestamp: Option<Time>,
    deletion_timestamp: Option<Time>,
    labels: Option<BTreeMap<String, String>>,
    annotations: Option<BTreeMap<String, String>>,
    owner_references: Option<Vec<OwnerReference>>,
}

impl<'a> Object<'a> {
    pub fn field<T: Deserialize<'a>>(&self, name: &str) -> Result<Option<T>> {
        let raw = self.fields.iter().find(|(own, _)| own == name);
        raw.map_or(Ok(None), |(_, raw)| serde_json::from_str(raw.get()))
    }

    /// With the fields that typed structs would drop: two templates that differ only there must not look the same.
    pub fn into_json<K: Resource<DynamicType = ()>>(self) -> Result<Value> {
        // The items of a list come without their kind.
        let mut object =
            json!({ "apiVersion": K::api_version(&()), "kind": K::kind(&()), "metadata": self.metadata });
        for (name, raw) in self.fields {
            object[name] = serde_json::from_str(raw.get())?;
        }
        Ok(object)
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a Kubernetes object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            match name {
                _ if name != "metadata" => self.fields.push((name, map.next_value()?)),
                _ => self.metadata = map.next_value::<Metadata>()?.into(),
            }
        }
        Ok(self)
    }
}

impl From<Metadata> for ObjectMeta {
    fn from(lean: Metadata) -> Self {
        Self {
            namespace: lean.namespace,
            name: lean.name,
            uid: lean.uid,
            resource_version: lean.resource_version,
            generation: lean.generation,
            creation_timestamp: lean.creation_timestamp,
            deletion_timestamp: lean.deletion_timestamp,
            labels: lean.labels,
            annotations: lean.annotations,
            owner_references: lean.owner_references,
            ..Self::default()
        }
    }
}

/// What kube's watcher is given for a kind. It becomes its record as it is read, so a page of a list is small.
pub struct Watched<F: Feed> {
    identity: ObjectMeta,
    /// `None` for an object that no view needs, or that is malformed: one of those does not fail its list.
    pub record: Option<F::Record>,
}

impl<'a, F: Feed> Deserialize<'a> for Watched<F> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let object = Object::deserialize(deserializer)?;
        let ObjectMeta { namespace, name, uid, resource_version, .. } = &object.metadata;
        let [namespace, name, uid, resource_version] =
            [namespace, name, uid, resource_version].map(Clone::clone);
        // The error's text could quote a Secret.
        let record = F::record(object).unwrap_or_else(|error| {
            tracing::warn!(kind = ?F::KIND, namespace, name, cause = ?error.classify(), "cannot read an object");
            None
        });
        let identity = ObjectMeta { namespace, name, uid, resource_version, ..ObjectMeta::default() };
        Ok(Self { identity, record })
    }
}

impl<F: Feed> Clone for Watched<F> {
    fn clone(&self) -> Self {
        Self { identity: self.identity.clone(), record: self.record.clone() }
    }
}

impl<F: Feed> fmt::Debug for Watched<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.identity.fmt(formatter)
    }
}

impl<F: Feed> Resource for Watched<F> {
    type DynamicType = ();
    type Scope = <F::Object as Resource>::Scope;

    fn kind(of: &()) -> Cow<'_, str> {
        F::Object::kind(of)
    }

    fn group(of: &()) -> Cow<'_, str> {
        F::Object::group(of)
    }

    fn version(of: &()) -> Cow<'_, str> {
        F::Object::version(of)
    }

    fn plural(of: &()) -> Cow<'_, str> {
        F::Object::plural(of)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.identity
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.identity
    }
}
