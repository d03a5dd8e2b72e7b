//! A real Kubernetes control plane on loopback, with simulated nodes. It needs etcd, kube-apiserver,
//! kube-controller-manager and kube-scheduler on `PATH`, and no root. Real nodes can be added, which do need root.

mod bootstrap;
mod control_plane;
mod demo;
mod janitor;
mod monitoring;
mod network;
mod nodes;
mod pki;
mod real;

use std::{
    io,
    net::{SocketAddr, TcpListener},
    path::Path,
    process::Output,
    time::Duration,
};

use axum_server::tls_rustls::RustlsConfig;
use kube::Client;
use tokio::{io::AsyncWriteExt, process::Command, task::JoinSet};

use self::{control_plane::ControlPlane, network::Network};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run {program}: {source}; `make setup` installs it")]
    Spawn { program: &'static str, source: io::Error },
    #[error("{program} stopped while the sandbox was starting:\n{log}")]
    Exited { program: String, log: String },
    #[error("real nodes need root and Debian's packages; run this through scripts/with-kubelets")]
    NoNodeTools,
    #[error("gave up waiting for {0}")]
    Timeout(&'static str),
    #[error("cannot make the sandbox's objects: {0}")]
    Kubectl(String),
    #[error("cannot make certificates: {0}")]
    Certificates(#[from] rcgen::Error),
    #[error("cannot get random bytes: {0}")]
    Random(#[from] getrandom::Error),
    #[error("cannot read the sandbox's kubeconfig: {0}")]
    Kubeconfig(#[from] kube::config::KubeconfigError),
    #[error("a request to the sandbox failed: {0}")]
    Api(#[from] kube::Error),
    #[error("cannot build an object: {0}")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

type Result<T> = std::result::Result<T, Error>;

#[derive(Default)]
pub struct Options {
    /// The name of the kubeconfig's context.
    pub context: String,
    /// Nodes that take any pod. A control-plane node comes on top.
    pub workers: usize,
    /// Tainted nodes with GPUs.
    pub gpu_nodes: usize,
    /// How long a pod takes to start.
    pub start_delay: Duration,
    /// Nodes with a real kubelet and containerd, besides the simulated ones.
    pub real_nodes: u8,
    /// Whether to run Prometheus and serve `metrics.k8s.io`.
    pub metrics: bool,
}

/// Its processes and files go when it is dropped, or when this process ends in any way.
pub struct Sandbox {
    control_plane: ControlPlane,
    network: Network,
    tasks: JoinSet<()>,
}

impl Sandbox {
    pub async fn start(options: &Options) -> Result<Self> {
        let control_plane = ControlPlane::start(&options.context).await?;
        let mut sandbox = Self { control_plane, network: Network::default(), tasks: JoinSet::new() };
        sandbox.tasks.spawn(sandbox.network.clone().serve(sandbox.control_plane.egress()?));
        if options.real_nodes > 0 {
            real::start(&mut sandbox, options.real_nodes).await?;
        }
        nodes::start(&mut sandbox, options).await?;
        bootstrap::install(&sandbox).await?;
        if options.metrics {
            monitoring::start(&mut sandbox).await?;
        }
        Ok(sandbox)
    }

    /// Serves over TLS on loopback, and returns the port.
    async fn serve(&mut self, router: axum::Router) -> Result<u16> {
        let (listener, pki) = (TcpListener::bind("127.0.0.1:0")?, self.control_plane.pki());
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let tls = RustlsConfig::from_pem(pki.certificate.clone().into(), pki.key.clone().into()).await?;
        let server = axum_server::from_tcp_rustls(listener, tls)?
            .serve(router.into_make_service_with_connect_info::<SocketAddr>());
        self.tasks.spawn(async {
            if let Err(error) = server.await {
                tracing::error!(%error, "one of the sandbox's servers stopped");
            }
        });
        Ok(port)
    }

    /// An administrator's kubeconfig.
    pub fn kubeconfig(&self) -> &Path {
        self.control_plane.kubeconfig()
    }

    pub fn client(&self) -> Client {
        self.control_plane.client()
    }

    /// Runs kubectl on this sandbox, with `input` as its standard input.
    pub async fn kubectl(&self, arguments: &[&str], input: &[u8]) -> Result<Output> {
        use std::process::Stdio;
        let mut command = Command::new("kubectl");
        command.args(arguments).envs(self.environment()).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|source| Error::Spawn { program: "kubectl", source })?;
        let stdin = child.stdin.take();
        // kubectl may exit without reading its input; its status then tells why.
        let feed = async move { stdin?.write_all(input).await.ok() };
        Ok(tokio::join!(feed, child.wait_with_output()).1?)
    }

    async fn run(&self, kubectl_line: &str, input: &str) -> Result<()> {
        let output = self.kubectl(&kubectl_line.split(' ').collect::<Vec<_>>(), input.as_bytes()).await?;
        if output.status.success() {
            Ok(())
        } else {
            Err(Error::Kubectl(String::from_utf8_lossy(&output.stderr).into()))
        }
    }

    /// Variables that keep kubectl to this sandbox, and out of the home folder.
    pub fn environment(&self) -> [(&'static str, std::path::PathBuf); 2] {
        [
            ("KUBECONFIG", self.kubeconfig().into()),
            ("KUBECACHEDIR", self.kubeconfig().with_file_name("kubectl-cache")),
        ]
    }

    /// Adds a few agents, two of them in trouble, and a shop, and cordons a worker.
    pub async fn add_demo(&self) -> Result<()> {
        demo::install(self).await
    }

    /// Kills the API server. What etcd holds is kept.
    pub async fn stop_api_server(&mut self) -> Result<()> {
        self.control_plane.stop_api_server().await
    }

    pub async fn start_api_server(&mut self) -> Result<()> {
        self.control_plane.start_api_server().await
    }
}
