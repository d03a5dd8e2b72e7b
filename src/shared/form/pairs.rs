//! A map, as rows of key and value.

use leptos::prelude::*;
use rollcall_model::editor::form::{BoundField, Input, InputError, Row, shown};

use super::{FormState, field::field_text, picker::text_box};
use crate::{
    browser,
    i18n::{describe, t},
    ui::{
        button::icon_button,
        textbox::{TextBox, unique_id},
    },
};

pub fn pairs(form_state: FormState, bound: &BoundField, inputs: [Input; 2], locked: bool) -> AnyView {
    let id = StoredValue::new(unique_id());
    let add = field_text(bound, "-add");
    let bound = StoredValue::new(bound.clone());
    let rows = Memo::new(move |_| form_state.form.read().rows(&bound.read_value()));
    let change = move |change: &dyn Fn(&mut Vec<Row>)| {
        let mut rows = rows.get_untracked();
        change(&mut rows);
        form_state.form.write().set_rows(&bound.read_value(), &rows);
    };
    let focus = move |selector: &str| browser::focus_within(&format!("#{}{selector}", id.read_value()));
    let row = move |index: usize| {
        let entry = Memo::new(move |_| rows.read().get(index).cloned().unwrap_or_default());
        let errors = Memo::new(move |_| bound.read_value().row_errors(&rows.read(), index));
        let row_id = unique_id();
        let part = |part: usize, name: String| {
            let on_input = Callback::new(move |typed: String| {
                let value = inputs[part].format.read(&typed);
                change(&|rows| match rows.get_mut(index) {
                    Some((key, _)) if part == 0 => *key = shown(&value),
                    Some((_, entry)) => *entry = value.clone(),
                    None => {}
                });
            });
            let value = Signal::derive(move || {
                if part == 0 { entry.get().0 } else { inputs[1].format.text(&entry.read().1) }
            });
            let invalid = Signal::derive(move || errors.read()[part].is_some());
            // A value that differs between objects cannot move to another key.
            let locked = Signal::derive(move || locked || part == 0 && entry.read().1.is_null());
            let label = t!("numbered", name = &name, number = index + 1);
            let placeholder = Signal::derive(move || {
                Some(if entry.read().1.is_null() { t!("mixed") } else { name.clone() })
            });
            let text = TextBox {
                id: format!("{row_id}-{part}"),
                label,
                placeholder,
                value,
                on_input,
                invalid,
                locked,
            };
            text_box(form_state, inputs[part], text, move |_| entry.get_untracked().0)
        };
        let note = move |part: usize| {
            move || errors.read()[part].as_ref().map(|error: &InputError| describe("flaw", error))
        };
        let remove = move || {
            change(&|rows| _ = rows.drain(index..rows.len().min(index + 1)));
            focus(" + .adder");
        };
        let name = t!("numbered", name = t!("row"), number = index + 1);
        view! {
            <div class="pair">
                {part(0, t!("key"))} {part(1, t!("value"))}
                {(!locked).then(|| icon_button("✕", t!("remove", name = name), false.into(), remove))}
                <p class="field-notes col-start-1 text-bad" id=format!("{row_id}-0-notes")>
                    {note(0)}
                </p> <p class="field-notes col-start-2 text-bad" id=format!("{row_id}-1-notes")>
                    {note(1)}
                </p>
            </div>
        }
    };
    let add_row = move |_| {
        change(&|rows| rows.push((String::new(), "".into())));
        focus(" > :last-child");
    };
    view! {
        <div class="items" id=id.get_value()>
            <For each=move || 0..rows.read().len() key=Clone::clone children=row />
        </div>
        {(!locked)
            .then(|| {
                view! {
                    <div class="adder">
                        <button type="button" on:click=add_row>
                            {add}
                        </button>
                    </div>
                }
            })}
    }
    .into_any()
}
