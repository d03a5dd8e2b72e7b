//! A real Kubernetes control plane on loopback, with simulated nodes. It needs etcd, kube-apiserver,
//! kube-controller-manager and kube-scheduler on `PATH`, and no root. Real nodes can be added, which do need root.

mod bootstrap;
mod cleanup;
mod control_plane;
mod demo;
mod error;
mod kubectl;
mod monitoring;
mod network;
mod nodes;
mod options;
mod pki;
mod real;
mod sandbox;
mod servers;

pub use self::{error::Error, options::Options, sandbox::Sandbox};
