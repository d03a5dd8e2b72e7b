//! Reloader's pause period: a reload pauses a Deployment, which is resumed when the period is over.

use jiff::{SignedDuration, Timestamp};

use crate::{
    api::duration,
    object::{Strategy, Workload},
};

/// What a workload's `pause-period` annotation says.
#[derive(Debug, PartialEq)]
pub enum PausePeriod<'a> {
    Unset,
    /// This text is not a positive duration, so the reload goes ahead without a pause.
    Invalid(&'a str),
    Valid(SignedDuration),
}

impl<'a> PausePeriod<'a> {
    pub fn of(workload: &'a Workload) -> Self {
        let (_, period) = workload.reload.pause();
        match period.map(String::as_str) {
            None | Some("") => Self::Unset,
            Some(text) => match duration::parse(text) {
                Some(period) if period.is_positive() => Self::Valid(period),
                _ => Self::Invalid(text),
            },
        }
    }
}

/// Whether a reload has paused this Deployment, and that pause should end.
pub fn should_resume(deployment: &Workload, now: Timestamp) -> bool {
    let (Some(paused_at), _) = deployment.reload.pause() else { return false };
    if deployment.strategy != Strategy::Paused {
        // Somebody has resumed it early. If the annotation stayed, it would later end a pause of their own.
        return true;
    }
    match (paused_at.parse::<Timestamp>(), PausePeriod::of(deployment)) {
        (Ok(start), PausePeriod::Valid(period)) => {
            start.checked_add(period).ok().is_none_or(|end| end <= now)
        }
        // A pause whose times cannot be read would never end, so it ends at once.
        _ => true,
    }
}
