//! The pages of DaemonSets, Deployments and StatefulSets.

mod detail;
mod list;
mod overview;

pub use self::{detail::detail_page, list::list_page, overview::spec_facts};
