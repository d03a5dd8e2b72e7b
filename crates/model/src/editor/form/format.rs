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
    /// The least and the most.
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

    pub fn flaw(self, value: &Value) -> Option<InputError> {
        let text = value.as_str();
        let unless = |is_right: bool, flaw| (!is_right).then_some(flaw);
        let named = |is_right: fn(&str) -> bool, flaw| {
            text.map_or(Some(InputError::NotText), |text| unless(is_right(text), flaw))
        };
        match self {
            Self::Line | Self::Free => unless(value.is_string(), InputError::NotText),
            Self::Image => {
                named(|text| !text.contains(char::is_whitespace) && !text.ends_with(':'), InputError::Image)
            }
            Self::DnsLabel => named(names::is_dns_label, InputError::DnsLabel),
            Self::DnsSubdomain => named(names::is_dns_subdomain, InputError::DnsSubdomain),
            Self::LabelKey => named(names::is_label_key, InputError::LabelKey),
            Self::LabelValue => named(names::is_label_value, InputError::LabelValue),
            Self::AnnotationKey => named(names::is_annotation_key, InputError::LabelKey),
            Self::PortName => named(names::is_port_name, InputError::PortName),
            Self::Integer(least, most) => unless(
                value.as_i64().is_some_and(|number| (least..=most).contains(&number)),
                InputError::Range { least, most },
            ),
            Self::PortOrName if value.is_number() => PORT.flaw(value),
            Self::PortOrName => Self::PortName.flaw(value),
            Self::CountOrPercent => {
                let percent = text.and_then(|text| text.strip_suffix('%')?.parse::<u8>().ok());
                unless(
                    percent.is_some_and(|percent| percent <= 100) || COUNT.flaw(value).is_none(),
                    InputError::CountOrPercent,
                )
            }
            Self::Cpu | Self::Memory | Self::Quantity => unless(
                Quantity::of(value).is_some_and(|quantity| !quantity.is_negative()),
                InputError::Quantity,
            ),
        }
    }
}
