//! Which dialog of a page is open. A page's buttons set this state, and code in the second wasm file draws the
//! dialog, so the types are declared below both.

use leptos::prelude::*;
use rollcall_model::{
    api::Target,
    change::Change,
    object::{Container, guard::Settings},
};

pub type OpenRolloutDialog = RwSignal<Option<RolloutDialog>>;

/// The dialog keeps the nodes that it opened on, even if the selection changes behind it.
pub type OpenNodeDialog = RwSignal<Option<(NodeDialog, Vec<Target>)>>;

#[derive(Clone)]
pub enum RolloutDialog {
    Plan { title: String, help: String, label: String, change: Change },
    SetImage(Target, Vec<Container>),
    Guard(Target, Settings),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NodeDialog {
    Relabel,
    Taint,
    Cordon,
    Uncordon,
    Drain,
    /// This drain was started from the dialog that deletes the nodes, and offers to go back to it.
    DrainBeforeDelete,
    Delete,
}
