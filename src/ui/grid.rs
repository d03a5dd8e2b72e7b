//! A block of cells, one for each thing, each styled by its class.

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

/// Each of `cells` is an index below 10 into `classes`. `js/cells.ts` makes the elements, so that a page has one byte
/// for each. The callbacks get the cell's position. One listener serves the whole block, since cells can be thousands.
pub fn cells<Point: Fn(usize) + 'static, Pick: Fn(usize) + 'static>(
    label: String,
    classes: &[&str],
    cells: &[u8],
    on_point: Point,
    on_pick: Pick,
) -> impl IntoView + use<Point, Pick> {
    // Leptos makes a custom element anew on each update, unless its name is in capitals, as the DOM has it.
    html::custom("CELL-BLOCK")
        .class("cells")
        .attr("role", "img")
        .attr("aria-label", label)
        .attr("data-classes", classes.join(" "))
        .attr(
            "data-cells",
            String::from_iter(cells.iter().filter_map(|&cell| char::from_digit(cell.into(), 10))),
        )
        .on(ev::mouseover, move |event| {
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
    let cell = event.target()?.dyn_into::<Element>().ok().filter(|element| element.tag_name() == "I")?;
    Some(std::iter::successors(cell.previous_element_sibling(), Element::previous_element_sibling).count())
}
