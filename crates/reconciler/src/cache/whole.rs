//! An object with all its fields. The typed structs would drop those of a newer cluster, and two templates that
//! differ only there would look the same.

use std::{borrow::Cow, marker::PhantomData};

use kube::{Resource, api::ObjectMeta};
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Clone, Debug, Deserialize)]
pub struct Whole<K> {
    metadata: ObjectMeta,
    #[serde(flatten)]
    rest: Map<String, Value>,
    #[serde(skip)]
    typed: PhantomData<K>,
}

impl<K: Resource<DynamicType = ()>> Whole<K> {
    /// The items of a list come without their kind.
    pub fn into_json(self) -> Value {
        let mut object = Value::from(self.rest);
        (object["apiVersion"], object["kind"]) = (K::api_version(&()).into(), K::kind(&()).into());
        object["metadata"] = json!(ObjectMeta { managed_fields: None, ..self.metadata });
        object
    }
}

impl<K: Resource<DynamicType = ()>> Resource for Whole<K> {
    type DynamicType = ();
    type Scope = K::Scope;

    fn kind(of: &()) -> Cow<'_, str> {
        K::kind(of)
    }

    fn group(of: &()) -> Cow<'_, str> {
        K::group(of)
    }

    fn version(of: &()) -> Cow<'_, str> {
        K::version(of)
    }

    fn plural(of: &()) -> Cow<'_, str> {
        K::plural(of)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
