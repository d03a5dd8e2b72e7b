//! From a file's bytes to text.

use super::{Result, check_size};
use crate::api::{Finding, Place, Problem};

/// Decodes UTF-8, or UTF-16 that starts with a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<String> {
    check_size(bytes.len())?;
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => match bytes.utf8_chunks().next() {
            Some(chunk) if !chunk.invalid().is_empty() => return Err(broken_after(chunk.valid())),
            chunk => chunk.map(|chunk| chunk.valid().to_owned()).unwrap_or_default(),
        },
    };
    // UTF-16 without a mark is valid UTF-8, full of NULs.
    match text.split_once('\0') {
        Some((before, _)) => Err(broken_after(before)),
        None => Ok(text),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| broken_after(&text))?);
    }
    if odd.is_empty() { Ok(text) } else { Err(broken_after(&text)) }
}

fn broken_after(text: &str) -> Finding<Problem> {
    let line = text.matches('\n').count() + 1;
    let column = text.chars().rev().take_while(|&character| character != '\n').count() + 1;
    Finding::at(Place { line, column }, Problem::Encoding)
}
