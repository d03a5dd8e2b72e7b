//! A plan as text for a terminal.

use std::{
    io::{self, Write},
    slice,
};

use rollcall_model::change::{Plan, diff, forecast::Forecast};

use super::{files::Files, pods};
use crate::{
    cli::output::printable,
    i18n::{describe, reasons, t},
    shared::pools::describe_share_change,
};

const GROUPS_PER_EFFECT: usize = 30;

pub fn write(out: &mut impl Write, files: &Files, plan: &Plan, all_pods: bool) -> io::Result<()> {
    for object in &plan.objects {
        writeln!(out, "{} {}", describe("action", &object.action), printable(&object.id.to_string()))?;
        if let Some(impact) = &object.impact {
            writeln!(out, "{}", printable(&describe("impact", impact)))?;
        }
        for line in &object.diff {
            writeln!(out, "{}", diff_line(line))?;
        }
        writeln!(out)?;
    }
    if let Some(forecast) = &plan.forecast {
        write_pods(out, forecast, all_pods)?;
        if forecast.assumes_same_room {
            writeln!(out, "{}", t!("cli-same-room"))?;
        }
        write_eligible(out, forecast)?;
        for change in &forecast.shares {
            writeln!(out, "{}", printable(&describe_share_change(change)))?;
        }
    }
    for reload in &plan.reloads {
        writeln!(out, "{}", printable(&pods::reload_line(reload)))?;
    }
    for warning in &plan.warnings {
        writeln!(out, "warning: {}", files.warning(warning))?;
    }
    Ok(())
}

/// A tab is harmless, and is part of many a config file.
pub fn diff_line(line: &diff::Line) -> String {
    Vec::from_iter(line.to_string().split('\t').map(printable)).join("\t")
}

fn write_pods(out: &mut impl Write, forecast: &Forecast, all_pods: bool) -> io::Result<()> {
    let lines: Vec<_> = if all_pods {
        forecast.pods.iter().map(|pod| pods::line(slice::from_ref(pod))).collect()
    } else {
        pods::grouped(&forecast.pods, GROUPS_PER_EFFECT).into_iter().map(|(_, line)| line).collect()
    };
    for line in &lines {
        writeln!(out, "{}", printable(line))?;
    }
    if lines.len() < forecast.pods.len() {
        writeln!(out, "{}", t!("cli-all-pods"))?;
    }
    Ok(())
}

fn write_eligible(out: &mut impl Write, forecast: &Forecast) -> io::Result<()> {
    for (object, eligibility) in &forecast.eligible {
        let summary = t!("eligible", fitting = eligibility.fitting, total = eligibility.total);
        writeln!(out, "{}", printable(&format!("{object}: {summary}")))?;
        for (why, count) in &eligibility.refusals {
            writeln!(out, "  {}", printable(&t!("nodes-because", count = *count, why = reasons(why))))?;
        }
    }
    Ok(())
}
