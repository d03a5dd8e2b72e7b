//! The `<html>` and `<head>` of every page, in the reader's language and theme.

use axum::http::{HeaderMap, header};
use leptos::prelude::*;

use super::assets;
use crate::{i18n::Language, paths, server::cookies};

/// The page is not drawn until `script` has run.
pub fn document<V: IntoView + 'static, F: FnOnce() -> V>(
    request: &HeaderMap,
    script: Option<String>,
    body: F,
) -> impl IntoView + use<V, F> {
    let language = language(request);
    let theme =
        ["light", "dark"].into_iter().find(|theme| cookies::get(request, "rollcall-theme") == Some(theme));
    provide_context(language);
    view! {
        <!DOCTYPE html>
        <html lang=language.tag() data-theme=theme data-base=paths::base()>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>"Rollcall"</title>
                <link rel="icon" href=paths::at(paths::ICON) />
                <link rel="stylesheet" href=assets::url("pkg/rollcall.css") />
                {script.map(|script| view! { <script type="module" blocking="render" src=script></script> })}
            </head>
            <body>{body()}</body>
        </html>
    }
}

pub(super) fn language(request: &HeaderMap) -> Language {
    let accepted = request.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    Language::from_tag(cookies::get(request, "rollcall-language").or(accepted).unwrap_or_default())
}
