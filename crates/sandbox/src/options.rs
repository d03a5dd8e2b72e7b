//! What a sandbox is started with.

use std::time::Duration;

#[derive(Default)]
pub struct Options {
    /// The name of the kubeconfig's context.
    pub context: String,
    /// Nodes that take any pod. The sandbox adds one control-plane node to them.
    pub workers: usize,
    /// Tainted nodes with GPUs.
    pub gpu_nodes: usize,
    /// How long a pod takes to start.
    pub start_delay: Duration,
    /// Nodes with a real kubelet and containerd, besides the simulated ones.
    pub real_nodes: u8,
    /// Whether to run Prometheus and serve `metrics.k8s.io`.
    pub metrics: bool,
    /// How often a worker is replaced or rebooted.
    pub node_churn: Option<Duration>,
}
