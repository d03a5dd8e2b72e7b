//! The built site. A release binary carries it inside; a debug binary reads it from disk.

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

/// Names the build in addresses. Browsers can then keep each file for good, and never mix those of two builds.
static BUILD: LazyLock<String> = LazyLock::new(|| {
    let digests =
        Site::iter().filter_map(|path| Site::get(&path)).flat_map(|file| file.metadata.sha256_hash());
    format!("{:.12}", sha256(Vec::from_iter(digests)))
});

pub fn address(path: &str) -> String {
    paths::at(&format!("/assets/{}/{path}", *BUILD))
}

pub async fn serve(Path((build, path)): Path<(String, String)>, request: HeaderMap) -> Response {
    if build != *BUILD {
        return StatusCode::NOT_FOUND.into_response();
    }
    // A debug build's files change while it runs.
    file(
        &path,
        &request,
        if cfg!(debug_assertions) { "no-cache" } else { "public, max-age=31536000, immutable" },
    )
}

pub async fn icon(request: HeaderMap) -> Response {
    file(paths::ICON.trim_start_matches('/'), &request, "max-age=86400")
}

fn file(path: &str, request: &HeaderMap, caching: &'static str) -> Response {
    let Some(plain) = Site::get(path) else { return StatusCode::NOT_FOUND.into_response() };
    let offered = |name| request.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let headers = [
        (header::CACHE_CONTROL, caching.into()),
        (header::VARY, "Accept-Encoding".into()),
        (header::CONTENT_TYPE, plain.metadata.mimetype().to_owned()),
    ];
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
