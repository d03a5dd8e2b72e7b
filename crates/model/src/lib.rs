//! Rollcall's rules and view types. Nothing here does I/O or reads a clock, and all of it builds for wasm.

pub mod access;
pub mod change;
pub mod diff;
pub mod document;
pub mod index;
pub mod kubectl;
pub mod live;
pub mod manifest;
pub mod problem;
pub mod record;
pub mod selector;
pub mod view;
