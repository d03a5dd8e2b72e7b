//! `rollcall serve`

use std::{
    io::{self, Write},
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use axum::serve::ListenerExt;
use clap::Args;
use rollcall_reconciler::{Cluster, Clusters, Prometheus, Registries, Search};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{
    net::TcpListener,
    signal::unix::{Signal, SignalKind, signal},
    time::{sleep, timeout},
};

use super::{Error, Target, auth, output::Format, reload};
use crate::{
    paths,
    server::{Console, auth::Mode, router},
};

/// Under Kubernetes' usual 30 s, less a pause for the Service to drop the pod.
const GRACE: Duration = Duration::from_secs(20);
const OWN_PATHS: [&str; 10] =
    ["api", "assets", "clusters", "healthz", "live", "metrics", "readyz", "sign-in", "sign-out", "terminal"];

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// The address to serve on; port 0 picks a free one
    #[arg(long, env = "ROLLCALL_LISTEN", default_value = "127.0.0.1:4710", value_name = "ADDRESS", value_parser = address)]
    listen: SocketAddr,
    /// The path that a reverse proxy serves the console under
    #[arg(long, env = "ROLLCALL_BASE_PATH", default_value = "/", value_name = "PATH", value_parser = base_path)]
    base_path: String,
    /// Apply nothing, open no shell and run no controller
    #[arg(long, env = "ROLLCALL_READ_ONLY", value_parser = clap::builder::BoolishValueParser::new())]
    read_only: bool,
    /// How to write logs
    #[arg(long, env = "ROLLCALL_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    pub log_format: Format,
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
    /// The only namespace to look for one in [default: all under --auth local, and otherwise none]
    #[arg(long, env = "ROLLCALL_PROMETHEUS_NAMESPACE", value_name = "NAMESPACE")]
    prometheus_namespace: Option<String>,
    /// A file with a bearer token for the URL
    #[arg(long, env = "ROLLCALL_PROMETHEUS_TOKEN_FILE", value_name = "FILE", requires = "prometheus_url")]
    prometheus_token_file: Option<PathBuf>,
    /// Further certificate authorities to trust for it, in PEM
    #[arg(long, env = "ROLLCALL_PROMETHEUS_CA", value_name = "FILE", requires = "prometheus_url")]
    prometheus_ca: Option<PathBuf>,
    #[command(flatten)]
    reloading: reload::Flags,
    #[command(flatten)]
    sign_in: auth::Flags,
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

fn base_path(text: &str) -> Result<String, &'static str> {
    let segments: Vec<_> = text.split('/').filter(|segment| !segment.is_empty()).collect();
    let is_plain = |segment: &&str| {
        !segment.starts_with('.')
            && segment.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.~".contains(letter))
    };
    match segments.first() {
        _ if !segments.iter().all(is_plain) => Err("expected a path of letters, digits and - _ . ~"),
        // Whether a proxy has taken it off could not be told.
        Some(first) if OWN_PATHS.contains(first) => {
            Err("the console has a path of its own that starts like this")
        }
        _ => Ok(segments.iter().map(|segment| format!("/{segment}")).collect()),
    }
}

pub async fn run(arguments: Arguments) -> Result<(), Error> {
    let address = arguments.listen;
    arguments.sign_in.check(address)?;
    paths::set_base(arguments.base_path.clone());
    // Each container whose log is followed takes a descriptor.
    let limit = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });

    let clusters = connect(&arguments).await?;
    let listener = TcpListener::bind(address).await.map_err(|source| Error::Listen { address, source })?;
    let address = listener.local_addr()?;
    let auth = arguments.sign_in.auth(address, clusters.home())?;
    let console = Console::new(clusters, auth);
    let signals = [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?];
    tracing::info!(context = console.clusters.home().name(), %address, "serving");
    match &console.auth.mode {
        Mode::Local(local) => writeln!(io::stdout(), "{}", local.link())?,
        _ => writeln!(io::stdout(), "http://{address}{}", paths::at("/"))?,
    }

    // Small socket messages would otherwise wait for each other's acknowledgement.
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    let serving = axum::serve(listener, router(&console).into_make_service_with_connect_info::<SocketAddr>());
    let serving = serving.with_graceful_shutdown(until_signal(signals, Arc::clone(&console)));
    let watching = Arc::clone(&console);
    tokio::spawn(async move { watching.auth.sign_outs.watch().await });
    let overdue = async {
        _ = console.is_stopping.subscribe().wait_for(|is_stopping| *is_stopping).await;
        sleep(GRACE).await;
    };
    tokio::select! {
        served = serving => served?,
        () = overdue => tracing::warn!("gave up on the requests that were under way"),
    }
    // A terminal needs a moment to end its shell.
    _ = timeout(Duration::from_secs(4), console.until_sockets_close()).await;
    Ok(())
}

async fn until_signal([mut terminate, mut interrupt]: [Signal; 2], console: Arc<Console>) {
    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    tracing::info!("stopping once the requests under way are answered");
    console.is_stopping.send_replace(true);
}

/// Every cluster that is opened gets its watches and its guard. Prometheus and reloading are for the home alone.
async fn connect(arguments: &Arguments) -> Result<Clusters, Error> {
    let registries = Registries::new(
        &arguments.registries,
        arguments.registry_auth.as_deref(),
        arguments.registry_ca.as_deref(),
    )?;
    let (token, authority) = (arguments.prometheus_token_file.as_deref(), arguments.prometheus_ca.as_deref());
    let prometheus =
        arguments.prometheus_url.as_ref().map(|url| Prometheus::at(url, token, authority)).transpose()?;
    let (registries, identity, is_read_only) = (Arc::new(registries), identity()?, arguments.read_only);
    let search = match arguments.prometheus_namespace.clone() {
        Some(namespace) => Search::Namespace(namespace),
        None if arguments.sign_in.is_local() => Search::Everywhere,
        None => Search::Nowhere,
    };
    let own_identity = identity.clone();
    let set_up = move |cluster: Cluster| {
        let cluster = cluster.with_registries(Arc::clone(&registries)).with_search(search.clone());
        let cluster = Arc::new(cluster.with_read_only(is_read_only));
        tokio::spawn(cluster.watch());
        tokio::spawn(cluster.guard(&identity));
        cluster
    };
    let (Target { kubeconfig, context }, set_up_home) = (&arguments.target, set_up.clone());
    let set_up_home = |home: Cluster| set_up_home(home.with_prometheus(prometheus));
    let clusters = Clusters::connect(kubeconfig.as_deref(), context.as_deref(), set_up_home, set_up).await?;
    if let Some(options) = arguments.reloading.clone().options() {
        tokio::spawn(clusters.home().reload(&own_identity, options));
    }
    Ok(clusters)
}
