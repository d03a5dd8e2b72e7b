//! Puts a control plane, its nodes and their monitoring together.

use std::{
    net::Ipv4Addr,
    path::{Path, PathBuf},
    process::Output,
};

use kube::Client;

use crate::{
    bootstrap, control_plane::ControlPlane, demo, error::Result, kubectl, monitoring, network::Route, nodes,
    options::Options, real, servers::Servers,
};

/// A local cluster. Its processes and files are removed when it is dropped, or when this process ends in any way.
pub struct Sandbox {
    control_plane: ControlPlane,
    servers: Servers,
}

impl Sandbox {
    pub async fn start(options: &Options) -> Result<Self> {
        let mut control_plane = ControlPlane::start(options).await?;
        let mut servers = Servers::default();
        servers.tasks.spawn(servers.network.clone().serve(control_plane.egress()?));
        if options.real_nodes > 0 {
            real::start(&mut control_plane, &mut servers, options.real_nodes).await?;
        }
        nodes::start(&control_plane, &mut servers, options).await?;
        bootstrap::install(&control_plane).await?;
        if options.metrics {
            monitoring::start(&mut control_plane, &mut servers).await?;
        }
        Ok(Self { control_plane, servers })
    }

    /// The path of an administrator's kubeconfig.
    pub fn kubeconfig(&self) -> &Path {
        self.control_plane.kubeconfig()
    }

    pub fn client(&self) -> Client {
        self.control_plane.client()
    }

    /// Runs kubectl on this sandbox, with `input` as its standard input.
    pub async fn kubectl(&self, arguments: &[&str], input: &[u8]) -> Result<Output> {
        kubectl::output(self.kubeconfig(), arguments, input).await
    }

    /// Variables that keep kubectl to this sandbox, and out of the home folder.
    pub fn environment(&self) -> [(&'static str, PathBuf); 2] {
        kubectl::environment(self.kubeconfig())
    }

    /// Adds a few agents, two of them in trouble, and a shop, and cordons a worker.
    pub async fn add_demo(&self) -> Result<()> {
        demo::install(self.kubeconfig()).await
    }

    /// Starts a small second cluster with much the same agents, as the context `staging` of this one's kubeconfig.
    pub async fn add_staging(&self) -> Result<Self> {
        let staging = Self::start(&Options {
            context: "staging".into(),
            workers: 4,
            gpu_nodes: 1,
            ..Options::default()
        })
        .await?;
        demo::install_staging(staging.kubeconfig()).await?;
        demo::add_context(self.kubeconfig(), staging.kubeconfig(), "staging")?;
        Ok(staging)
    }

    /// Leads the API server's connections to this address to a port on loopback.
    pub fn route(&self, host: &str, port: u16) {
        self.servers.network.add(host, Route::Loopback { port, from: Ipv4Addr::LOCALHOST });
    }

    /// Restarts the kubelet of a real node, which then registers again if it was deleted.
    pub fn restart_kubelet(&self, node: &str) -> Result<()> {
        real::restart_kubelet(&self.control_plane, node)
    }

    /// Kills the API server. What etcd holds is kept.
    pub async fn stop_api_server(&mut self) -> Result<()> {
        self.control_plane.stop_api_server().await
    }

    pub async fn start_api_server(&mut self) -> Result<()> {
        self.control_plane.start_api_server().await
    }
}
