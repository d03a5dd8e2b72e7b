//! The crate's entry points. [`Cluster`] is one connected context, [`Clusters`] is all of a kubeconfig's, and
//! [`SignOuts`] is the list of ended sign-ins that replicas share.
//!
//! An entry point finds its caller's client, checks what the API server cannot, and delegates. Nothing here knows
//! about HTTP routes, sessions or pages.

mod admitting;
mod changing;
mod clusters;
mod connected;
mod forecasting;
mod lazy;
mod making_room;
mod observing;
mod reading;
mod rollouts;
mod sign_outs;
mod snapshots;

pub use self::{admitting::AdmissionWebhook, clusters::Clusters, connected::Cluster, sign_outs::SignOuts};
