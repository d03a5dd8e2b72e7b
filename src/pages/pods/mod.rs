//! The pages of pods, and the table of pods that other pages embed. It knows no workload's or node's page.

mod detail;
mod list;
mod table;

pub use self::{detail::PodPage, list::PodsPage, table::PodTable};
