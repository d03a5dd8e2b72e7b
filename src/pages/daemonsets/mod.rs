//! The DaemonSet pages.

mod delete;
mod detail;
mod events;
mod grid;
mod list;
mod marks;
mod overview;
mod pods;
mod relabel;
mod yaml;

pub use self::{detail::DetailPage, list::ListPage};
