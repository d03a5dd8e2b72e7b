//! The routes that sign users in and out, the check in front of all other routes, and the page that a refused user sees.
//!
//! It does not know how a credential is verified. That is in `auth/`.

mod middleware;
mod page;
mod routes;

pub use self::{middleware::require_sign_in, routes::routes};
