//! A block of cells, one for each thing, each styled by its class.

use leptos::{ev::MouseEvent, prelude::*};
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

/// The callbacks get the cell's position. One listener serves the whole block, since cells can be thousands.
pub fn cells(
    label: String,
    classes: Vec<&'static str>,
    on_point: impl Fn(usize) + 'static,
    on_pick: impl Fn(usize) + 'static,
) -> impl IntoView {
    view! {
        <div
            class="cells"
            role="img"
            aria-label=label
            on:mouseover=move |event| _ = position(&event).map(&on_point)
            on:click=move |event| _ = position(&event).map(&on_pick)
        >
            {classes.into_iter().map(|class| view! { <i class=class></i> }).collect_view()}
        </div>
    }
}

fn position(event: &MouseEvent) -> Option<usize> {
    let cell = event.target()?.dyn_into::<Element>().ok().filter(|element| element.tag_name() == "I")?;
    Some(std::iter::successors(cell.previous_element_sibling(), Element::previous_element_sibling).count())
}
