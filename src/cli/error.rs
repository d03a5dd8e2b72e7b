//! Why a command failed. It is printed after `error: `, and the exit code is 1.

use std::{io, net::SocketAddr};

use rollcall_reconciler::{ConnectError, PrometheusError, RegistryError, web::WebError};

use crate::server::auth::CookieKey;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error(transparent)]
    Prometheus(#[from] PrometheusError),
    #[error(transparent)]
    Web(#[from] WebError),
    #[error("--session-key-file must hold at least {} bytes", CookieKey::MIN_SECRET_BYTES)]
    SessionKeyTooShort,
    #[error("--auth local serves loopback only, and {0} is not a loopback address")]
    NotLoopback(SocketAddr),
    #[error("cannot listen on {address}: {source}; pick another address with {flag}")]
    Listen { address: SocketAddr, flag: &'static str, source: io::Error },
    #[error("cannot get random bytes: {0}")]
    Random(#[from] getrandom::Error),
    #[error("cannot read {file}: {source}")]
    Read { file: String, source: io::Error },
    #[error("the folder {0} has no .yaml, .yml or .json file; -R also reads the folders inside it")]
    NoManifests(String),
    #[error("the manifest was refused\n{0}")]
    ManifestRefused(String),
    #[error("the checks file was refused\n{0}")]
    ChecksRefused(String),
    #[error("cannot explain DaemonSet {name}: {cause}")]
    CannotExplain { name: String, cause: String },
    #[error("cannot make the report: {0}")]
    CannotReport(String),
    #[error("{title}: {cause}")]
    Workload { title: String, cause: String },
    #[error("cannot switch the admission webhook off: {0}")]
    CannotSwitchOff(String),
    #[error("cannot set up TLS: {0}")]
    Tls(#[from] tokio_rustls::rustls::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}
