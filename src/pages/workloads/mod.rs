//! The list and the page of DaemonSets, Deployments and StatefulSets. They are in the first wasm file, so this folder
//! may know its other tabs and its dialogs only through `shared/lazy.rs`.

mod detail;
mod list;
mod overview;

pub use self::{detail::detail_page, list::list_page};
