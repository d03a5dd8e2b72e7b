//! A list whose items can be added, removed and, where order matters, moved.

use leptos::prelude::*;
use rollcall_model::editor::form::{Action, BoundField, Control};

use super::{
    FormState,
    field::{field_text, unlabelled_field},
};
use crate::{
    browser,
    i18n::t,
    ui::{button::icon_button, textbox::unique_id},
};

pub fn list(form_state: FormState, bound: &BoundField) -> AnyView {
    let items = form_state.watch(bound, BoundField::children);
    let id = StoredValue::new(unique_id());
    let is_ordered = matches!(bound.field.control, Control::List { ordered: true, .. });
    let add = field_text(bound, "-add");
    let bound = StoredValue::new(bound.clone());
    let edit = move |action, focus: &str| {
        form_state.edit(&bound.read_value(), action);
        browser::focus_within(&format!("#{}{focus}", id.read_value()));
    };
    let item = move |(index, item): (usize, BoundField)| {
        let name = t!("numbered", name = field_text(&item, "").unwrap_or_default(), number = index + 1);
        let move_button = |icon, label, to: usize| {
            let at_end = Signal::derive(move || to >= items.read().len());
            icon_button(icon, label, at_end, move || {
                form_state.edit(&bound.read_value(), Action::Swap(index, to))
            })
        };
        let move_buttons = is_ordered.then(|| {
            (
                move_button("↑", t!("move-up", name = &name), index.wrapping_sub(1)),
                move_button("↓", t!("move-down", name = &name), index + 1),
            )
        });
        let remove = icon_button("✕", t!("remove", name = &name), false.into(), move || {
            edit(Action::Remove(index), " + .adder")
        });
        view! {
            <div class="item">
                {unlabelled_field(form_state, item, name)}
                <div class="item-tools">{move_buttons} {remove}</div>
            </div>
        }
    };
    view! {
        <div class="items" id=id.get_value()>
            <For each=move || items.get().into_iter().enumerate() key=Clone::clone children=item />
        </div>
        <div class="adder">
            <button type="button" on:click=move |_| edit(Action::Add(None), " > :last-child")>
                {add}
            </button>
        </div>
    }
    .into_any()
}
