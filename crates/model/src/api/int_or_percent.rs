//! A number of pods, as a count or as a percentage of all.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum IntOrPercent {
    Count(usize),
    Percent(usize),
}

impl IntOrPercent {
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().strip_suffix('%') {
            Some(digits) => digits.parse().ok().map(|percent: u16| Self::Percent(percent.into())),
            None => text.trim().parse().ok().map(Self::Count),
        }
    }

    /// The number of pods out of `total`. A percentage is rounded up.
    pub fn of(self, total: usize) -> usize {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => total.saturating_mul(percent).div_ceil(100),
        }
    }

    /// The number of pods out of `total`. A percentage is rounded down.
    pub fn at_most(self, total: usize) -> usize {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => total.saturating_mul(percent) / 100,
        }
    }
}
