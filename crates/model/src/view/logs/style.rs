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
    /// The colour of the text.
    pub ink: Colour,
    pub bold: bool,
}

/// No real line has this many spans. A line with more is shown without colours.
const MAX_SPANS: usize = 100;

pub fn spans(line: &str) -> Vec<Span> {
    let spans = if line.starts_with('{')
        && let Ok(fields) = serde_json::from_str::<Map<_, _>>(line)
        && fields.values().all(|value| keeps_its_digits(value, line))
    {
        json_spans(fields)
    } else {
        ansi_spans(line)
    };
    if spans.is_empty() || spans.len() > MAX_SPANS { vec![span(plain(line), Colour::Plain)] } else { spans }
}

/// The line without its escape sequences.
pub fn plain(line: &str) -> String {
    ansi_spans(line).into_iter().map(|span| span.text).collect()
}

/// The line as a page shows it.
pub fn shown(line: &str) -> String {
    spans(line).into_iter().map(|span| span.text).collect()
}

/// A number with more digits than 64 bits hold is rounded when it is parsed. A line with one is shown as it is.
fn keeps_its_digits(value: &Value, line: &str) -> bool {
    match value {
        Value::Number(number) if number.is_f64() => {
            let written = number.to_string();
            let ends_there =
                |rest: &str| !rest.trim_start_matches('0').starts_with(|next: char| next.is_ascii_digit());
            line.split(&written).skip(1).any(ends_there)
        }
        Value::Array(items) => items.iter().all(|item| keeps_its_digits(item, line)),
        Value::Object(fields) => fields.values().all(|field| keeps_its_digits(field, line)),
        _ => true,
    }
}

fn span(text: String, colour: Colour) -> Span {
    Span { text, ink: colour, bold: false }
}

fn json_spans(mut fields: Map<String, Value>) -> Vec<Span> {
    let mut spans = Vec::new();
    if let Some(level) = take_text(&mut fields, &["level", "severity", "lvl"]) {
        let colour = match level.to_lowercase().as_str() {
            "error" | "err" | "fatal" | "panic" | "critical" => Colour::Red,
            "warn" | "warning" => Colour::Yellow,
            "info" | "notice" => Colour::Blue,
            _ => Colour::Dim,
        };
        spans.push(Span { text: level.to_uppercase() + " ", ink: colour, bold: true });
    }
    if let Some(message) = take_text(&mut fields, &["msg", "message"]) {
        spans.push(span(message + " ", Colour::Plain));
    }
    for (key, value) in fields {
        let text = match value.as_str() {
            // A single word needs no quotes.
            Some(word) if !word.is_empty() && !word.contains(char::is_whitespace) => plain(word),
            _ => value.to_string(),
        };
        spans.push(span(plain(&key) + "=", Colour::Dim));
        spans.push(span(text + " ", Colour::Plain));
    }
    spans
}

/// Removes the first of these keys whose value is text, and returns that text.
fn take_text(fields: &mut Map<String, Value>, keys: &[&str]) -> Option<String> {
    let key = keys.iter().find(|key| fields.get(**key).is_some_and(Value::is_string))?;
    Some(plain(fields.shift_remove(*key)?.as_str()?))
}

fn ansi_spans(line: &str) -> Vec<Span> {
    if !line.contains(char::is_control) {
        return vec![span(line.into(), Colour::Plain)];
    }
    let mut parser = <Parser>::default();
    let mut output = AnsiSpans::default();
    for byte in line.bytes() {
        parser.advance(&mut output, byte);
    }
    output.spans
}

#[derive(Default)]
struct AnsiSpans {
    spans: Vec<Span>,
    colour: Colour,
    bold: bool,
}

impl Perform for AnsiSpans {
    fn print(&mut self, character: char) {
        match self.spans.last_mut() {
            Some(last) if last.ink == self.colour && last.bold == self.bold => last.text.push(character),
            _ => self.spans.push(Span { text: character.into(), ink: self.colour, bold: self.bold }),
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
        // Only the sequences that end in `m` set colours.
        if action != b'm' {
            return;
        }
        let mut codes = parameters.iter().flatten().copied();
        while let Some(code) = codes.next() {
            match code {
                0 => {
                    self.colour = Colour::Plain;
                    self.bold = false;
                }
                1 => self.bold = true,
                22 => self.bold = false,
                2 | 90 => self.colour = Colour::Dim,
                30..=37 | 91..=97 => self.colour = basic_colour(code % 10),
                39 => self.colour = Colour::Plain,
                38 => self.colour = extended_colour(&mut codes).unwrap_or_default(),
                // A background colour is ignored, but its arguments must be skipped.
                48 => _ = extended_colour(&mut codes),
                _ => {}
            }
        }
    }
}

/// Reads a colour that has one bit each for red, green and blue.
fn basic_colour(bits: u16) -> Colour {
    use Colour::*;
    [Plain, Red, Green, Yellow, Blue, Magenta, Cyan, Plain][usize::from(bits % 8)]
}

/// Reads a colour that is given as one of 256, or as three channels.
fn extended_colour(codes: &mut impl Iterator<Item = u16>) -> Option<Colour> {
    let channels = match (codes.next()?, codes.next()?) {
        (5, index @ ..16) => return Some(basic_colour(index)),
        (5, index @ 16..232) => [36, 6, 1].map(|step| (index - 16) / step % 6),
        (2, red) => [red, codes.next()?, codes.next()?],
        _ => return Some(Colour::Dim),
    };
    let brightest = channels.into_iter().max()?;
    Some(basic_colour(
        (0..).zip(channels).map(|(bit, channel)| u16::from(channel > brightest / 2) << bit).sum(),
    ))
}
