//! Links the console into a wasm module. It is a crate of its own because cargo leaves out link-time optimization for
//! a library that is also built as an rlib, which the server needs.

#[cfg(feature = "hydrate")]
pub use rollcall::hydrate;
