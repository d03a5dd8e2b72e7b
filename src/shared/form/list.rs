//! A list whose items can be added, removed and, where order matters, moved.

use leptos::prelude::*;
use rollcall_model::form::{Action, Control, Slot};

use super::{
    Sheet,
    field::{bare, wording},
};
use crate::{
    browser,
    i18n::t,
    ui::{button::icon_button, textbox::unique_id},
};

pub fn list(sheet: Sheet, slot: &Slot) -> AnyView {
    let (items, id) = (sheet.watch(slot, Slot::children), StoredValue::new(unique_id()));
    let (is_ordered, add) =
        (matches!(slot.field.control, Control::List { ordered: true, .. }), wording(slot, "-add"));
    let slot = StoredValue::new(slot.clone());
    let edit = move |action, focus: &str| {
        sheet.edit(&slot.read_value(), action);
        browser::focus_within(&format!("#{}{focus}", id.read_value()));
    };
    let item = move |(index, item): (usize, Slot)| {
        let name = t!("numbered", name = wording(&item, "").unwrap_or_default(), number = index + 1);
        let mover = |sign, label, to: usize| {
            let at_end = Signal::derive(move || to >= items.read().len());
            icon_button(sign, label, at_end, move || sheet.edit(&slot.read_value(), Action::Swap(index, to)))
        };
        let movers = is_ordered.then(|| {
            (
                mover("↑", t!("move-up", name = &name), index.wrapping_sub(1)),
                mover("↓", t!("move-down", name = &name), index + 1),
            )
        });
        let remove = icon_button("✕", t!("remove", name = &name), false.into(), move || {
            edit(Action::Remove(index), " + .adder")
        });
        view! { <div class="item">{bare(sheet, item, name)} <div class="item-tools">{movers} {remove}</div></div> }
    };
    view! {
        <div class="items" id=id.get_value()><For each=move || items.get().into_iter().enumerate() key=Clone::clone children=item /></div>
        <div class="adder"><button type="button" on:click=move |_| edit(Action::Add(None), " > :last-child")>{add}</button></div>
    }
    .into_any()
}
