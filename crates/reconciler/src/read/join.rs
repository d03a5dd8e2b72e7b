//! Bootstrap tokens, and what `kubeadm join` needs besides.

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Secret;
use kube::{api::ListParams, config::Kubeconfig};
use rollcall_model::{
    api::{
        Kind, Problem, Target,
        right::{BOOTSTRAP_TOKEN_NAMESPACE, Right, Verb},
    },
    view::join::{JoinEndpoint, JoinInfo, Token, TokenState, split_token},
};
use rustls::{
    pki_types::{CertificateDer, pem::PemObject},
    server::ParsedCertificate,
};
use serde_json::{Value, json};

use crate::{
    client::{Api, await_response},
    util::sha256,
};

const SECRET_TYPE: &str = "bootstrap.kubernetes.io/token";
const USAGES: [&str; 2] = ["usage-bootstrap-authentication", "usage-bootstrap-signing"];
/// kubeadm binds its roles for a joining node to this group.
const GROUP: &str = "system:bootstrappers:kubeadm:default-node-token";

pub async fn joining(api: &Api, shown_id: &str) -> Result<JoinInfo, Problem> {
    let info = api.fetch("/api/v1/namespaces/kube-public/configmaps/cluster-info").await;
    let info = info
        .map_err(|failure| failure.needing(&Right::new(Verb::Get, Kind::ConfigMaps, Some("kube-public"))))?;
    let info = info.map(|mut info| info["data"].take());
    let endpoint = join_endpoint(api, info.as_ref()).await;
    let secrets = kube::Api::<Secret>::namespaced(api.client().clone(), BOOTSTRAP_TOKEN_NAMESPACE);
    let listed = await_response(
        "list secrets",
        secrets.list(&ListParams::default().fields(&format!("type={SECRET_TYPE}"))),
    )
    .await;
    let tokens: Result<Vec<_>, Problem> = listed
        .map(|all| all.iter().filter_map(|secret| parse_token(secret, info.as_ref())).collect())
        .map_err(|failure| failure.needing(&Right::tokens(Verb::List)));
    let shown = tokens.iter().flatten().find(|(token, _)| token.id == shown_id);
    Ok(JoinInfo {
        command: endpoint
            .as_ref()
            .ok()
            .zip(shown)
            .map(|(endpoint, (_, full_text))| endpoint.command(full_text)),
        entrance: endpoint,
        tokens: tokens.map(|tokens| tokens.into_iter().map(|(token, _)| token).collect()),
        fresh: random_token().map_err(|error| Problem::NoRandomness { detail: error.to_string() })?,
    })
}

/// Returns the Secret that `kubeadm token create` would make.
pub fn token_secret(token: &str, expires: i64, description: &str) -> Result<Value, Problem> {
    let ((id, secret), expires) =
        split_token(token).zip(Timestamp::from_second(expires).ok()).ok_or(Problem::BadToken)?;
    let expires = expires.to_string();
    let fields =
        [("token-id", id), ("token-secret", secret), ("expiration", &expires), ("description", description)];
    let all =
        fields.into_iter().chain(USAGES.map(|usage| (usage, "true"))).chain([("auth-extra-groups", GROUP)]);
    let data =
        all.filter(|(_, value)| !value.is_empty()).map(|(key, value)| (key, BASE64_STANDARD.encode(value)));
    Ok(json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": { "namespace": BOOTSTRAP_TOKEN_NAMESPACE, "name": format!("bootstrap-token-{id}") },
        "type": SECRET_TYPE,
        "data": data.collect::<Value>(),
    }))
}

/// Finds the address and the certificate hashes that `kubeadm join` needs, or says why this cluster has none.
async fn join_endpoint(api: &Api, info: Option<&Value>) -> Result<JoinEndpoint, Problem> {
    let cannot_join = |cause: &str| Problem::CannotJoin { cause: cause.into() };
    let uses_kubeadm = match api.fetch("/api/v1/namespaces/kube-system/configmaps/kubeadm-config").await {
        // The joining node reads this ConfigMap with its own rights, so the caller need not be able to.
        Err(failure) if failure.code() == Some(403) => info.is_some(),
        found => found?.is_some(),
    };
    if !uses_kubeadm {
        let version = await_response("get /version", api.client().apiserver_version()).await?.git_version;
        let version_has = |suffixes: &[&str]| suffixes.iter().any(|suffix| version.contains(suffix));
        let cause = if version_has(&["-eks-", "-gke."]) {
            "managed"
        } else if version_has(&["+k3s", "+rke2", "+k0s"]) {
            "own-tool"
        } else {
            "no-config"
        };
        return Err(cannot_join(cause));
    }
    parse_cluster_info(info.ok_or_else(|| cannot_join("no-info"))?).ok_or_else(|| cannot_join("bad-info"))
}

fn parse_cluster_info(info: &Value) -> Option<JoinEndpoint> {
    let cluster = Kubeconfig::from_yaml(info["kubeconfig"].as_str()?).ok()?.clusters.pop()?.cluster?;
    let server: http::Uri = cluster.server?.parse().ok()?;
    let pem = BASE64_STANDARD.decode(cluster.certificate_authority_data?).ok()?;
    // kubeadm pins the public key, not the certificate.
    let hash = |certificate: Result<CertificateDer<'_>, _>| {
        let key = ParsedCertificate::try_from(&certificate.ok()?).ok()?.subject_public_key_info();
        Some(format!("sha256:{}", sha256(key)))
    };
    let hashes: Vec<_> = CertificateDer::pem_slice_iter(&pem).map(hash).collect::<Option<_>>()?;
    let endpoint = format!("{}:{}", server.host()?, server.port_u16().unwrap_or(443));
    (!hashes.is_empty()).then_some(JoinEndpoint { endpoint, hashes })
}

/// Returns the token and its full text, or `None` for a Secret that the API server would not take as a token.
fn parse_token(secret: &Secret, info: Option<&Value>) -> Option<(Token, String)> {
    let field = |key: &str| Some(String::from_utf8_lossy(&secret.data.as_ref()?.get(key)?.0).into_owned());
    let id = field("token-id")?;
    let full_text = format!("{id}.{}", field("token-secret")?);
    split_token(&full_text)?;
    // A time that cannot be read counts as past.
    let expires = field("expiration").filter(|text| !text.is_empty());
    let expires = expires.map(|text| text.parse::<Timestamp>().unwrap_or_default());
    let state = match expires {
        Some(expires) if expires <= Timestamp::now() => TokenState::Expired,
        _ if USAGES.iter().any(|usage| field(usage).as_deref() != Some("true")) => TokenState::Limited,
        _ if info.is_none_or(|info| info[format!("jws-kubeconfig-{id}")].is_null()) => TokenState::Unsigned,
        _ => TokenState::Ready,
    };
    let token = Token {
        secret: Target::of(&json!(Secret { metadata: secret.metadata.clone(), ..Secret::default() })),
        id,
        description: field("description").unwrap_or_default(),
        expires: expires.map(Timestamp::as_second),
        state,
    };
    Some((token, full_text))
}

fn random_token() -> Result<String, getrandom::Error> {
    // The remainder of 64 bits has no bias to speak of.
    let character = |_| Ok(char::from_digit((getrandom::u64()? % 36) as u32, 36).unwrap_or_default());
    let half = |length| (0..length).map(character).collect::<Result<String, getrandom::Error>>();
    Ok(format!("{}.{}", half(6)?, half(16)?))
}
