//! The flags that say how users sign in.

use std::{net::SocketAddr, path::PathBuf};

use axum::http::HeaderName;
use clap::{Args, ValueEnum};
use ipnet::IpNet;
use jiff::SignedDuration;
use reqwest::Url;
use rollcall_reconciler::{Cluster, SignOuts, web};

use crate::{
    cli::error::CommandError,
    paths,
    server::{
        auth::{
            AuthMode, Authenticator, CookieKey, GuessLimit, IdentityMapping, LocalAuth, OidcAuth, ProxyAuth,
            random_hex,
        },
        is_loopback,
    },
};

#[derive(Args)]
#[command(next_help_heading = "Sign-in")]
pub struct AuthFlags {
    /// How users sign in
    #[arg(long, env = "ROLLCALL_AUTH", default_value = "local", value_name = "MODE")]
    auth: ModeName,
    /// The scheme and host that browsers use, such as https://ops.example
    #[arg(long, env = "ROLLCALL_PUBLIC_URL", value_name = "URL", value_parser = parse_origin, required_if_eq("auth", "oidc"))]
    public_url: Option<String>,
    /// At least 32 random bytes that seal sign-ins, the same for every replica [default: new at each start]
    #[arg(long, env = "ROLLCALL_SESSION_KEY_FILE", value_name = "FILE")]
    session_key_file: Option<PathBuf>,
    /// Where the ConfigMap of ended sign-ins is kept [default: the context's namespace]
    #[arg(long, env = "ROLLCALL_SESSION_NAMESPACE", value_name = "NAMESPACE", requires = "session_key_file")]
    session_namespace: Option<String>,
    /// How long a sign-in lasts
    #[arg(long, env = "ROLLCALL_SESSION_LIFETIME", default_value = "8h", value_name = "DURATION", value_parser = parse_lifetime_seconds)]
    session_lifetime: i64,
    /// Put before each user and group that oidc or proxy names
    #[arg(long, env = "ROLLCALL_IDENTITY_PREFIX", default_value = "", value_name = "TEXT")]
    identity_prefix: String,
    /// The only groups to impersonate, with the prefix. A user's others are dropped [default: all]
    #[arg(long, env = "ROLLCALL_IDENTITY_GROUPS", value_delimiter = ',', value_name = "GROUP")]
    identity_groups: Vec<String>,

    /// The provider's issuer URL
    #[arg(long, env = "ROLLCALL_OIDC_ISSUER", value_name = "URL", value_parser = parse_issuer, required_if_eq("auth", "oidc"))]
    oidc_issuer: Option<String>,
    /// The console's client id there
    #[arg(long, env = "ROLLCALL_OIDC_CLIENT_ID", value_name = "ID", required_if_eq("auth", "oidc"))]
    oidc_client_id: Option<String>,
    /// A file with its client secret [default: a public client]
    #[arg(long, env = "ROLLCALL_OIDC_CLIENT_SECRET_FILE", value_name = "FILE")]
    oidc_client_secret_file: Option<PathBuf>,
    /// Further certificate authorities to trust for the provider, in PEM
    #[arg(long, env = "ROLLCALL_OIDC_CA", value_name = "FILE")]
    oidc_ca: Option<PathBuf>,
    /// The scopes to ask for besides openid
    #[arg(
        long,
        env = "ROLLCALL_OIDC_SCOPES",
        default_value = "email,profile",
        value_delimiter = ',',
        value_name = "SCOPE"
    )]
    oidc_scopes: Vec<String>,
    /// The claim that names the user
    #[arg(long, env = "ROLLCALL_OIDC_USERNAME_CLAIM", default_value = "email", value_name = "CLAIM")]
    oidc_username_claim: String,
    /// The claim that names their groups
    #[arg(long, env = "ROLLCALL_OIDC_GROUPS_CLAIM", default_value = "groups", value_name = "CLAIM")]
    oidc_groups_claim: String,

    /// An address or a range whose headers are believed. Repeatable
    #[arg(long, env = "ROLLCALL_PROXY_FROM", value_delimiter = ',', value_name = "CIDR")]
    #[arg(value_parser = parse_address_range, required_if_eq("auth", "proxy"))]
    proxy_from: Vec<IpNet>,
    /// The header that names the user
    #[arg(long, env = "ROLLCALL_PROXY_USER_HEADER", default_value = "X-Forwarded-User", value_name = "NAME")]
    proxy_user_header: HeaderName,
    /// The header that lists their groups, with commas between
    #[arg(
        long,
        env = "ROLLCALL_PROXY_GROUPS_HEADER",
        default_value = "X-Forwarded-Groups",
        value_name = "NAME"
    )]
    proxy_groups_header: HeaderName,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ModeName {
    /// With the printed link, on loopback only, acting as the kubeconfig's user
    Local,
    /// With a Kubernetes bearer token, pasted or in an Authorization header
    Token,
    /// At an OpenID Connect provider; the console impersonates the user
    Oidc,
    /// At a reverse proxy, which names the user in headers; the console impersonates them
    Proxy,
}

impl AuthFlags {
    pub fn is_local(&self) -> bool {
        self.auth == ModeName::Local
    }

    /// `--auth local` gives the kubeconfig's rights to whoever has the link, so it must not leave this machine.
    pub fn check_listen_address(&self, address: SocketAddr) -> Result<(), CommandError> {
        if self.is_local() && !address.ip().is_loopback() {
            Err(CommandError::NotLoopback(address))
        } else {
            Ok(())
        }
    }

    pub fn into_authenticator(
        self,
        address: SocketAddr,
        home: &Cluster,
    ) -> Result<Authenticator, CommandError> {
        let read_secret =
            |file: &PathBuf| web::read(file).map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
        let identities =
            IdentityMapping { prefix: self.identity_prefix, allowed_groups: self.identity_groups };
        let mode = match self.auth {
            ModeName::Local => AuthMode::Local(LocalAuth::new(address)?),
            ModeName::Token => AuthMode::Token,
            ModeName::Proxy => AuthMode::Proxy(ProxyAuth {
                trusted_ranges: self.proxy_from,
                user_header: self.proxy_user_header,
                groups_header: self.proxy_groups_header,
                identities,
            }),
            ModeName::Oidc => AuthMode::Oidc(Box::new(OidcAuth {
                client: web::client(self.oidc_ca.as_deref())?,
                issuer: self.oidc_issuer.unwrap_or_default(),
                client_id: self.oidc_client_id.unwrap_or_default(),
                client_secret: self.oidc_client_secret_file.as_ref().map(read_secret).transpose()?,
                redirect_uri: self.public_url.clone().unwrap_or_default()
                    + &paths::at(paths::SIGN_IN_CALLBACK),
                scopes: format!("openid {}", self.oidc_scopes.join(" ")),
                username_claim: self.oidc_username_claim,
                groups_claim: self.oidc_groups_claim,
                identities,
            })),
        };
        let uses_encrypted_cookies = matches!(mode, AuthMode::Token | AuthMode::Oidc(_));
        // A key from a file outlives this process, so the sign-outs must too.
        let (secret, sign_outs) = match self.session_key_file {
            Some(file) if uses_encrypted_cookies => {
                (web::read(&file)?, SignOuts::in_cluster(home, self.session_namespace.as_deref()))
            }
            _ => (random_hex(32)?.into(), SignOuts::in_memory()),
        };
        let cookie_key = CookieKey::new(&secret).ok_or(CommandError::SessionKeyTooShort)?;
        Ok(Authenticator {
            mode,
            guess_limit: GuessLimit::default(),
            cookie_key,
            sign_outs,
            lifetime_seconds: self.session_lifetime,
            public_origin: self.public_url,
        })
    }
}

fn parse_origin(text: &str) -> Result<String, &'static str> {
    let url =
        Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    url.map(|url| url.origin().ascii_serialization())
        .ok_or("expected a scheme and a host; a path goes in --base-path")
}

fn parse_issuer(text: &str) -> Result<String, &'static str> {
    let is_safe =
        |url: Url| url.scheme() == "https" || url.scheme() == "http" && is_loopback(url.authority());
    Url::parse(text).is_ok_and(is_safe).then(|| text.into()).ok_or("expected an https URL")
}

fn parse_address_range(text: &str) -> Result<IpNet, &'static str> {
    text.parse()
        .or_else(|_| text.parse::<std::net::IpAddr>().map(IpNet::from))
        .map_err(|_| "expected an address, or a range such as 10.0.0.0/24")
}

fn parse_lifetime_seconds(text: &str) -> Result<i64, &'static str> {
    let seconds = text.parse::<SignedDuration>().ok().map(|duration| duration.as_secs());
    seconds.filter(|seconds| (1..=30 * 86_400).contains(seconds)).ok_or("expected a duration from 1s to 720h")
}
