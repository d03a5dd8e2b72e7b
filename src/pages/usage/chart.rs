//! The chart of one resource over time.

use leptos::prelude::*;
use rollcall_model::{
    api::{Problem, Resource},
    controller::guard::checks::Unit,
    view::usage::{Chart, Curve, Level, Usage},
};

use crate::{
    i18n::{describe, t},
    ui::chart::{Drawing, Line, Stroke, TimeChart},
};

pub fn history(usage: Memo<Option<Usage>>, chart: Memo<Option<Chart>>) -> impl IntoView {
    let drawing = Signal::derive(move || Some(drawing(usage.read().as_ref()?, chart.read().as_ref()?)));
    let is_blank = move || {
        chart.read().iter().flat_map(|chart| &chart.lines).flat_map(|(_, values)| values).all(Option::is_none)
    };
    let blank_text = describe("problem", &Problem::NoReadings);
    view! {
        <div class="relative border-t border-line px-2 pt-2 pb-1">
            <TimeChart drawing />
            <p class="absolute inset-x-0 top-24 text-center text-muted" hidden=move || !is_blank()>
                {blank_text}
            </p>
        </div>
    }
}

fn drawing(usage: &Usage, Chart { resource, lines, levels, .. }: &Chart) -> Drawing {
    let curves = lines.iter().map(|(curve, values)| {
        let stroke = match curve {
            Curve::Median | Curve::Total => Stroke::Main,
            Curve::Low | Curve::High => Stroke::Band,
            Curve::Highest | Curve::Pods => Stroke::Minor,
        };
        Line { label: describe("curve", curve), stroke, values: values.clone() }
    });
    let levels = levels.iter().map(|(level, amount)| {
        let stroke =
            if matches!(level, Level::Limit | Level::Allocatable) { Stroke::Ceiling } else { Stroke::Level };
        Line {
            label: describe("level", level),
            stroke,
            values: vec![Some(*amount as f32); usage.times.len()],
        }
    });
    let main =
        || lines.iter().take(1).flat_map(|(_, values)| values).flatten().map(|value| f64::from(*value));
    let [least, most] = [f64::min, f64::max]
        .map(|pick| main().reduce(pick).map_or("–".into(), |value| resource.roughly(value)));
    Drawing {
        description: t!(
            "chart-description",
            resource = describe("column", resource),
            least = least,
            most = most
        ),
        time_label: t!("chart-time"),
        unit: if *resource == Resource::Memory { Unit::Bytes } else { Unit::Cores },
        times: usage.times.clone(),
        lines: curves.chain(levels).collect(),
        markers: usage
            .rollouts
            .iter()
            .map(|(time, number)| (*time, t!("chart-revision", number = number)))
            .collect(),
    }
}
