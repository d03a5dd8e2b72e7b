//! What the address says: its parameters, its query string and its breadcrumbs. This folder knows no page and no live
//! data.

mod breadcrumbs;
mod params;
mod query;

pub use self::{
    breadcrumbs::workload_breadcrumbs,
    params::{object_page, use_cluster},
    query::{UrlState, use_url},
};
