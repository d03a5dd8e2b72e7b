//! What the commands that print share.

use clap::ValueEnum;

#[derive(Clone, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// Text from a file or a cluster must not drive the terminal.
pub fn printable(text: &str) -> String {
    let shown = |character: char| {
        if character.is_control() { character.escape_default().to_string() } else { character.into() }
    };
    text.chars().map(shown).collect()
}
