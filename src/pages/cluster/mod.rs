//! The list of clusters, and the layout around the pages of one cluster. It knows no other feature.

mod layout;
mod list;
mod sidebar;

pub use self::{
    layout::ClusterLayout,
    list::ClustersPage,
    sidebar::{Brand, Preferences},
};
