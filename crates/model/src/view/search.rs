//! The text of a search box.

pub(super) struct Search(String);

impl Search {
    pub fn new(typed: &str) -> Self {
        Self(typed.trim().to_lowercase())
    }

    /// Whether any of `texts` contains the search text, ignoring case.
    pub fn finds(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        self.0.is_empty() || texts.into_iter().any(|text| self.is_in(text.as_ref()))
    }

    /// The search text, trimmed and in lower case.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// This runs on thousands of names, so it avoids copying `text` where it can.
    fn is_in(&self, text: &str) -> bool {
        let is_plain =
            text.bytes().fold(true, |all, byte| all & byte.is_ascii() & !byte.is_ascii_uppercase());
        match text {
            _ if is_plain => text.contains(&self.0),
            _ if text.is_ascii() => {
                text.as_bytes().windows(self.0.len()).any(|part| part.eq_ignore_ascii_case(self.0.as_bytes()))
            }
            _ => text.to_lowercase().contains(&self.0),
        }
    }
}
