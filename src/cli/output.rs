//! The output formats, and text that is safe to print.

use clap::ValueEnum;
use serde_json::Value;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// Escapes the characters with which text from a file or a cluster could send commands to the terminal, or appear
/// in another order than it has.
pub fn printable(text: &str) -> String {
    let escape = |character: char| {
        if is_unsafe(character) { character.escape_default().to_string() } else { character.into() }
    };
    text.chars().map(escape).collect()
}

/// Formats JSON with the same characters escaped. It parses to the same value.
pub fn printable_json(value: &Value) -> String {
    // serde has escaped the ASCII controls inside strings. Those that are left are its own line breaks.
    let escape = |character: char| {
        if character != '\n' && is_unsafe(character) {
            format!("\\u{:04x}", u32::from(character))
        } else {
            character.into()
        }
    };
    format!("{value:#}").chars().map(escape).collect()
}

/// These are the control characters, Unicode's bidirectional controls, and its line and paragraph separators.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
