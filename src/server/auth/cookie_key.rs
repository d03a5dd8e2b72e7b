//! Encrypted cookies, which only a console with the same key can read or make.

use axum::http::HeaderMap;
use cookie::{Cookie, CookieJar, Key};
use serde::{Serialize, de::DeserializeOwned};

use crate::server::cookies::{self, SetCookies};

/// A browser keeps about 4 kB in one cookie, and a user's groups can take more. A value is therefore split into
/// cookies named `<name>.0`, `<name>.1` and so on.
const CHUNK_BYTES: usize = 3500;
const MAX_CHUNKS: usize = 4;

pub struct CookieKey(Key);

impl CookieKey {
    pub const MIN_SECRET_BYTES: usize = 32;

    /// Returns `None` if the secret is too short.
    pub fn new(secret: &[u8]) -> Option<Self> {
        (secret.len() >= Self::MIN_SECRET_BYTES).then(|| Self(Key::derive_from(secret)))
    }

    /// Returns `None`, and sets no cookie, if the value is too large.
    pub fn write(
        &self,
        response: &mut SetCookies,
        name: &str,
        value: &impl Serialize,
        max_age_seconds: i64,
    ) -> Option<()> {
        let mut jar = CookieJar::new();
        jar.private_mut(&self.0).add((name.to_owned(), serde_json::to_string(value).ok()?));
        let encrypted = jar.get(name)?.value();
        if encrypted.len() > CHUNK_BYTES * MAX_CHUNKS {
            return None;
        }
        for (number, chunk) in encrypted.as_bytes().chunks(CHUNK_BYTES).enumerate() {
            response.set(&format!("{name}.{number}"), str::from_utf8(chunk).ok()?, Some(max_age_seconds));
        }
        Some(())
    }

    pub fn read<T: DeserializeOwned>(&self, request: &HeaderMap, name: &str) -> Option<T> {
        let encrypted: String =
            (0..MAX_CHUNKS).map_while(|number| cookies::get(request, &format!("{name}.{number}"))).collect();
        let decrypted = CookieJar::new().private(&self.0).decrypt(Cookie::new(name.to_owned(), encrypted))?;
        serde_json::from_str(decrypted.value()).ok()
    }
}
