//! The text of a search box.

use std::{hint::black_box, ops::BitXor};

pub(super) struct Search(String);

impl Search {
    pub fn new(typed: &str) -> Self {
        Self(typed.trim().to_lowercase())
    }

    /// Whether any of `texts` contains the search text, ignoring case.
    pub fn finds(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        self.0.is_empty() || texts.into_iter().any(|text| self.is_in(text.as_ref()))
    }

    /// Keeps the items in whose texts the search text is found.
    pub fn narrow<T: Copy, const N: usize>(&self, items: &mut Vec<T>, texts: impl Fn(&T) -> [&String; N]) {
        if self.0.is_empty() {
            return;
        }
        let mut kept = Vec::new();
        for some in items.chunks(64) {
            // This prefetches the texts. Most of the time goes to waiting for memory, and a loop without branches
            // waits for many texts at once.
            black_box(
                some.iter().flat_map(&texts).filter_map(|text| text.bytes().next()).fold(0, BitXor::bitxor),
            );
            kept.extend(some.iter().filter(|item| self.finds(texts(item))));
        }
        *items = kept;
    }

    /// This runs on every pod of a cluster, so it avoids copying `text` where it can.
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
