//! The flags that choose a kubeconfig and a context, which every command that reaches a cluster takes.

use std::path::PathBuf;

use clap::Args;
use rollcall_reconciler::{Cluster, ConnectError};

#[derive(Args)]
pub struct KubeconfigFlags {
    /// The kubeconfig to use [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, env = "ROLLCALL_KUBECONFIG", value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The context to use [default: the current one]
    #[arg(long, env = "ROLLCALL_CONTEXT", value_name = "NAME")]
    pub context: Option<String>,
}

impl KubeconfigFlags {
    pub async fn connect(&self) -> Result<Cluster, ConnectError> {
        Cluster::connect(self.kubeconfig.as_deref(), self.context.as_deref()).await
    }
}
