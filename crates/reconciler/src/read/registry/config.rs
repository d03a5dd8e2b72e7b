//! From the operator's flags to [`Registries`].

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use reqwest::Url;
use serde::Deserialize;

use super::{client::Registry, suggest::Registries};
use crate::client::web::{WebError, client, read};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    #[error("--registry {0}: expected a URL without a path, such as https://registry.example, or NAME=URL")]
    Address(String),
    #[error("--registry takes no credentials in its URL; put them in the file that --registry-auth names")]
    CredentialsInAddress,

    #[error("{}:{line}: not a Docker config.json with its credentials under \"auths\"", file.display())]
    Config { file: PathBuf, line: usize },
    #[error("the \"auth\" of {0} is not user:password in base64")]
    Auth(String),
    #[error(transparent)]
    Web(#[from] WebError),
}

#[derive(Deserialize)]
struct DockerConfig {
    auths: HashMap<String, Login>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Login {
    auth: String,
    username: String,
    password: String,
}

/// Where one registry's login is. It is read for each use, because short-lived ones are rotated in place.
pub struct Credentials {
    file: PathBuf,
    /// The file can have the login under either name.
    hosts: [String; 2],
}

impl Credentials {
    /// Returns the user and the password.
    pub fn read(&self) -> Result<Option<(String, String)>, RegistryError> {
        docker_config(&self.file)?.login(&self.hosts.each_ref().map(String::as_str))
    }
}

impl Registries {
    /// Each address is a URL, or `NAME=URL` where images call the registry by another name. `credentials` is a
    /// Docker `config.json`, and `authority` a PEM file of further certificates to trust.
    pub fn new(
        addresses: &[String],
        credentials: Option<&Path>,
        authority: Option<&Path>,
    ) -> Result<Self, RegistryError> {
        if addresses.is_empty() {
            return Ok(Self::default());
        }
        let client = client(authority)?;
        let registry = |address: &String| {
            let (name, base) = parse(address)?;
            let hosts = [name.clone(), base.authority().into()];
            let credentials = credentials.map(|file| Credentials { file: file.into(), hosts });
            // A file that cannot be used is reported at the start, and not at the first search.
            credentials.as_ref().map(Credentials::read).transpose()?;
            Ok(Arc::new(Registry { name, base, credentials, client: client.clone() }))
        };
        let registries = addresses.iter().map(registry).collect::<Result<_, RegistryError>>()?;
        Ok(Self::of(registries))
    }
}

fn parse(address: &str) -> Result<(String, Url), RegistryError> {
    if address.contains('@') {
        return Err(RegistryError::CredentialsInAddress);
    }
    let (name, url) = address.split_once('=').map_or((None, address), |(name, url)| (Some(name), url));
    let is_usable =
        |url: &Url| matches!(url.scheme(), "http" | "https") && url.path() == "/" && name != Some("");
    let base =
        Url::parse(url).ok().filter(is_usable).ok_or_else(|| RegistryError::Address(address.into()))?;
    Ok((name.unwrap_or(base.authority()).into(), base))
}

/// An error gives only the line, because the parser's own message could quote a password.
fn docker_config(file: &Path) -> Result<DockerConfig, RegistryError> {
    let bytes = read(file)?;
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
        .map_err(|error| RegistryError::Config { file: file.into(), line: error.line() })
}

impl DockerConfig {
    fn login(&self, hosts: &[&str]) -> Result<Option<(String, String)>, RegistryError> {
        // Docker writes some keys as URLs, and Docker Hub's as `https://index.docker.io/v1/`.
        let is_wanted = |key: &str| {
            let host = key.rsplit("://").next().and_then(|rest| rest.split('/').next()).unwrap_or(key);
            hosts.contains(&if host == "index.docker.io" { "docker.io" } else { host })
        };
        let Some((key, login)) = self.auths.iter().find(|(key, _)| is_wanted(key)) else { return Ok(None) };
        if login.auth.is_empty() {
            return Ok((!login.username.is_empty()).then(|| (login.username.clone(), login.password.clone())));
        }
        let decoded = STANDARD.decode(&login.auth).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let pair = decoded
            .as_deref()
            .and_then(|text| text.split_once(':'))
            .ok_or_else(|| RegistryError::Auth(key.clone()))?;
        Ok(Some((pair.0.into(), pair.1.into())))
    }
}
