//! Who is asking, and how that is said to the API server.

use http::{HeaderMap, HeaderValue, Request, header};
use kube::{Client, client::Body};
use rollcall_model::api::Problem;
use serde::{Deserialize, Serialize};

/// Kubernetes keeps these names for its own components, and `system:masters` passes every check.
const RESERVED: &str = "system:";
const MAX_GROUPS: usize = 500;

/// The user on whose behalf a call is made. Every entry point of a cluster takes one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Caller {
    /// The owner of the kubeconfig, acting with its credentials.
    Local,
    /// Somebody whom a provider or a proxy vouches for. The console impersonates them.
    Person(Person),
    Bearer(Bearer),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Person {
    name: String,
    groups: Vec<String>,
}

/// The holder of a token that one cluster has accepted. No other cluster is sent it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bearer {
    pub(crate) name: String,
    pub(crate) cluster: String,
    pub(crate) token: String,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClaimError {
    #[error("{0:?} starts with {RESERVED:?}, which is kept for Kubernetes' own users and groups")]
    Reserved(String),
    #[error("{0:?} is empty, has a control character, or has space at an end")]
    Malformed(String),
    #[error("there are more than {MAX_GROUPS} groups")]
    TooManyGroups,
}

impl Person {
    /// `prefix` goes before the name and each group.
    pub fn new(prefix: &str, name: &str, groups: &[String]) -> Result<Self, ClaimError> {
        let prefixed = |claim: &str| match format!("{prefix}{claim}") {
            // HTTP drops the space around a header's value, and an empty name would impersonate nobody.
            full_name
                if claim.is_empty()
                    || full_name.trim() != full_name
                    || full_name.contains(char::is_control) =>
            {
                Err(ClaimError::Malformed(claim.into()))
            }
            full_name if claim.starts_with(RESERVED) || full_name.starts_with(RESERVED) => {
                Err(ClaimError::Reserved(claim.into()))
            }
            full_name => Ok(full_name),
        };
        if groups.len() > MAX_GROUPS {
            return Err(ClaimError::TooManyGroups);
        }
        Ok(Self {
            name: prefixed(name)?,
            groups: groups.iter().map(|group| prefixed(group)).collect::<Result<_, _>>()?,
        })
    }
}

impl Bearer {
    pub fn cluster(&self) -> &str {
        &self.cluster
    }
}

impl std::fmt::Debug for Bearer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Bearer").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Caller {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Local => None,
            Self::Person(Person { name, .. }) | Self::Bearer(Bearer { name, .. }) => Some(name),
        }
    }

    /// `own` has the console's credentials, and `anonymous` has none. The result shares their connections.
    pub(crate) fn client(&self, cluster: &str, own: &Client, anonymous: &Client) -> Result<Client, Problem> {
        match self {
            Self::Local => Ok(own.clone()),
            Self::Person(Person { name, groups }) => {
                let mut headers = HeaderMap::new();
                headers.insert("impersonate-user", sensitive_header(name)?);
                for group in groups {
                    headers.append("impersonate-group", sensitive_header(group)?);
                }
                Ok(with_headers(own, headers))
            }
            Self::Bearer(bearer) if bearer.cluster == cluster => with_token(anonymous, &bearer.token),
            Self::Bearer(_) => Err(Problem::NoTokenFor { cluster: cluster.into() }),
        }
    }
}

pub fn with_token(anonymous: &Client, token: &str) -> Result<Client, Problem> {
    if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Problem::Unauthorized);
    }
    Ok(with_headers(
        anonymous,
        HeaderMap::from_iter([(header::AUTHORIZATION, sensitive_header(&format!("Bearer {token}"))?)]),
    ))
}

fn sensitive_header(text: &str) -> Result<HeaderValue, Problem> {
    let mut value = HeaderValue::from_bytes(text.as_bytes()).map_err(|_| Problem::Unauthorized)?;
    value.set_sensitive(true);
    Ok(value)
}

fn with_headers(base: &Client, headers: HeaderMap) -> Client {
    let (namespace, base) = (base.default_namespace().to_owned(), base.clone());
    let send = move |mut request: Request<Body>| {
        request.headers_mut().extend(headers.clone());
        let base = base.clone();
        async move { base.send(request).await }
    };
    Client::new(tower::service_fn(send), namespace)
}
