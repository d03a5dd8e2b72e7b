//! The page that sets the DaemonSets of several clusters side by side. It does not know what counts as a difference.

mod page;
mod table;
mod templates;

pub use self::page::ComparePage;
