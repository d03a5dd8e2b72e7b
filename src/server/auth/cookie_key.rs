//! Encrypted cookies, which only a console with the same key can read or make.
//!
//! A value is JSON, which is compressed with zlib if it is long. The cookie is the base64 of a nonce and the value
//! under AES-256-GCM, with the cookie's name as associated data. That is the layout of the `cookie` crate's private
//! cookies, which cannot be used because they hold only text.

use aes_gcm::{
    Aes256Gcm, KeyInit,
    aead::{Aead, Payload},
};
use axum::http::HeaderMap;
use base64::{Engine, prelude::BASE64_STANDARD};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib};
use serde::{Serialize, de::DeserializeOwned};

use crate::server::cookies::{self, SetCookies};

/// A browser keeps about 4 kB in one cookie, and a user's groups can take more. A value is therefore split into
/// cookies named `<name>.0`, `<name>.1` and so on.
const CHUNK_BYTES: usize = 3500;
const MAX_CHUNKS: usize = 4;
/// nginx refuses a Cookie header of over 8 kB. With compression, 200 groups that are GUIDs take under 6 kB.
const COMPRESSED_FROM_BYTES: usize = 2000;
const BEST_COMPRESSION: u8 = 9;
const NONCE_BYTES: usize = 12;

pub struct CookieKey(Aes256Gcm);

impl CookieKey {
    pub const MIN_SECRET_BYTES: usize = 32;

    /// Returns `None` if the secret is too short.
    pub fn new(secret: &[u8]) -> Option<Self> {
        let key = (secret.len() >= Self::MIN_SECRET_BYTES).then(|| cookie::Key::derive_from(secret))?;
        Aes256Gcm::new_from_slice(key.encryption()).ok().map(Self)
    }

    /// Returns `None`, and sets no cookie, if the value is too large.
    pub fn write(
        &self,
        response: &mut SetCookies,
        name: &str,
        value: &impl Serialize,
        max_age_seconds: i64,
    ) -> Option<()> {
        let json = serde_json::to_vec(value).ok()?;
        let plain = if json.len() < COMPRESSED_FROM_BYTES {
            json
        } else {
            compress_to_vec_zlib(&json, BEST_COMPRESSION)
        };
        let encrypted = self.encrypt(name, &plain)?;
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
        let plain = self.decrypt(name, &encrypted)?;
        let json = if plain.starts_with(b"{") { plain } else { decompress_to_vec_zlib(&plain).ok()? };
        serde_json::from_slice(&json).ok()
    }

    fn encrypt(&self, name: &str, plain: &[u8]) -> Option<String> {
        let mut nonce = [0; NONCE_BYTES];
        getrandom::fill(&mut nonce).ok()?;
        let sealed = self.0.encrypt(&nonce.into(), Payload { msg: plain, aad: name.as_bytes() }).ok()?;
        Some(BASE64_STANDARD.encode([&nonce[..], &sealed].concat()))
    }

    fn decrypt(&self, name: &str, encrypted: &str) -> Option<Vec<u8>> {
        let bytes = BASE64_STANDARD.decode(encrypted).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        self.0.decrypt(nonce.into(), Payload { msg: sealed, aad: name.as_bytes() }).ok()
    }
}
