//! From a log's bytes to the lines that a query wants.

use jiff::Timestamp;
use regex::{Regex, RegexBuilder};
use rollcall_model::{
    api::Problem,
    view::logs::{Line, Position, Query, plain, shown},
};

const MAX_LINE_BYTES: usize = 16 << 10;
const MAX_REGEX_BYTES: usize = 1 << 20;

/// Cuts bytes into lines, keeping at most [`MAX_LINE_BYTES`] of each.
#[derive(Default)]
pub struct Splitter {
    kept: Vec<u8>,
    cut: usize,
    last: Option<Position>,
    /// A line without a timestamp is the kubelet's message that it has lost the log.
    pub kubelet_error: Option<String>,
}

impl Splitter {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Line> {
        let mut lines = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let content = piece.strip_suffix(b"\n").unwrap_or(piece);
            let (kept, cut) = content.split_at(content.len().min(MAX_LINE_BYTES - self.kept.len()));
            self.kept.extend(kept);
            self.cut += cut.len();
            if content.len() < piece.len() {
                lines.extend(self.take_line());
            }
        }
        lines
    }

    pub fn finish(&mut self) -> Vec<Line> {
        Vec::from_iter(self.take_line())
    }

    fn take_line(&mut self) -> Option<Line> {
        let (bytes, cut) = (std::mem::take(&mut self.kept), std::mem::take(&mut self.cut));
        let line = String::from_utf8_lossy(&bytes);
        let nanoseconds = |time: &str| time.parse::<Timestamp>().ok()?.as_nanosecond().try_into().ok();
        let Some((time, text)) =
            line.split_once(' ').and_then(|(time, text)| Some((nanoseconds(time)?, text)))
        else {
            if self.kubelet_error.is_none() && !bytes.is_empty() {
                self.kubelet_error = Some(line.to_string());
            }
            return None;
        };
        let position = *self.last.insert(Position::after(self.last, time));
        Some(Line { position, text: text.trim_end_matches('\r').into(), cut })
    }
}

#[derive(Clone)]
pub struct Filter(Option<Regex>);

impl Filter {
    /// Plain text is found whatever its case.
    pub fn of(Query { text, is_regex, .. }: &Query) -> Result<Self, Problem> {
        let mut builder = RegexBuilder::new(&if *is_regex { text.clone() } else { regex::escape(text) });
        let built =
            builder.case_insensitive(!is_regex).size_limit(MAX_REGEX_BYTES).build().map_err(|error| {
                // The lines before the last draw the pattern with a caret under it.
                let detail =
                    error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").into();
                Problem::BadRegex { detail }
            })?;
        Ok(Self((!text.is_empty()).then_some(built)))
    }

    /// A line of JSON is found by what it says, and by what the page shows of it.
    pub fn accepts(&self, text: &str) -> bool {
        let is_found = |regex: &Regex| {
            regex.is_match(&plain(text)) || text.starts_with('{') && regex.is_match(&shown(text))
        };
        self.0.as_ref().is_none_or(is_found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_share_a_time_or_go_back_in_it_keep_their_order() {
        let log = [5, 5, 4, 6].map(|second| format!("1970-01-01T00:00:0{second}Z {second}\n")).concat();
        let mut splitter = Splitter::default();
        let lines = log.as_bytes().chunks(7).flat_map(|chunk| splitter.feed(chunk));
        let found: Vec<_> =
            lines.map(|line| (line.position.second(), line.position.repeat, line.text)).collect();
        assert_eq!(found, [(5, 0, "5".into()), (5, 1, "5".into()), (5, 2, "4".into()), (6, 0, "6".into())]);
    }
}
