//! Resource quantities, exactly. Mirrors apimachinery's `resource/quantity.go`.

use std::ops::Add;

use serde_json::Value;

const ONE: i128 = 1_000_000_000;
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// In billionths, the finest step that Kubernetes keeps. Anything finer is rounded up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(i128);

impl Quantity {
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

    /// Without a suffix, as in `0.25`.
    pub fn decimal(self) -> String {
        let (sign, magnitude) = (if self.is_negative() { "-" } else { "" }, self.0.abs());
        let text = format!("{sign}{}.{:09}", magnitude / ONE, magnitude % ONE);
        text.trim_end_matches('0').trim_end_matches('.').into()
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

/// What one pod asks of its node. Mirrors `PodRequests` in component-helpers, with a limit standing in for a
/// missing request.
pub fn pod_request(pod: &Value, resource: &str) -> Quantity {
    let request = |holder: &Value| {
        ["requests", "limits"].iter().find_map(|kind| Quantity::of(&holder["resources"][kind][resource]))
    };
    let containers = |list: &str| pod[list].as_array().into_iter().flatten();
    let (mut sidecars, mut peak) = (Quantity::default(), Quantity::default());
    for init in containers("initContainers") {
        let running = sidecars + request(init).unwrap_or_default();
        peak = peak.max(running);
        if init["restartPolicy"] == "Always" {
            sidecars = running;
        }
    }
    let steady = containers("containers").filter_map(request).fold(sidecars, Add::add);
    Quantity::of(&pod["resources"]["requests"][resource]).unwrap_or(steady.max(peak))
}

/// Whether an amount of bytes is written like `512m`, which is about half a byte.
pub fn is_in_millibytes(value: &Value) -> bool {
    // The API server itself writes 1.1Gi as 1181116006400m, so a large amount is no slip.
    let is_tiny = Quantity::of(value).is_some_and(|quantity| quantity.0 < ONE << 20);
    is_tiny && value.as_str().is_some_and(|text| text.ends_with('m'))
}
