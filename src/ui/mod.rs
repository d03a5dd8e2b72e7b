//! Building blocks for pages. They hold no rule of Kubernetes.

pub mod button;
pub mod chart;
pub mod dialog;
pub mod diff;
pub mod editor;
pub mod facts;
pub mod field;
pub mod grid;
pub mod heading;
pub mod notice;
pub mod reading;
pub mod table;
pub mod tabs;
pub mod textbox;
pub mod time;
pub mod url;
