//! Cookies, and values that are sealed in them: only a console with the same key can read or make one.

use axum::http::{HeaderMap, HeaderValue, header};
use cookie::{Cookie, CookieJar, Key, SameSite, time::Duration};
use serde::{Serialize, de::DeserializeOwned};

use crate::paths;

/// A browser keeps about 4 kB in one cookie, and a user's groups can take more.
const PIECE_BYTES: usize = 3500;
const MAX_PIECES: usize = 4;
pub const MIN_KEY_BYTES: usize = 32;

pub fn all(headers: &HeaderMap) -> impl Iterator<Item = (&str, &str)> {
    // Other programs on localhost set cookies too, and one with odd bytes must not hide ours.
    let pairs =
        headers.get_all(header::COOKIE).iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    pairs.filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='))
}

pub fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    all(headers).find(|(own, _)| *own == name).map(|(_, value)| value)
}

/// The headers of a response that sets cookies.
pub struct Baking {
    pub headers: HeaderMap,
    is_secure: bool,
}

impl Baking {
    pub fn new(is_secure: bool) -> Self {
        Self { headers: HeaderMap::new(), is_secure }
    }

    /// Without `seconds` it lasts until the browser is closed.
    pub fn set(&mut self, name: &str, value: &str, seconds: Option<i64>) {
        let path = Some(paths::base()).filter(|base| !base.is_empty()).unwrap_or("/");
        // Not Strict, or a link from another site would look signed out.
        let mut cookie = Cookie::build((name, value))
            .path(path)
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.is_secure)
            .build();
        cookie.set_max_age(seconds.map(Duration::seconds));
        if let Ok(value) = HeaderValue::try_from(cookie.to_string()) {
            self.headers.append(header::SET_COOKIE, value);
        }
    }

    /// Removes those of the request's cookies whose names start like this.
    pub fn remove(&mut self, request: &HeaderMap, start: &str) {
        all(request)
            .filter(|(name, _)| name.starts_with(start))
            .for_each(|(name, _)| self.set(name, "", Some(0)));
    }
}

pub struct Seal(Key);

impl Seal {
    pub fn new(secret: &[u8]) -> Option<Self> {
        (secret.len() >= MIN_KEY_BYTES).then(|| Self(Key::derive_from(secret)))
    }

    /// `None` if the value is too large.
    pub fn put(&self, baking: &mut Baking, name: &str, value: &impl Serialize, seconds: i64) -> Option<()> {
        let mut jar = CookieJar::new();
        jar.private_mut(&self.0).add((name.to_owned(), serde_json::to_string(value).ok()?));
        let sealed =
            jar.get(name).map(Cookie::value).filter(|sealed| sealed.len() <= PIECE_BYTES * MAX_PIECES)?;
        for (number, piece) in sealed.as_bytes().chunks(PIECE_BYTES).enumerate() {
            baking.set(&format!("{name}.{number}"), str::from_utf8(piece).ok()?, Some(seconds));
        }
        Some(())
    }

    pub fn get<T: DeserializeOwned>(&self, headers: &HeaderMap, name: &str) -> Option<T> {
        let sealed: String =
            (0..MAX_PIECES).map_while(|number| cookie(headers, &format!("{name}.{number}"))).collect();
        serde_json::from_str(
            CookieJar::new().private(&self.0).decrypt(Cookie::new(name.to_owned(), sealed))?.value(),
        )
        .ok()
    }
}
