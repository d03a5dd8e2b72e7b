//! HTTP to servers that the operator has named, which are not the API server.

use std::{
    error::Error,
    io,
    path::{Path, PathBuf},
};

use http_body_util::{BodyExt, Limited};
use reqwest::{Certificate, Client, NoProxy, Proxy, redirect::Policy};
use serde_json::Value;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WebError {
    #[error("cannot read {}: {source}", file.display())]
    Read { file: PathBuf, source: io::Error },
    #[error("{} holds no PEM certificate", .0.display())]
    Certificate(PathBuf),
    #[error("{} must hold one URL that starts with http:// or https://, and nothing else", .0.display())]
    Url(PathBuf),
    #[error("cannot make an HTTP client: {0}")]
    Client(#[from] reqwest::Error),
}

pub fn read(file: &Path) -> Result<Vec<u8>, WebError> {
    std::fs::read(file).map_err(|source| WebError::Read { file: file.into(), source })
}

/// Makes a client that follows no redirect. `authority` is a PEM file of further certificates to trust.
pub fn client(authority: Option<&Path>) -> Result<Client, WebError> {
    // Installing fails only if a provider is already installed.
    #[expect(deprecated, reason = "kube uses ring too, and a second provider would have to be built from C")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder().user_agent("rollcall").redirect(Policy::none()).no_proxy();
    let variable = |name: &str| {
        std::env::var(name)
            .or_else(|_| std::env::var(name.to_lowercase()))
            .ok()
            .filter(|text| !text.is_empty())
    };
    if let Some(proxy) = variable("HTTPS_PROXY") {
        let direct = format!("localhost,127.0.0.0/8,::1,{}", variable("NO_PROXY").unwrap_or_default());
        builder = builder.proxy(Proxy::https(proxy)?.no_proxy(NoProxy::from_string(&direct)));
    }
    if let Some(file) = authority {
        let certificates = Certificate::from_pem_bundle(&read(file)?).ok().filter(|found| !found.is_empty());
        builder = builder.tls_certs_merge(certificates.ok_or_else(|| WebError::Certificate(file.into()))?);
    }
    Ok(builder.build()?)
}

/// Returns the innermost error's text, because the outer ones only say that a request failed. A credential plugin's
/// error quotes the plugin's output, so it is logged and not returned.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    let chain = || std::iter::successors(Some(error), |error| (*error).source());
    if let Some(error) = chain().find(|error| error.is::<kube::client::AuthError>()) {
        tracing::warn!(%error, "cannot renew the credentials");
        return "cannot renew the credentials; the console's log says why".into();
    }
    let text = chain().last().unwrap_or(error).to_string();
    // The system's words come before its number for the error, which adds nothing to them.
    text.split(" (os error ").next().unwrap_or_default().into()
}

/// Returns `None` unless the whole body is JSON of at most `limit` bytes.
pub async fn json<B: BodyExt<Error: Into<Box<dyn Error + Send + Sync>>>>(
    body: B,
    limit: usize,
) -> Option<Value> {
    serde_json::from_slice(&Limited::new(body, limit).collect().await.ok()?.to_bytes()).ok()
}
