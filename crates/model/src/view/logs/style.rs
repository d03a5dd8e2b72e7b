//! Makes a line readable: its ANSI colours, or its JSON as a message with fields.

use anstyle_parse::{Params, Parser, Perform};
use serde::Serialize;
use serde_json::{Map, Value};

/// Colours are brought down to the few that are legible on both themes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Colour {
    #[default]
    Plain,
    Dim,
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span {
    pub text: String,
    pub ink: Colour,
    pub bold: bool,
}

/// Enough for any real line. One with more is shown without colours.
const MAX_SPANS: usize = 100;

pub fn spans(line: &str) -> Vec<Span> {
    let object = line.starts_with('{').then(|| serde_json::from_str(line).ok()).flatten();
    match object.map_or_else(|| coloured(line), structured) {
        spans if spans.len() > MAX_SPANS || spans.is_empty() => vec![span(plain(line), Colour::Plain)],
        spans => spans,
    }
}

/// Without escape sequences.
pub fn plain(line: &str) -> String {
    coloured(line).into_iter().map(|span| span.text).collect()
}

fn span(text: String, ink: Colour) -> Span {
    Span { text, ink, bold: false }
}

fn structured(mut fields: Map<String, Value>) -> Vec<Span> {
    let mut take = |keys: &[&str]| {
        let key = keys.iter().find(|key| fields.get(**key).is_some_and(Value::is_string))?;
        Some(plain(fields.shift_remove(*key)?.as_str()?))
    };
    let level = take(&["level", "severity", "lvl"]).map(|level| {
        let ink = match level.to_lowercase().as_str() {
            "error" | "err" | "fatal" | "panic" | "critical" => Colour::Red,
            "warn" | "warning" => Colour::Yellow,
            "info" | "notice" => Colour::Blue,
            _ => Colour::Dim,
        };
        Span { text: level.to_uppercase() + " ", ink, bold: true }
    });
    let message = take(&["msg", "message"]).map(|message| span(message + " ", Colour::Plain));
    let rest = fields.into_iter().flat_map(|(key, value)| {
        let word = value.as_str().filter(|text| !text.is_empty() && !text.contains(char::is_whitespace));
        [
            span(plain(&key) + "=", Colour::Dim),
            span(word.map_or_else(|| value.to_string(), plain) + " ", Colour::Plain),
        ]
    });
    level.into_iter().chain(message).chain(rest).collect()
}

fn coloured(line: &str) -> Vec<Span> {
    if !line.contains(char::is_control) {
        return vec![span(line.into(), Colour::Plain)];
    }
    let (mut parser, mut painter) = (<Parser>::default(), AnsiSpans::default());
    line.bytes().for_each(|byte| parser.advance(&mut painter, byte));
    painter.spans
}

#[derive(Default)]
struct AnsiSpans {
    spans: Vec<Span>,
    ink: Colour,
    bold: bool,
}

impl Perform for AnsiSpans {
    fn print(&mut self, character: char) {
        match self.spans.last_mut().filter(|last| (last.ink, last.bold) == (self.ink, self.bold)) {
            Some(last) => last.text.push(character),
            None => self.spans.push(Span { text: character.into(), ink: self.ink, bold: self.bold }),
        }
    }

    fn execute(&mut self, control: u8) {
        match control {
            b'\t' | b'\n' => self.print(control.into()),
            // A progress bar draws over itself.
            b'\r' => self.print(' '),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, _: &[u8], _: bool, action: u8) {
        let mut codes = parameters.iter().flatten().copied().filter(|_| action == b'm');
        while let Some(code) = codes.next() {
            match code {
                0 => (self.ink, self.bold) = (Colour::Plain, false),
                1 | 22 => self.bold = code == 1,
                2 | 90 => self.ink = Colour::Dim,
                30..=37 | 91..=97 => self.ink = basic(code % 10),
                39 => self.ink = Colour::Plain,
                38 => self.ink = extended(&mut codes).unwrap_or_default(),
                48 => _ = extended(&mut codes),
                _ => {}
            }
        }
    }
}

/// One bit each for red, green and blue.
fn basic(bits: u16) -> Colour {
    use Colour::*;
    [Plain, Red, Green, Yellow, Blue, Magenta, Cyan, Plain][usize::from(bits % 8)]
}

/// One of 256 colours, or three channels.
fn extended(codes: &mut impl Iterator<Item = u16>) -> Option<Colour> {
    let channels = match (codes.next()?, codes.next()?) {
        (5, index @ ..16) => return Some(basic(index)),
        (5, index @ 16..232) => [36, 6, 1].map(|step| (index - 16) / step % 6),
        (2, red) => [red, codes.next()?, codes.next()?],
        _ => return Some(Colour::Dim),
    };
    let brightest = channels.into_iter().max()?;
    Some(basic((0..).zip(channels).map(|(bit, channel)| u16::from(channel > brightest / 2) << bit).sum()))
}
