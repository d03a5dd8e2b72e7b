//! Writes block-style YAML, quoting every string that YAML 1.1 could take for something else.

use serde_json::Value;

use super::scalar;

pub fn to_yaml(value: &Value) -> String {
    let mut out = String::new();
    write(&mut out, value, 0);
    out
}

/// Writes `value` where the cursor is. Its further lines start at `indent`.
fn write(out: &mut String, value: &Value, indent: usize) {
    let margin = |index: usize| " ".repeat(if index == 0 { 0 } else { indent });
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (index, (key, child)) in fields.iter().enumerate() {
                out.extend([&margin(index), &inline(key), ":"]);
                if is_block(child) {
                    out.extend(["\n", &" ".repeat(indent + 2)]);
                } else {
                    out.push(' ');
                }
                write(out, child, indent + 2);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                out.extend([&margin(index), "- "]);
                write(out, item, indent + 2);
            }
        }
        Value::String(text) if fits_literal(text) => {
            out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
            for line in text.lines() {
                out.extend([&" ".repeat(if line.is_empty() { 0 } else { indent }), line, "\n"]);
            }
        }
        Value::String(text) => out.extend([&inline(text), "\n"]),
        other => out.extend([&other.to_string(), "\n"]),
    }
}

fn is_block(value: &Value) -> bool {
    match value {
        Value::Object(fields) => !fields.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => false,
    }
}

fn fits_literal(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.strip_suffix('\n').unwrap_or(text).ends_with(char::is_whitespace)
        && text.chars().all(|character| is_printable(character) || matches!(character, '\n' | '\t'))
}

fn inline(text: &str) -> String {
    if fits_plain(text) {
        return text.into();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(character.escape_default()),
            _ if is_printable(character) => quoted.push(character),
            _ => quoted.push_str(&format!("\\u{:04x}", u32::from(character))),
        }
    }
    quoted + "\""
}

fn fits_plain(text: &str) -> bool {
    // kubectl reads `12:30` and `2024-01-01` as text, but other YAML 1.1 tools do not.
    let looks_like_a_time = text.starts_with(|first: char| first.is_ascii_digit())
        && text.contains([':', '-'])
        && text.chars().all(|character| character.is_ascii_digit() || "+-:._ TZ".contains(character));
    scalar::plain(text).is_some_and(|value| value.is_string())
        && !looks_like_a_time
        && !matches!(text, "-" | "<<" | "=")
        && !text.starts_with(|first: char| first.is_whitespace() || "?:,[]{}#&*!|>'\"%@`".contains(first))
        && !["- ", "---", "..."].iter().any(|start| text.starts_with(start))
        && !text.ends_with(|last: char| last.is_whitespace() || last == ':')
        && !text.contains(": ")
        && !text.contains(" #")
        && text.chars().all(is_printable)
}

fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
