//! What has changed in the cluster, as far as this console has seen or the cluster still remembers.
//!
//! It may not know how entries come about, which is in `recording`, or how they are filtered, grouped and worded.

mod buffer;
mod entry;

pub(super) use self::entry::{listed, shortened};
pub(crate) use self::{
    buffer::StoredEntry,
    entry::{ComparedBy, Entry},
};
pub use self::{
    buffer::TimelineBuffer,
    entry::{TemplateChange, What, WriteId},
};
