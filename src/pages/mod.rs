//! One folder for each feature, with its components and its server functions. A feature may embed parts of another,
//! but never in a cycle. No page knows the route table or the HTTP server.

pub mod authoring;
pub mod cluster;
pub mod compare;
pub mod configs;
pub mod daemonsets;
pub mod fleet;
pub mod logs;
pub mod nodes;
pub mod not_found;
pub mod object;
pub mod palette;
pub mod pods;
pub mod reload;
pub mod rollout;
pub mod shell;
pub mod templates;
pub mod timeline;
pub mod usage;
pub mod workloads;
