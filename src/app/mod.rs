//! The root component: the routes, and the registry of lazily loaded views. Only this folder knows every page. It
//! does not know the HTTP server.

mod lazy_registry;
mod routes;

pub use self::{lazy_registry::load_lazy_code, routes::App};
