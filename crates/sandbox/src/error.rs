//! Why a sandbox could not be started or used.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run {program}: {source}; `make setup` installs it")]
    Spawn { program: &'static str, source: io::Error },
    #[error("{program} stopped while the sandbox was starting:\n{log}")]
    Exited { program: String, log: String },
    #[error("real nodes need root and Debian's packages; run this through scripts/with-kubelets")]
    NoNodeTools,
    #[error("there is no real node named {0}")]
    NoRealNode(String),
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

pub type Result<T> = std::result::Result<T, Error>;
