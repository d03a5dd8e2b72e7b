//! Charts of CPU and memory, and requests suggested from them. It knows no other feature.

mod advice;
mod chart;
mod current;
mod tab;

pub use self::tab::UsageTab;
