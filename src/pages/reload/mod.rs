//! Showing and choosing which ConfigMaps and Secrets restart a workload when they change. It knows no other feature.

mod card;
mod editor;
mod stale_pods;

pub use self::{
    card::{ReloadCard, last_reload, reload_controller_notes},
    editor::{ReloadFields, reload_dialog},
    stale_pods::StalePodsNote,
};
