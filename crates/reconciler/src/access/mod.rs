//! What each caller may see and do: access reviews, the cache narrowed to their rights, and whose a token is.
//!
//! Nothing here knows which view or change a right is needed for.

mod namespace_search;
mod reviews;
mod tokens;
mod user_client;

pub use self::{tokens::TokenOwners, user_client::UserClient};
