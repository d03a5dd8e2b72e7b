//! A mutating webhook on loopback, as a mesh or a scheduling tool has one.

use axum::{Json, Router, routing::post};
use axum_server::tls_rustls::RustlsConfig;
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

/// Starts a webhook that answers a new pod with a JSON patch. Returns its configuration, which has this name and
/// selects the namespaces that have a label of this name.
pub async fn mutating_webhook(name: &str, patch_for: fn(&Value) -> Value) -> Value {
    let answer = move |Json(review): Json<Value>| async move {
        let patch = STANDARD.encode(patch_for(&review["request"]["object"]).to_string());
        let response = json!({ "uid": review["request"]["uid"], "allowed": true, "patchType": "JSONPatch", "patch": patch });
        Json(json!({ "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response }))
    };
    let certified = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let (certificate, key) = (certified.cert.pem(), certified.signing_key.serialize_pem());
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let config = json!({ "url": format!("https://{}/", listener.local_addr().unwrap()), "caBundle": STANDARD.encode(&certificate) });
    let tls = RustlsConfig::from_pem(certificate.into(), key.into()).await.unwrap();
    let service = Router::new().route("/", post(answer)).into_make_service();
    tokio::spawn(axum_server::from_tcp_rustls(listener, tls).unwrap().serve(service));
    json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration", "metadata": { "name": name },
        "webhooks": [{
            "name": format!("{name}.example.com"), "admissionReviewVersions": ["v1"], "sideEffects": "None", "timeoutSeconds": 30,
            "rules": [{ "apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"] }],
            "namespaceSelector": { "matchExpressions": [{ "key": name, "operator": "Exists" }] },
            "clientConfig": config,
        }],
    })
}
