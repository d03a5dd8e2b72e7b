//! Lists a kind, one page at a time.

use std::time::Duration;

use kube::{Api, Resource, api::ListParams};
use rollcall_model::api::Kind;

use super::feed::{Feed, Watched};
use crate::client::{Failure, REQUEST_DEADLINE, await_response_within};

/// An API server gives a list a minute, which a page of large objects can need.
const PAGE_DEADLINE_FACTOR: u32 = 2;

pub struct Page<F: Feed> {
    pub objects: Vec<Watched<F>>,
    pub resource_version: String,
    /// The token for the next page, if there is one.
    pub next: Option<String>,
}

pub async fn page<F: Feed>(
    api: &Api<Watched<F>>,
    selectors: &ListParams,
    token: Option<String>,
) -> Result<Page<F>, Failure> {
    // A whole page is in memory at once, and one config can hold a megabyte.
    let size = if matches!(F::KIND, Kind::ConfigMaps | Kind::Secrets) { 50 } else { 500 };
    let parameters = ListParams { limit: Some(size), continue_token: token, ..selectors.clone() };
    let request = format!("list {}", F::Object::plural(&()));
    let deadline: Duration = REQUEST_DEADLINE.get() * PAGE_DEADLINE_FACTOR;
    let list = await_response_within(deadline, &request, api.list(&parameters)).await?;
    Ok(Page {
        objects: list.items,
        resource_version: list.metadata.resource_version.unwrap_or_default(),
        next: list.metadata.continue_.filter(|token| !token.is_empty()),
    })
}
