//! Reduces Kubernetes objects to the model's compact records. Plans and controllers use the same functions as the
//! watches, so all of them read an object alike.
//!
//! Nothing here makes a request or knows the cache's contents.

mod config;
mod event;
mod metadata;
mod node;
mod object;
mod pod;
mod pod_spec;
mod pod_status;
mod revision;
mod workload;

pub use self::{
    config::{config, raw_config},
    event::event,
    metadata::meta,
    node::{node, raw_node},
    object::RawObject,
    pod::{pod, raw_pod},
    revision::revision,
    workload::workload,
};
