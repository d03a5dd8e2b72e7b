//! Building blocks for pages: tables, inputs, dialogs, charts. They know no rule of Kubernetes, and fetch no data.

pub mod button;
pub mod chart;
pub mod debounce;
pub mod dialog;
pub mod diff;
pub mod editor;
pub mod facts;
pub mod field;
pub mod grid;
pub mod heading;
pub mod notice;
pub mod table;
pub mod tabs;
pub mod text;
pub mod textbox;
pub mod time;
pub mod unsubscribe;
