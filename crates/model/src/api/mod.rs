//! The words that every other layer uses: kinds, names, annotation keys, JSON paths, quantities, selectors,
//! rights and errors.
//!
//! It may not know any other folder.

mod bytes;
mod digest;
pub(crate) mod duration;
mod finding;
mod id;
mod image;
mod int_or_percent;
pub(crate) mod json;
pub mod keys;
mod kind;
pub(crate) mod names;
mod obstacle;
pub mod paths;
mod problem;
mod quantity;
mod resource;
pub mod right;
mod selector;
mod warning;

pub use self::{
    bytes::Bytes,
    finding::{Finding, Lint, MAX_FINDINGS, Place, Refusal, limit_causes},
    id::{Labels, Name, ObjectId, Target},
    image::ImageReference,
    kind::{ConfigKind, Kind, WorkloadKind},
    obstacle::{PodRefusal, RefusalCause, StartCause, StartFailure},
    problem::Problem,
    quantity::{Amounts, Quantity, is_in_millibytes},
    resource::{ComputeResources, PODS, Resource},
    selector::Selector,
    warning::{GuardWait, NoRoomCause, UncheckedRule, Warning},
};
pub(crate) use self::{digest::digest, int_or_percent::IntOrPercent};
