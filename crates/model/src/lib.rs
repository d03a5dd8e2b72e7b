//! Rollcall's rules and view types. Nothing here does I/O or reads a clock, and all of it builds for wasm.

pub mod api;
pub mod cache;
pub mod change;
#[cfg(feature = "compat")]
mod compat;
pub mod controller;
pub mod document;
pub mod editor;
pub mod object;
pub mod scheduling;
pub mod view;

#[cfg(feature = "compat")]
pub use self::compat::*;
