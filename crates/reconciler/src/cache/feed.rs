//! What a kind needs in order to be cached, and the adapter that lets kube's `Api` deliver records.

use std::{borrow::Cow, fmt};

use kube::{Api, Client, Resource, api::ObjectMeta};
use rollcall_model::{
    api::Kind,
    cache::{Index, Observation, Record, Table},
};
use serde::{Deserialize, Deserializer};

use super::parse::RawObject;

/// A cached kind.
pub trait Feed: Sized + 'static {
    type Object: Resource<DynamicType = ()>;
    type Record: Record + Send + Sync;
    const KIND: Kind;

    /// Returns `None` if a namespace is given for a cluster-scoped kind.
    fn api(client: Client, namespace: Option<&str>) -> Option<Api<Watched<Self>>>;
    fn table(index: &mut Index) -> &mut Table<Self::Record>;
    /// Returns `None` for an object that no view needs.
    fn record(object: RawObject<'_>) -> serde_json::Result<Option<Self::Record>>;
    /// Adds what only a comparison with the cached record can tell, such as when a part of it changed.
    fn note_changes(_record: &mut Self::Record, _cached: &Table<Self::Record>) {}
    /// Adds to the timeline what a record says that the cached one does not. It is `None` for a kind that is not on it.
    const ADD_TO_TIMELINE: Option<AddToTimeline<Self::Record>> = None;
}

pub type AddToTimeline<R> = fn(&mut Index, &R, &Observation<'_>);

/// An object as kube sees it. It is reduced to its record while it is read, so a page of a list is small.
pub struct Watched<F: Feed> {
    identity: ObjectMeta,
    /// This is `None` if no view needs the object, or if it is malformed. A malformed object does not fail its list.
    pub record: Option<F::Record>,
    /// The JSON of its `managedFields`, if its kind is on the timeline.
    pub managed_fields: String,
}

impl<'a, F: Feed> Deserialize<'a> for Watched<F> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let object = RawObject::deserialize(deserializer)?;
        let ObjectMeta { namespace, name, uid, resource_version, .. } = &object.metadata;
        let [namespace, name, uid, resource_version] =
            [namespace, name, uid, resource_version].map(Clone::clone);
        let managed_fields = F::ADD_TO_TIMELINE.and(object.managed_fields).map_or("", |raw| raw.get()).into();
        // Only the error's category is logged, because its text could quote a Secret.
        let record = F::record(object).unwrap_or_else(|error| {
            tracing::warn!(kind = ?F::KIND, namespace, name, cause = ?error.classify(), "cannot read an object");
            None
        });
        let identity = ObjectMeta { namespace, name, uid, resource_version, ..ObjectMeta::default() };
        Ok(Self { identity, record, managed_fields })
    }
}

impl<F: Feed> Clone for Watched<F> {
    fn clone(&self) -> Self {
        Self {
            identity: self.identity.clone(),
            record: self.record.clone(),
            managed_fields: self.managed_fields.clone(),
        }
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

    fn kind(dynamic_type: &()) -> Cow<'_, str> {
        F::Object::kind(dynamic_type)
    }

    fn group(dynamic_type: &()) -> Cow<'_, str> {
        F::Object::group(dynamic_type)
    }

    fn version(dynamic_type: &()) -> Cow<'_, str> {
        F::Object::version(dynamic_type)
    }

    fn plural(dynamic_type: &()) -> Cow<'_, str> {
        F::Object::plural(dynamic_type)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.identity
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.identity
    }
}
