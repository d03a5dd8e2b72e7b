//! Reads a request's cookies, and writes a response's.

use axum::http::{HeaderMap, HeaderValue, header};
use cookie::{Cookie, SameSite, time::Duration};

use crate::paths;

pub fn get<'a>(request: &'a HeaderMap, name: &str) -> Option<&'a str> {
    all(request).find(|(found, _)| *found == name).map(|(_, value)| value)
}

fn all(request: &HeaderMap) -> impl Iterator<Item = (&str, &str)> {
    // Other programs on localhost set cookies too, and one with odd bytes must not hide ours.
    let pairs =
        request.get_all(header::COOKIE).iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    pairs.filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='))
}

/// The `Set-Cookie` headers of one response.
pub struct SetCookies {
    headers: HeaderMap,
    is_https: bool,
}

impl SetCookies {
    pub fn new(is_https: bool) -> Self {
        Self { headers: HeaderMap::new(), is_https }
    }

    /// Without `max_age_seconds`, the cookie lasts until the browser is closed.
    pub fn set(&mut self, name: &str, value: &str, max_age_seconds: Option<i64>) {
        let path = if paths::base().is_empty() { "/" } else { paths::base() };
        // With SameSite=Strict, a user who follows a link from another site would look signed out.
        let mut cookie = Cookie::build((name, value))
            .path(path)
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.is_https)
            .build();
        cookie.set_max_age(max_age_seconds.map(Duration::seconds));
        if let Ok(value) = HeaderValue::try_from(cookie.to_string()) {
            self.headers.append(header::SET_COOKIE, value);
        }
    }

    /// Removes each of the request's cookies whose name starts with `prefix`.
    pub fn remove_prefixed(&mut self, request: &HeaderMap, prefix: &str) {
        for (name, _) in all(request).filter(|(name, _)| name.starts_with(prefix)) {
            self.set(name, "", Some(0));
        }
    }

    pub fn into_headers(self) -> HeaderMap {
        self.headers
    }
}
