//! The built site. A release binary carries it inside; a debug binary reads it from disk.

use axum::{
    http::{HeaderMap, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};

#[derive(rust_embed::Embed)]
#[folder = "target/site"]
#[allow_missing = true]
struct Site;

pub async fn serve(uri: Uri, request: HeaderMap) -> Response {
    let path = uri.path().trim_start_matches('/');
    let Some(plain) = Site::get(path) else { return StatusCode::NOT_FOUND.into_response() };
    let offered = |name| request.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let digest: String =
        plain.metadata.sha256_hash().iter().take(12).map(|byte| format!("{byte:02x}")).collect();
    let tag = format!("W/\"{digest}\"");
    let is_current = offered(header::IF_NONE_MATCH) == tag;
    // File names stay the same between releases, so a browser has to ask before it reuses one.
    let headers = [
        (header::CACHE_CONTROL, "no-cache".into()),
        (header::VARY, "Accept-Encoding".into()),
        (header::CONTENT_TYPE, plain.metadata.mimetype().to_owned()),
        (header::ETAG, tag),
    ];
    if is_current {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    let compressed = [("br", "br"), ("gzip", "gz")].into_iter().find_map(|(encoding, extension)| {
        let accepted = offered(header::ACCEPT_ENCODING).split(',').any(|offer| offer.trim() == encoding);
        Some((encoding, Site::get(&format!("{path}.{extension}")).filter(|_| accepted)?))
    });
    match compressed {
        Some((encoding, file)) => {
            (headers, [(header::CONTENT_ENCODING, encoding)], file.data).into_response()
        }
        None => (headers, plain.data).into_response(),
    }
}
