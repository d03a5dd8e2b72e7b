//! The tabs and dialogs that the pages of every kind share: events, YAML, labels and delete. It knows no other
//! feature.

mod delete;
mod events;
mod relabel;
mod yaml;

pub use self::{
    delete::DeleteDialog,
    events::EventsTab,
    relabel::{MetadataDialog, RelabelDialog},
    yaml::YamlTab,
};
