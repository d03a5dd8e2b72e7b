//! The logs of a workload or a pod, merged and followed live. It knows no other feature.

mod filters;
mod lines;
mod page;
mod status;
mod stream;

pub use self::{
    page::{LogsPage, LogsTab},
    stream::LogStream,
};
