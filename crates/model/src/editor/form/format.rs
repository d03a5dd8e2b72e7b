//! Between what is typed in an input and what the document holds.

use serde_json::Value;

use super::InputError;
use crate::api::{Quantity, names};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// Any one line.
    Line,
    /// Any text, over several lines too.
    Free,
    Image,
    DnsLabel,
    DnsSubdomain,
    LabelKey,
    LabelValue,
    AnnotationKey,
    PortName,
    /// A whole number from the first bound to the second, both included.
    Integer(i64, i64),
    PortOrName,
    CountOrPercent,
    Cpu,
    Memory,
    Quantity,
}

pub const PORT: Format = Format::Integer(1, 65535);

pub const COUNT: Format = Format::Integer(0, i32::MAX as i64);

/// A scalar as an input shows it.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

impl Format {
    /// What cannot be read as a number stays text, so that the draft keeps it until it is put right.
    pub fn read(self, typed: &str) -> Value {
        match self {
            Self::Line | Self::Free => typed.into(),
            Self::Integer(..) | Self::PortOrName | Self::CountOrPercent => {
                typed.trim().parse::<i64>().map_or_else(|_| typed.trim().into(), Value::from)
            }
            _ => typed.trim().into(),
        }
    }

    /// The text that an input shows for `value`. The API server stores `1.2Gi` in thousandths of a byte, and this
    /// turns it back.
    pub fn text(self, value: &Value) -> String {
        let text = shown(value);
        let is_in_thousandths = matches!(self, Self::Memory | Self::Quantity) && text.ends_with('m');
        let written =
            Quantity::of(value).filter(|_| is_in_thousandths).map(|amount| amount.written("memory"));
        written.filter(|written| written.ends_with('i')).unwrap_or(text)
    }

    pub fn input_error(self, value: &Value) -> Option<InputError> {
        match self {
            Self::Line | Self::Free => error_unless(value.is_string(), InputError::NotText),
            Self::Image => text_error(value, is_image, InputError::Image),
            Self::DnsLabel => text_error(value, names::is_dns_label, InputError::DnsLabel),
            Self::DnsSubdomain => text_error(value, names::is_dns_subdomain, InputError::DnsSubdomain),
            Self::LabelKey => text_error(value, names::is_label_key, InputError::LabelKey),
            Self::LabelValue => text_error(value, names::is_label_value, InputError::LabelValue),
            Self::AnnotationKey => text_error(value, names::is_annotation_key, InputError::LabelKey),
            Self::PortName => text_error(value, names::is_port_name, InputError::PortName),
            Self::Integer(least, most) => {
                let is_in_range = value.as_i64().is_some_and(|number| (least..=most).contains(&number));
                error_unless(is_in_range, InputError::Range { least, most })
            }
            Self::PortOrName if value.is_number() => PORT.input_error(value),
            Self::PortOrName => Self::PortName.input_error(value),
            Self::CountOrPercent => {
                let is_count = COUNT.input_error(value).is_none();
                error_unless(
                    is_count || value.as_str().is_some_and(is_percentage),
                    InputError::CountOrPercent,
                )
            }
            Self::Cpu | Self::Memory | Self::Quantity => {
                let is_amount = Quantity::of(value).is_some_and(|quantity| !quantity.is_negative());
                error_unless(is_amount, InputError::Quantity)
            }
        }
    }
}

fn error_unless(is_valid: bool, error: InputError) -> Option<InputError> {
    if is_valid { None } else { Some(error) }
}

fn text_error(value: &Value, is_valid: fn(&str) -> bool, error: InputError) -> Option<InputError> {
    match value.as_str() {
        Some(text) => error_unless(is_valid(text), error),
        None => Some(InputError::NotText),
    }
}

fn is_image(text: &str) -> bool {
    !text.contains(char::is_whitespace) && !text.ends_with(':')
}

fn is_percentage(text: &str) -> bool {
    let percent = text.strip_suffix('%').and_then(|digits| digits.parse::<u8>().ok());
    percent.is_some_and(|percent| percent <= 100)
}
