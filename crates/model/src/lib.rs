//! Rollcall's rules and view types. Nothing here does I/O or reads a clock, and all of it builds for wasm.

pub mod access;
pub mod advice;
pub mod change;
pub mod diff;
pub mod document;
pub mod draft;
pub mod form;
pub mod index;
pub mod kubectl;
pub mod live;
pub mod manifest;
mod names;
pub mod placement;
pub mod problem;
pub mod quantity;
pub mod record;
pub mod relabel;
pub mod schema;
pub mod selector;
pub mod suggest;
pub mod template;
pub mod view;
