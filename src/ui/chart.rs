//! A chart over time, drawn by `js/chart.ts`.

use leptos::{html, prelude::*};
use rollcall_model::controller::guard::checks::Unit;
use serde::Serialize;

use crate::browser;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Drawing {
    /// The text that screen readers get in place of the chart.
    pub description: String,
    pub time_label: String,
    pub unit: Unit,
    /// The times are in Unix seconds.
    pub times: Vec<i64>,
    pub lines: Vec<Line>,
    pub markers: Vec<(i64, String)>,
}

#[derive(Serialize)]
pub struct Line {
    pub label: String,
    pub stroke: Stroke,
    /// A value of `None` leaves a gap in the line.
    pub values: Vec<Option<f32>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stroke {
    Main,
    Minor,
    /// The space between two lines of this kind is filled. The lower line must come first.
    Band,
    Level,
    Ceiling,
}

#[component]
pub fn TimeChart(drawing: Signal<Option<Drawing>>) -> impl IntoView {
    let parent = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let Some(parent) = parent.get() else { return };
        let chart = StoredValue::new_local(browser::mount_chart(&parent));
        Effect::new(move || {
            if let Some(json) = drawing.with(|drawing| serde_json::to_string(drawing.as_ref()?).ok()) {
                chart.read_value().draw(&json);
            }
        });
        on_cleanup(move || _ = chart.try_with_value(browser::Chart::destroy));
    });
    view! { <div node_ref=parent class="chart"></div> }
}
