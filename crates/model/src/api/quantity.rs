//! Resource quantities, exactly. Mirrors apimachinery's `resource/quantity.go`.

use std::{
    collections::BTreeMap,
    ops::{Add, Sub},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

const ONE: i128 = 1_000_000_000;

const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// In billionths, the finest step that Kubernetes keeps. Anything finer is rounded up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Quantity(i128);

/// By the resource's name.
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

    pub fn approximately(self) -> f64 {
        self.0 as f64 / ONE as f64
    }

    /// Without a suffix, as in `0.25`.
    pub fn decimal(self) -> String {
        let (sign, magnitude) = (if self.is_negative() { "-" } else { "" }, self.0.abs());
        let text = format!("{sign}{}.{:09}", magnitude / ONE, magnitude % ONE);
        text.trim_end_matches('0').trim_end_matches('.').into()
    }

    /// As a manifest would have it for this resource.
    pub fn written(self, resource: &str) -> String {
        match self.0 % ONE {
            0 if counts_bytes(resource) => {
                let fits = |step: &u32| self.0 != 0 && self.0 % (ONE << (10 * step)) == 0;
                let step = (1..=4).rev().find(fits);
                step.map_or(self.decimal(), |step| {
                    format!("{}{}", self.0 / (ONE << (10 * step)), BINARY[step as usize - 1])
                })
            }
            0 => self.decimal(),
            _ => self
                .0
                .checked_mul(1000)
                .map_or(self.decimal(), |millis| format!("{}m", Self(millis).decimal())),
        }
    }

    /// Rounded, for reading at a glance.
    pub fn roughly(self, resource: &str) -> String {
        let step = (1..=4).rev().find(|step| counts_bytes(resource) && self.0 >= ONE << (10 * step));
        step.map_or(self.decimal(), |step: usize| {
            let tenths = ((self.0 >> (10 * step)) + ONE / 20) / (ONE / 10);
            format!("{} {}B", Self(tenths * (ONE / 10)).decimal(), BINARY[step - 1])
        })
    }

    /// Rounded down. Zero where there is no whole.
    pub fn percent_of(self, whole: Self) -> u32 {
        self.0
            .saturating_mul(100)
            .checked_div(whole.0)
            .and_then(|percent| percent.try_into().ok())
            .unwrap_or(0)
    }

    /// This times `part / whole`, rounded down to millicores or mebibytes.
    pub fn scaled(self, part: Self, whole: Self, resource: &str) -> Self {
        let step = if counts_bytes(resource) { ONE << 20 } else { ONE / 1000 };
        let steps = (self.0 / step).saturating_mul(part.0).checked_div(whole.0).unwrap_or(0);
        Self(steps.max(0).saturating_mul(step))
    }

    /// As bytes, in the unit that gives the shortest exact figure.
    pub fn bytes(self) -> String {
        let exact = |suffix: &&str| {
            let unit = Self::parse(&format!("1{suffix}"))?.0 / ONE;
            let figure = Self(self.0 / unit);
            (self.0 % unit == 0 && figure.0 >= ONE).then(|| format!("{} {suffix}B", figure.decimal()))
        };
        let figures = BINARY.iter().chain(&DECIMAL[3..]).filter_map(exact);
        figures.min_by_key(|text| text.find(' ')).unwrap_or_else(|| format!("{} B", self.decimal()))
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

/// JSON's numbers are too small.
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

/// A suffix as a factor and a power of ten.
fn scale(suffix: &str) -> Option<(i128, i32)> {
    let position =
        |suffixes: &[&str]| (0..).zip(suffixes).find(|(_, known)| **known == suffix).map(|found| found.0);
    match (position(&BINARY), position(&DECIMAL)) {
        (Some(step), _) => Some((1024 << (10 * step), 0)),
        (_, Some(step)) => Some((1, 3 * step - 9)),
        _ => Some((1, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)),
    }
}

/// Whether an amount of bytes is written like `512m`, which is about half a byte.
pub fn is_in_millibytes(value: &Value) -> bool {
    // The API server itself writes 1.1Gi as 1181116006400m, so a large amount is no slip.
    let is_tiny = Quantity::of(value).is_some_and(|quantity| quantity.0 < ONE << 20);
    is_tiny && value.as_str().is_some_and(|text| text.ends_with('m'))
}
