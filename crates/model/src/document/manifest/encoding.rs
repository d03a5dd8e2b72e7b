//! From a file's bytes to text.

use encoding_rs::{DecoderResult, UTF_8};

use super::{Result, check_size};
use crate::api::{Finding, Place, Problem};

/// Decodes UTF-8, or UTF-16 that starts with a byte order mark. The mark is not part of the text.
pub fn decode(bytes: &[u8]) -> Result<String> {
    check_size(bytes.len())?;
    // This decoder switches to the encoding that a byte order mark names. It stops at the first invalid byte.
    let mut decoder = UTF_8.new_decoder();
    let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(capacity.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    if result != DecoderResult::InputEmpty {
        return Err(error_after(&text));
    }
    // UTF-16 without a mark is valid UTF-8, but it is full of NULs.
    match text.split_once('\0') {
        Some((before, _)) => Err(error_after(before)),
        None => Ok(text),
    }
}

fn error_after(valid_text: &str) -> Finding<Problem> {
    let line = valid_text.matches('\n').count() + 1;
    let column = valid_text.chars().rev().take_while(|&character| character != '\n').count() + 1;
    Finding::at(Place { line, column }, Problem::Encoding)
}
