//! Shells: in a pod's container, in a debug container, and on a node. It knows no page that has one as a tab.

mod debug_dialog;
mod node;
mod pod;
mod screen;

pub use self::{node::NodeShellTab, pod::TerminalTab};
