//! From a kubeconfig to a client.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig, KubeconfigError},
};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConnectError {
    #[error("cannot use the kubeconfig: {0}")]
    Kubeconfig(#[from] KubeconfigError),
    #[error("there is no kubeconfig at {}; name one with --kubeconfig", .0.display())]
    NoKubeconfig(PathBuf),
    #[error("the kubeconfig has no current context; pick one with --context (it has: {known})")]
    NoContext { known: String },
    #[error("the kubeconfig has no context {name:?} (it has: {known})")]
    UnknownContext { name: String, known: String },
    #[error("cannot make a client from the kubeconfig: {0}")]
    Client(#[from] kube::Error),
}

/// Returns the context's name with its client.
pub async fn client(path: Option<&Path>, context: Option<&str>) -> Result<(String, Client), ConnectError> {
    let kubeconfig =
        path.map_or_else(Kubeconfig::read, Kubeconfig::read_from).map_err(|error| match error {
            KubeconfigError::ReadConfig(cause, path) if cause.kind() == std::io::ErrorKind::NotFound => {
                ConnectError::NoKubeconfig(path)
            }
            other => other.into(),
        })?;
    let names: Vec<_> = kubeconfig.contexts.iter().map(|context| context.name.as_str()).collect();
    let name = match context.or(kubeconfig.current_context.as_deref()) {
        None | Some("") => return Err(ConnectError::NoContext { known: names.join(", ") }),
        Some(name) if names.contains(&name) => name.to_owned(),
        Some(name) => {
            return Err(ConnectError::UnknownContext { name: name.into(), known: names.join(", ") });
        }
    };
    let options = KubeConfigOptions { context: Some(name.clone()), ..KubeConfigOptions::default() };
    let mut config = Config::from_custom_kubeconfig(kubeconfig, &options).await?;
    // kube's retries ignore the method, so a write could be made twice, and they can last for minutes.
    config.default_retry = false;
    config.connect_timeout = Some(Duration::from_secs(10));
    // kube sends everything to HTTPS_PROXY. kubectl never proxies loopback.
    if matches!(config.cluster_url.host(), Some("127.0.0.1" | "localhost" | "[::1]"))
        && config.proxy_url.as_ref().is_some_and(is_from_environment)
    {
        config.proxy_url = None;
    }
    Ok((name, Client::try_from(config)?))
}

fn is_from_environment(proxy: &http::Uri) -> bool {
    let parsed = |variable| std::env::var(variable).ok()?.parse::<http::Uri>().ok();
    ["HTTPS_PROXY", "https_proxy"].into_iter().filter_map(parsed).any(|named| named == *proxy)
}
