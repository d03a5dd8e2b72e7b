//! The one way to read: pure functions from a snapshot and a query to a screenful, and the messages that carry
//! it to a tab.
//!
//! `queries.rs` lists every view, and is where a new one goes.
//!
//! It is the top layer, so no other folder may know it. It may not know how a page draws an answer.

pub mod attention;
pub mod case;
pub mod cluster;
pub mod compare;
pub mod configs;
pub mod coverage;
pub mod delta;
pub mod detail;
pub mod diagnosis;
pub mod events;
pub mod explain;
pub mod find;
pub mod fleet;
pub mod grouping;
pub mod history;
pub mod join;
pub mod list;
pub mod logs;
mod node_explainer;
pub mod nodes;
pub mod older_pods;
mod page;
pub mod pods;
pub mod pools;
pub mod queries;
pub mod reach;
pub mod rollout;
mod search;
pub mod socket;
pub mod stale_pods;
pub mod state;
pub mod terminal;
pub mod timeline;
mod typed;
pub mod usage;
pub mod versions;

pub use self::{
    page::{Listing, Page},
    queries::Topic,
    typed::ViewQuery,
};
#[cfg(feature = "compat")]
pub use crate::compat::in_view::*;
