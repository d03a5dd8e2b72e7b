//! Listing, creating and editing ConfigMaps and Secrets. It only links to the workloads that use them, and knows none
//! of their pages.

mod cells;
mod conflicts;
mod create;
mod detail;
mod keys;
mod list;

pub use self::{create::create_page, detail::detail_page, list::list_page};
