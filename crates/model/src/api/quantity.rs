//! Resource quantities, exactly. Mirrors apimachinery's `resource/quantity.go`.

use std::{
    collections::BTreeMap,
    ops::{Add, Sub},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

const ONE: i128 = 1_000_000_000;

const MAX_FIGURE_CHARACTERS: usize = 4;

const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// An amount in billionths, the finest step that Kubernetes keeps. Anything finer is rounded up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Quantity(i128);

/// Amounts by the name of their resource.
pub type Amounts = BTreeMap<String, Quantity>;

impl Quantity {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(ONE);

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let end = unsigned.find(|character: char| !character.is_ascii_digit() && character != '.');
        let (number, suffix) = unsigned.split_at(end.unwrap_or(unsigned.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        let (factor, exponent) = scale(suffix)?;
        let exponent = i64::from(exponent) + 9 - i64::try_from(fraction.len()).ok()?;
        let power = 10_i128.saturating_pow(exponent.unsigned_abs().min(40) as u32);
        let scaled = digits.saturating_mul(factor);
        let magnitude = match exponent {
            0.. => scaled.saturating_mul(power),
            _ => scaled / power + i128::from(scaled % power != 0),
        };
        Some(Self(if text.starts_with('-') { -magnitude } else { magnitude }))
    }

    /// A manifest may hold one as text or as a number.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::parse(text),
            Value::Number(number) => Self::parse(&number.to_string()),
            _ => None,
        }
    }

    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    pub(crate) fn times(self, count: usize) -> Self {
        Self(self.0.saturating_mul(count as i128).max(-i128::MAX))
    }

    pub fn approximately(self) -> f64 {
        self.0 as f64 / ONE as f64
    }

    /// Writes the amount without a suffix, as in `0.25`.
    pub fn decimal(self) -> String {
        let sign = if self.is_negative() { "-" } else { "" };
        let magnitude = self.0.abs();
        let text = format!("{sign}{}.{:09}", magnitude / ONE, magnitude % ONE);
        text.trim_end_matches('0').trim_end_matches('.').into()
    }

    /// Writes the amount as a manifest would have it for this resource.
    pub fn written(self, resource: &str) -> String {
        if self.0 % ONE != 0 {
            if let Some(text) = self.with_binary_fraction().filter(|_| counts_bytes(resource)) {
                return text;
            }
            return match self.0.checked_mul(1000) {
                Some(millis) => format!("{}m", Self(millis).decimal()),
                None => self.decimal(),
            };
        }
        if counts_bytes(resource) && self.0 != 0 {
            for power in (1..=4).rev() {
                let unit = ONE << (10 * power);
                if self.0 % unit == 0 {
                    return format!("{}{}", self.0 / unit, BINARY[power - 1]);
                }
            }
        }
        self.decimal()
    }

    /// Writes an amount such as `1.2Gi`, which the API server stores as `1288490188800m`. Returns `None` unless three
    /// decimals are exact.
    fn with_binary_fraction(self) -> Option<String> {
        let power = (1..=4).rev().find(|power| self.0 >= ONE << (10 * power))?;
        let is_exact = self.0 % ((ONE / 1000) << (10 * power)) == 0;
        is_exact.then(|| format!("{}{}", Self(self.0 >> (10 * power)).decimal(), BINARY[power - 1]))
    }

    /// Writes the amount rounded, for reading at a glance.
    pub fn roughly(self, resource: &str) -> String {
        if counts_bytes(resource) {
            for power in (1..=4).rev() {
                if self.0 >= ONE << (10 * power) {
                    let tenths = ((self.0 >> (10 * power)) + ONE / 20) / (ONE / 10);
                    return format!("{} {}B", Self(tenths * (ONE / 10)).decimal(), BINARY[power - 1]);
                }
            }
        }
        self.decimal()
    }

    /// The percentage is rounded down, and is zero if `whole` is.
    pub fn percent_of(self, whole: Self) -> u32 {
        self.0
            .saturating_mul(100)
            .checked_div(whole.0)
            .and_then(|percent| percent.try_into().ok())
            .unwrap_or(0)
    }

    /// Multiplies by `part / whole`, and rounds down to millicores or mebibytes.
    pub fn scaled(self, part: Self, whole: Self, resource: &str) -> Self {
        let step = if counts_bytes(resource) { ONE << 20 } else { ONE / 1000 };
        let steps = (self.0 / step).saturating_mul(part.0).checked_div(whole.0).unwrap_or(0);
        Self(steps.max(0).saturating_mul(step))
    }

    /// Writes the amount as bytes, in the unit that gives the shortest exact figure.
    pub fn bytes(self) -> String {
        let exact = |suffix: &&str| {
            let unit = Self::parse(&format!("1{suffix}"))?.0 / ONE;
            let figure = Self(self.0 / unit);
            (self.0 % unit == 0 && figure.0 >= ONE).then(|| format!("{} {suffix}B", figure.decimal()))
        };
        let figures = BINARY.iter().chain(&DECIMAL[3..]).filter_map(exact);
        figures.min_by_key(|text| text.find(' ')).unwrap_or_else(|| format!("{} B", self.decimal()))
    }

    /// Does the same as [`Self::bytes`], but rounds a figure that would be long.
    pub fn short_bytes(self) -> String {
        let exact = self.bytes();
        if self.0 < ONE << 10 || exact.find(' ') <= Some(MAX_FIGURE_CHARACTERS) {
            exact
        } else {
            self.roughly("memory")
        }
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0).max(-i128::MAX))
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self(-other.0))
    }
}

/// A quantity is serialized as text, because JSON's numbers are too small for it.
impl From<Quantity> for String {
    fn from(quantity: Quantity) -> Self {
        quantity.decimal()
    }
}

impl From<String> for Quantity {
    fn from(text: String) -> Self {
        Self::parse(&text).unwrap_or_default()
    }
}

fn counts_bytes(resource: &str) -> bool {
    matches!(resource, "memory" | "ephemeral-storage") || resource.starts_with("hugepages-")
}

/// Reads a suffix as a factor and a power of ten.
fn scale(suffix: &str) -> Option<(i128, i32)> {
    if let Some(position) = BINARY.iter().position(|known| *known == suffix) {
        return Some((1024 << (10 * position), 0));
    }
    if let Some(position) = DECIMAL.iter().position(|known| *known == suffix) {
        return Some((1, 3 * position as i32 - 9));
    }
    Some((1, suffix.strip_prefix(['e', 'E'])?.parse().ok()?))
}

/// Whether an amount of bytes is written like `512m`, which is about half a byte.
pub fn is_in_millibytes(value: &Value) -> bool {
    // The API server itself writes 1.1Gi as 1181116006400m, so a large amount is no mistake.
    let is_tiny = Quantity::of(value).is_some_and(|quantity| quantity.0 < ONE << 20);
    is_tiny && value.as_str().is_some_and(|text| text.ends_with('m'))
}
