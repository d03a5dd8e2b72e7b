//! The flags of `rollcall serve`.

use std::{
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
};

use clap::Args;

use super::{admission::AdmissionFlags, auth_flags::AuthFlags, reload_flags::ReloadFlags};
use crate::cli::registries::RegistryFlags;
use crate::cli::{kubeconfig::KubeconfigFlags, output::Format};

/// The first segments of the console's own routes. With a base path that starts with one of them, the server could not
/// tell whether a proxy has removed the base path from a request.
const RESERVED_SEGMENTS: [&str; 10] =
    ["api", "assets", "clusters", "healthz", "live", "metrics", "readyz", "sign-in", "sign-out", "terminal"];

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    pub(super) kubeconfig: KubeconfigFlags,
    /// A further context to connect at the start, so that its guarded rollouts go on with no page open. Repeatable
    #[arg(long, env = "ROLLCALL_CONNECT", value_delimiter = ',', value_name = "CONTEXT")]
    pub(super) connect: Vec<String>,
    /// The address to serve on; port 0 picks a free one
    #[arg(long, env = "ROLLCALL_LISTEN", default_value = "127.0.0.1:4710", value_name = "ADDRESS", value_parser = parse_listen_address)]
    pub(super) listen: SocketAddr,
    /// The path that a reverse proxy serves the console under
    #[arg(long, env = "ROLLCALL_BASE_PATH", default_value = "/", value_name = "PATH", value_parser = parse_base_path)]
    pub(super) base_path: String,
    /// Apply nothing, open no shell and run no controller
    #[arg(long, env = "ROLLCALL_READ_ONLY", value_parser = clap::builder::BoolishValueParser::new())]
    pub(super) read_only: bool,
    /// The image that is offered for debug containers and for shells on nodes
    #[arg(long, env = "ROLLCALL_DEBUG_IMAGE", default_value = "busybox:1.37", value_name = "IMAGE")]
    pub(super) debug_image: String,
    /// How to write logs
    #[arg(long, env = "ROLLCALL_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    pub log_format: Format,
    #[command(flatten)]
    pub(super) registries: RegistryFlags,
    /// The Prometheus for charts [default: one found among the cluster's Services]
    #[arg(long, env = "ROLLCALL_PROMETHEUS_URL", value_name = "URL")]
    pub(super) prometheus_url: Option<String>,
    /// The only namespace to look for one in [default: all under --auth local, and otherwise none]
    #[arg(long, env = "ROLLCALL_PROMETHEUS_NAMESPACE", value_name = "NAMESPACE")]
    pub(super) prometheus_namespace: Option<String>,
    /// A file with a bearer token for the URL
    #[arg(long, env = "ROLLCALL_PROMETHEUS_TOKEN_FILE", value_name = "FILE", requires = "prometheus_url")]
    pub(super) prometheus_token_file: Option<PathBuf>,
    /// Further certificate authorities to trust for it, in PEM
    #[arg(long, env = "ROLLCALL_PROMETHEUS_CA", value_name = "FILE", requires = "prometheus_url")]
    pub(super) prometheus_ca: Option<PathBuf>,
    /// Further metric checks that guards may name, in YAML or JSON
    #[arg(long, env = "ROLLCALL_CHECKS_FILE", value_name = "FILE")]
    pub(super) checks_file: Option<PathBuf>,
    /// A file with a URL that gets JSON when a guarded rollout starts, waits for a person, fails or passes
    #[arg(long, env = "ROLLCALL_NOTIFY_URL_FILE", value_name = "FILE")]
    pub(super) notify_url_file: Option<PathBuf>,
    #[command(flatten)]
    pub(super) admission: AdmissionFlags,
    #[command(flatten)]
    pub(super) reload: ReloadFlags,
    #[command(flatten)]
    pub(super) auth: AuthFlags,
}

/// A host name with several addresses gives its first IPv4 address, if it has one.
pub(super) fn parse_listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let address = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    address.ok_or("expected a host and a port, such as 127.0.0.1:4710")
}

fn parse_base_path(text: &str) -> Result<String, &'static str> {
    let segments: Vec<_> = text.split('/').filter(|segment| !segment.is_empty()).collect();
    let is_plain = |segment: &&str| {
        !segment.starts_with('.')
            && segment.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.~".contains(letter))
    };
    if !segments.iter().all(is_plain) {
        return Err("expected a path of letters, digits and - _ . ~");
    }
    if segments.first().is_some_and(|first| RESERVED_SEGMENTS.contains(first)) {
        return Err("the console has a path of its own that starts like this");
    }
    Ok(segments.iter().map(|segment| format!("/{segment}")).collect())
}
