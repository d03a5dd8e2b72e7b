//! The syntax of names and labels. Mirrors apimachinery's `util/validation`.

pub(crate) fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_dns_part(text)
}

pub(crate) fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_dns_part)
}

pub(crate) fn is_label_key(key: &str) -> bool {
    match key.split_once('/') {
        Some((prefix, name)) => is_dns_subdomain(prefix) && is_label_name(name),
        None => is_label_name(key),
    }
}

pub(crate) fn is_label_value(text: &str) -> bool {
    text.is_empty() || is_label_name(text)
}

/// The prefix of an annotation's key may hold capitals, unlike that of a label's.
pub(crate) fn is_annotation_key(key: &str) -> bool {
    is_label_key(&key.to_lowercase())
}

pub(crate) fn is_port_name(text: &str) -> bool {
    text.len() <= 15 && is_dns_part(text) && !text.contains("--") && text.contains(char::is_alphabetic)
}

fn is_dns_part(text: &str) -> bool {
    is_word(text, "-") && !text.contains(char::is_uppercase)
}

fn is_label_name(text: &str) -> bool {
    text.len() <= 63 && is_word(text, "-_.")
}

/// Whether the text is letters and digits, with `inner` characters allowed except at the ends.
fn is_word(text: &str, inner: &str) -> bool {
    let alphanumeric = |character: char| character.is_ascii_alphanumeric();
    text.starts_with(alphanumeric)
        && text.ends_with(alphanumeric)
        && text.chars().all(|character| alphanumeric(character) || inner.contains(character))
}
