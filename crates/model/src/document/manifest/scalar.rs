//! What an unquoted scalar means. Mirrors go-yaml v2 (YAML 1.1), followed by kubectl's conversion to JSON.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::Value;

/// Returns `None` for infinity and NaN, which JSON cannot hold.
pub fn plain(text: &str) -> Option<Value> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => false.into(),
        ".nan" | ".NaN" | ".NAN" => return None,
        _ if matches!(unsigned(text), ".inf" | ".Inf" | ".INF") => return None,
        _ => number(text).unwrap_or_else(|| text.into()),
    })
}

/// Reads a scalar with a tag such as `!!str`. Returns `None` where the text is not of that type.
pub fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "null" => plain(text).filter(Value::is_null),
        "bool" => plain(text).filter(Value::is_boolean),
        "int" => integer(&text.replace('_', "")),
        "float" => number(text),
        "binary" => {
            let bytes = STANDARD.decode(text.replace(['\n', '\r'], "")).ok()?;
            Some(String::from_utf8_lossy(&bytes).into())
        }
        _ => Some(text.into()),
    }
}

/// Go writes a whole float without a fraction, so `1e3` and `1.0` reach the API server as integers.
pub fn float(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < i64::MAX as f64 { (value as i64).into() } else { value.into() }
}

fn number(text: &str) -> Option<Value> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        return None;
    }
    // After a leading dot the text goes straight to Go's parser, which wants a digit on each side of `_`.
    let digit = |character: char| character.is_ascii_digit();
    let is_between_digits = |(at, _)| text[..at].ends_with(digit) && text[at + 1..].starts_with(digit);
    if text.starts_with('.') && !text.match_indices('_').all(is_between_digits) {
        return None;
    }
    let text = text.replace('_', "");
    integer(&text).or_else(|| text.parse().ok().filter(|value: &f64| value.is_finite()).map(float))
}

fn integer(text: &str) -> Option<Value> {
    let (radix, digits) = match unsigned(text).split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned(text).starts_with('0') => (8, unsigned(text)),
        _ => (10, unsigned(text)),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    let value = if text.starts_with('-') { -i128::from(magnitude) } else { i128::from(magnitude) };
    match i64::try_from(value) {
        Ok(value) => Some(value.into()),
        Err(_) => (unsigned(text) == text).then(|| float(magnitude as f64)),
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}
