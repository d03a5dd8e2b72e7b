//! `rollcall serve`

use std::{
    io::{self, Write},
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
    sync::Arc,
};

use axum::serve::ListenerExt;
use clap::{Args, ValueEnum};
use rollcall_reconciler::{Caller, Prometheus, Registries};
use tokio::net::TcpListener;

use super::{Error, Target, reload};
use crate::server::{LocalAuth, router};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// The address to serve on; port 0 picks a free one
    #[arg(long, env = "ROLLCALL_LISTEN", default_value = "127.0.0.1:4710", value_name = "ADDRESS", value_parser = address)]
    listen: SocketAddr,
    /// How users sign in
    #[arg(long, env = "ROLLCALL_AUTH", default_value = "local", value_name = "MODE")]
    auth: Auth,
    /// A registry for the image picker: its URL, or NAME=URL if images call it by another name. Repeatable
    #[arg(long = "registry", env = "ROLLCALL_REGISTRY", value_delimiter = ',', value_name = "URL")]
    registries: Vec<String>,
    /// A Docker config.json with the registries' credentials
    #[arg(long, env = "ROLLCALL_REGISTRY_AUTH", value_name = "FILE", requires = "registries")]
    registry_auth: Option<PathBuf>,
    /// Further certificate authorities to trust for the registries, in PEM
    #[arg(long, env = "ROLLCALL_REGISTRY_CA", value_name = "FILE", requires = "registries")]
    registry_ca: Option<PathBuf>,
    /// The Prometheus for charts [default: one found among the cluster's Services]
    #[arg(long, env = "ROLLCALL_PROMETHEUS_URL", value_name = "URL")]
    prometheus_url: Option<String>,
    /// A file with a bearer token for it
    #[arg(long, env = "ROLLCALL_PROMETHEUS_TOKEN_FILE", value_name = "FILE", requires = "prometheus_url")]
    prometheus_token_file: Option<PathBuf>,
    /// Further certificate authorities to trust for it, in PEM
    #[arg(long, env = "ROLLCALL_PROMETHEUS_CA", value_name = "FILE", requires = "prometheus_url")]
    prometheus_ca: Option<PathBuf>,
    #[command(flatten)]
    reloading: reload::Flags,
}

#[derive(Clone, ValueEnum)]
enum Auth {
    /// With the printed link, on loopback only, acting as the kubeconfig's user
    Local,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let first = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    first.ok_or_else(|| "expected a host and a port, such as 127.0.0.1:4710".into())
}

/// For Leases. The host's name tells people which console it is, and the rest tells two on one host apart.
fn identity() -> Result<String, getrandom::Error> {
    let host = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_else(|_| "rollcall".into());
    Ok(format!("{}_{:016x}", host.trim(), getrandom::u64()?))
}

pub async fn run(arguments: Arguments) -> Result<(), Error> {
    let Arguments {
        target,
        listen: address,
        auth: Auth::Local,
        registries,
        registry_auth,
        registry_ca,
        prometheus_url,
        prometheus_token_file,
        prometheus_ca,
        reloading,
    } = arguments;
    if !address.ip().is_loopback() {
        return Err(Error::NotLoopback(address));
    }
    let registries = Registries::new(&registries, registry_auth.as_deref(), registry_ca.as_deref())?;
    let prometheus = prometheus_url
        .map(|url| Prometheus::at(&url, prometheus_token_file.as_deref(), prometheus_ca.as_deref()));
    let cluster = Arc::new(target.connect().await?.with_prometheus(prometheus.transpose()?));
    let listener = TcpListener::bind(address).await.map_err(|source| Error::Listen { address, source })?;
    let auth = Arc::new(LocalAuth::new(listener.local_addr()?)?);
    tokio::spawn(cluster.watch());
    let identity = identity()?;
    tokio::spawn(cluster.guard(&Caller::Local, &identity));
    if let Some(options) = reloading.options() {
        tokio::spawn(cluster.reload(&Caller::Local, &identity, options));
    }
    tracing::info!(context = cluster.name(), "serving; sign in with this link");
    writeln!(io::stdout(), "{}", auth.link())?;
    // Small socket messages would otherwise wait for each other's acknowledgement.
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    Ok(axum::serve(listener, router(cluster, registries, auth)).await?)
}
