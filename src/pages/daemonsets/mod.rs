//! The DaemonSet pages.

mod delete;
mod detail;
mod edit;
mod events;
mod grid;
mod list;
mod marks;
mod overview;
mod pods;
mod yaml;

pub use self::{
    detail::DetailPage,
    edit::{CreatePage, EditPage},
    list::ListPage,
};
