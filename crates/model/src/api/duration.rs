//! Durations as Go writes them, such as `90s` and `1h30m`. jiff parses them.

use jiff::SignedDuration;

/// Accepts all that jiff does, which includes `1.5h`, `500ms` and `5 minutes`.
pub(crate) fn parse(text: &str) -> Option<SignedDuration> {
    text.parse().ok()
}

/// Accepts only `0`, or whole numbers of hours, minutes and seconds in any order.
pub(crate) fn parse_whole_seconds(text: &str) -> Option<i64> {
    if text == "0" {
        return Some(0);
    }
    let is_allowed = |character: char| character.is_ascii_digit() || "+hms".contains(character);
    if text.is_empty() || !text.chars().all(is_allowed) {
        return None;
    }
    // Go takes the units in any order and jiff only from large to small, so each is parsed alone.
    let mut total = SignedDuration::ZERO;
    for part in text.split_inclusive(['h', 'm', 's']) {
        total = total.checked_add(parse(part)?)?;
    }
    Some(total.as_secs())
}
