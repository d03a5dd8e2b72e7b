//! The pages of nodes, and what can be done to them.

mod care;
mod detail;
mod drain;
mod join;
mod list;
mod marks;
mod taints;

pub use self::{care::Care, detail::NodePage, join::JoinPage, list::NodesPage};
