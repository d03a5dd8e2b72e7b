//! Text that wraps between the parts of a long name, and never inside one.

use leptos::{html::wbr, prelude::*};

/// A word of this many bytes fits in the narrowest column, so it is kept whole.
const SHORT_WORD: usize = 20;
/// A text of more bytes is a whole file, and would take too many elements.
const LONGEST_TEXT: usize = 8 << 10;

/// Use this for text that can hold a label, a taint, an image or an address. Browsers wrap only at spaces and hyphens.
/// The breaks are elements, so the text is copied and searched as it is.
pub fn breakable(text: &str) -> AnyView {
    let pieces = if text.len() > LONGEST_TEXT { vec![text] } else { pieces(text) };
    if pieces.len() == 1 {
        return text.to_owned().into_any();
    }
    let after_break = |piece: &str| [wbr().into_any(), piece.to_owned().into_any()];
    Vec::from_iter(pieces.into_iter().flat_map(after_break).skip(1)).into_any()
}

/// Cuts long words after their separators. A version or a port stays with what it follows.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let (mut piece_start, mut word_start) = (0, 0);
    for word in text.as_bytes().split(u8::is_ascii_whitespace) {
        for (index, pair) in word.windows(2).enumerate() {
            let is_break = match pair {
                [b'.' | b':', next] => next.is_ascii_alphabetic(),
                [b'/' | b'=' | b'_' | b'@', next] => next.is_ascii_alphanumeric(),
                [b',', _] => true,
                _ => false,
            };
            if is_break && word.len() > SHORT_WORD {
                let end = word_start + index + 1;
                pieces.extend(text.get(piece_start..end));
                piece_start = end;
            }
        }
        word_start += word.len() + 1;
    }
    pieces.extend(text.get(piece_start..));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_words_are_cut_and_nothing_is_lost() {
        for wanted in [
            "",
            "a/b=c",
            "污点 nvidia.|com/|gpu=|true:|NoSchedule 和 a.b",
            "https://|registry:5000/|agent:1.2.3",
        ] {
            assert_eq!(pieces(&wanted.replace('|', "")).join("|"), wanted);
        }
    }
}
