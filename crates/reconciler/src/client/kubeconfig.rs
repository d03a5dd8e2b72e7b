//! From a kubeconfig, or from a pod's service account, to clients.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use kube::{
    Client, Config,
    config::{AuthInfo, InClusterError, KubeConfigOptions, Kubeconfig, KubeconfigError},
};

use super::renewal::renewing;

const IN_CLUSTER: &str = "in-cluster";

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConnectError {
    #[error("cannot use the kubeconfig: {0}")]
    Kubeconfig(#[from] KubeconfigError),
    #[error(
        "there is no kubeconfig at {}; name one with --kubeconfig, or try Rollcall on a local cluster with \
         `make demo` in its source",
        .0.display()
    )]
    NoKubeconfig(PathBuf),
    #[error("the kubeconfig has no current context; pick one with --context (it has: {known})")]
    NoContext { known: String },
    #[error("the kubeconfig has no context {name:?} (it has: {known})")]
    UnknownContext { name: String, known: String },
    #[error("cannot make a client from the kubeconfig: {0}")]
    Client(#[from] kube::Error),
    #[error("cannot use the pod's service account: {0}")]
    InCluster(#[from] InClusterError),
    #[error("the credential plugin stopped: {0}")]
    Plugin(#[from] tokio::task::JoinError),
}

/// One context of a kubeconfig, from which clients for its cluster are made.
#[derive(Clone)]
pub struct Context {
    pub name: String,
    /// This is `None` for the cluster that this process runs in.
    kubeconfig: Option<Kubeconfig>,
}

/// A client with the console's own credentials.
pub struct OwnClient {
    pub client: Client,
    /// A client that already impersonates somebody cannot impersonate a user as well.
    pub impersonates: bool,
}

/// Returns the chosen or current context, and then the others. A pod without a kubeconfig has one context, which
/// `chosen` gives its name.
pub fn load_contexts(
    path: Option<&Path>,
    chosen: Option<&str>,
) -> Result<(Context, Vec<Context>), ConnectError> {
    let may_be_in_pod = path.is_none()
        && std::env::var_os("KUBECONFIG").is_none()
        && std::env::var_os("KUBERNETES_SERVICE_HOST").is_some();
    let kubeconfig = match path.map_or_else(Kubeconfig::read, Kubeconfig::read_from) {
        Err(KubeconfigError::FindPath | KubeconfigError::ReadConfig(..)) if may_be_in_pod => {
            return Ok((Context { name: chosen.unwrap_or(IN_CLUSTER).into(), kubeconfig: None }, Vec::new()));
        }
        Err(KubeconfigError::ReadConfig(cause, path)) if cause.kind() == std::io::ErrorKind::NotFound => {
            return Err(ConnectError::NoKubeconfig(path));
        }
        Err(KubeconfigError::FindPath) => return Err(ConnectError::NoKubeconfig("~/.kube/config".into())),
        read => read?,
    };
    let names: Vec<_> = kubeconfig.contexts.iter().map(|context| context.name.as_str()).collect();
    let first = match chosen.or(kubeconfig.current_context.as_deref()) {
        None | Some("") => return Err(ConnectError::NoContext { known: names.join(", ") }),
        Some(name) if names.contains(&name) => name,
        Some(name) => {
            return Err(ConnectError::UnknownContext { name: name.into(), known: names.join(", ") });
        }
    };
    let context = |name: &str| Context { name: name.into(), kubeconfig: Some(kubeconfig.clone()) };
    Ok((context(first), names.iter().copied().filter(|name| *name != first).map(context).collect()))
}

impl Context {
    /// Runs the context's credential plugin, if there is one.
    pub async fn own_client(&self) -> Result<OwnClient, ConnectError> {
        let config = self.config(self.kubeconfig.clone()).await?;
        let impersonates = config.auth_info.impersonate.is_some();
        let with_plugin = config.auth_info.exec.is_some().then(|| config.clone());
        let mut client = tokio::task::spawn_blocking(|| Client::try_from(config)).await??;
        if let Some(config) = with_plugin {
            client = renewing(config, client);
        }
        Ok(OwnClient { client, impersonates })
    }

    /// Makes a client with no token, certificate or plugin.
    pub async fn anonymous_client(&self) -> Result<Client, ConnectError> {
        let mut kubeconfig = self.kubeconfig.clone();
        for user in kubeconfig.iter_mut().flat_map(|kubeconfig| &mut kubeconfig.auth_infos) {
            user.auth_info = Some(AuthInfo::default());
        }
        let mut config = self.config(kubeconfig).await?;
        config.auth_info = AuthInfo::default();
        Ok(Client::try_from(config)?)
    }

    async fn config(&self, kubeconfig: Option<Kubeconfig>) -> Result<Config, ConnectError> {
        let options = KubeConfigOptions { context: Some(self.name.clone()), ..KubeConfigOptions::default() };
        let mut config = match kubeconfig {
            Some(kubeconfig) => Config::from_custom_kubeconfig(kubeconfig, &options).await?,
            None => {
                // The pod's own namespace holds the console's secrets, and is no place for its users' things.
                let mut config = Config::incluster()?;
                config.default_namespace = "default".into();
                config
            }
        };
        // kube's retries ignore the method, so a write could be made twice, and they can last for minutes.
        config.default_retry = false;
        config.connect_timeout = Some(Duration::from_secs(10));
        // kube sends everything to HTTPS_PROXY. kubectl never proxies loopback.
        if matches!(config.cluster_url.host(), Some("127.0.0.1" | "localhost" | "[::1]"))
            && config.proxy_url.as_ref().is_some_and(is_from_environment)
        {
            config.proxy_url = None;
        }
        Ok(config)
    }
}

fn is_from_environment(proxy: &http::Uri) -> bool {
    let parsed = |variable| std::env::var(variable).ok()?.parse::<http::Uri>().ok();
    ["HTTPS_PROXY", "https_proxy"].into_iter().filter_map(parsed).any(|named| named == *proxy)
}
