//! The built site. A release binary carries it inside. A debug binary reads it from disk, unless it has the
//! `embed` feature.

use std::sync::LazyLock;

use axum::{
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use rollcall_reconciler::sha256;

use crate::paths;

#[derive(rust_embed::Embed)]
#[folder = "target/site"]
#[allow_missing = true]
struct Site;

/// A site on disk can change while the server runs.
const IS_EMBEDDED: bool = cfg!(any(not(debug_assertions), feature = "embed"));

/// Names the build in URLs. Browsers can then keep each file for good, and never mix those of two builds.
static BUILD_ID: LazyLock<String> = LazyLock::new(|| {
    let digests =
        Site::iter().filter_map(|path| Site::get(&path)).flat_map(|file| file.metadata.sha256_hash());
    format!("{:.12}", sha256(Vec::from_iter(digests)))
});

pub fn exists(path: &str) -> bool {
    Site::get(path).is_some()
}

pub fn url(path: &str) -> String {
    paths::at(&format!("/assets/{}/{path}", *BUILD_ID))
}

pub async fn serve(Path((build, path)): Path<(String, String)>, request: HeaderMap) -> Response {
    if build != *BUILD_ID {
        return StatusCode::NOT_FOUND.into_response();
    }
    let cache_control = if IS_EMBEDDED { "public, max-age=31536000, immutable" } else { "no-cache" };
    file_response(&path, &request, cache_control)
}

pub async fn serve_icon(request: HeaderMap) -> Response {
    file_response(paths::ICON.trim_start_matches('/'), &request, "max-age=86400")
}

fn file_response(path: &str, request: &HeaderMap, cache_control: &'static str) -> Response {
    let Some(uncompressed) = Site::get(path) else { return StatusCode::NOT_FOUND.into_response() };
    let headers = [
        (header::CACHE_CONTROL, cache_control.into()),
        (header::VARY, "Accept-Encoding".into()),
        (header::CONTENT_TYPE, uncompressed.metadata.mimetype().to_owned()),
    ];
    let accepted =
        request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    for (encoding, extension) in [("br", "br"), ("gzip", "gz")] {
        if accepted.split(',').any(|offer| offer.trim() == encoding)
            && let Some(compressed) = Site::get(&format!("{path}.{extension}"))
        {
            return (headers, [(header::CONTENT_ENCODING, encoding)], compressed.data).into_response();
        }
    }
    (headers, uncompressed.data).into_response()
}
