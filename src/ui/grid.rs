//! A block of cells, one for each thing, which `src/js/cells.ts` draws on a canvas.

use leptos::{
    ev::{self, MouseEvent},
    html,
    prelude::*,
};
use wasm_bindgen::JsCast;
use web_sys::Element;

/// Cells shrink as there are more of them, so that the whole grid stays in view.
pub fn size_class(cells: usize) -> &'static str {
    match cells {
        ..=60 => "cells-large",
        61..=400 => "cells-medium",
        401..=1500 => "cells-small",
        _ => "cells-tiny",
    }
}

/// Each of `cells` is an index below 10 into `classes`. `js/cells.ts` draws them, so that a page has one byte for each.
/// The callbacks get the cell's position.
pub fn cells<Point: Fn(usize) + 'static, Pick: Fn(usize) + 'static>(
    label: Signal<String>,
    classes: &[&str],
    cells: Signal<Vec<u8>>,
    on_point: Point,
    on_pick: Pick,
) -> impl IntoView + use<Point, Pick> {
    let digits =
        move || String::from_iter(cells.read().iter().filter_map(|&cell| char::from_digit(cell.into(), 10)));
    // Leptos makes a custom element anew on each update, unless its name is in capitals, as the DOM has it.
    html::custom("CELL-BLOCK")
        .class("cells")
        .attr("role", "img")
        .attr("aria-label", move || label.get())
        .attr("data-classes", classes.join(" "))
        .attr("data-cells", digits)
        .on(ev::mousemove, move |event| {
            if let Some(cell) = position(&event) {
                on_point(cell)
            }
        })
        .on(ev::click, move |event| {
            if let Some(cell) = position(&event) {
                on_pick(cell)
            }
        })
}

fn position(event: &MouseEvent) -> Option<usize> {
    event.current_target()?.dyn_into::<Element>().ok()?.get_attribute("data-pointed")?.parse().ok()
}
