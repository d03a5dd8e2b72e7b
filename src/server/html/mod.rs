//! The HTML document around the app, and the static files that it loads.
//!
//! It does not know who is signed in, or what any one page shows.

mod app_page;
pub mod assets;
mod document;

pub use self::{app_page::app_page, document::document};
