//! One field: its name, its control, and what is said about it.

use leptos::prelude::*;
use rollcall_model::{
    form::{Action, Control, Field, Flaw, Format, Input, Layout, Remark, Slot, shown},
    problem::Problem,
    quantity::Quantity,
};
use serde_json::Value;

use super::{Sheet, list::list, pairs::pairs, picker::text_box};
use crate::{
    i18n::{describe, optional, t},
    ui::textbox::{TextBox, unique_id},
};

/// The field's text with this suffix, such as `-help`.
pub fn wording(slot: &Slot, suffix: &str) -> Option<String> {
    optional(&format!("field-{}{suffix}", slot.field.key), Vec::new())
}

/// A field under its own name.
fn named(sheet: Sheet, slot: Slot, around: Layout) -> AnyView {
    let name = wording(&slot, "").unwrap_or_default();
    match &slot.field.control {
        Control::Group { layout, .. } if name.is_empty() || *layout != Layout::Line => {
            bare(sheet, slot, name)
        }
        // In a line, the chosen variant's fields stand beside the choice and not under it.
        Control::OneOf { .. } if around == Layout::Line => {
            (frame(sheet, &slot, name, true, false), children(sheet, &slot, Layout::Line)).into_any()
        }
        _ => frame(sheet, &slot, name, true, true),
    }
}

/// A page, an item of a list or a variant. Its name is for screen readers, unless it is a card.
pub fn bare(sheet: Sheet, slot: Slot, name: String) -> AnyView {
    let Control::Group { layout, .. } = slot.field.control else {
        return frame(sheet, &slot, name, false, true);
    };
    let (inside, label) =
        (children(sheet, &slot, layout), Some(name.clone()).filter(|name| !name.is_empty()));
    let (class, heading) = match layout {
        Layout::Stack => ("stack", None),
        Layout::Line => ("line", None),
        Layout::Card => ("sheet", label.clone().map(|name| view! { <h2 class="card-heading">{name}</h2> })),
    };
    view! { <div class=class role=label.as_ref().map(|_| "group") aria-label=label.clone()>{heading} {inside}</div> }.into_any()
}

fn children(sheet: Sheet, slot: &Slot, layout: Layout) -> AnyView {
    let (slots, is_choice) =
        (sheet.watch(slot, Slot::children), matches!(slot.field.control, Control::OneOf { .. }));
    let child =
        move |slot| if is_choice { bare(sheet, slot, String::new()) } else { named(sheet, slot, layout) };
    view! { <For each=move || slots.get() key=Slot::clone children=child /> }.into_any()
}

fn frame(sheet: Sheet, slot: &Slot, name: String, shows_name: bool, with_variant: bool) -> AnyView {
    let (id, watched) = (unique_id(), slot.clone());
    let notes = Memo::new(move |_| {
        sheet.notes.read().iter().filter(|note| note.slot == watched).cloned().collect::<Vec<_>>()
    });
    let invalid = Signal::derive(move || notes.read().iter().any(|note| note.is_error()));
    let locked = sheet.form.read_untracked().is_locked(slot);
    let (edited, value) = (
        StoredValue::new(slot.clone()),
        sheet.watch(slot, |slot, document| shown(scalar(slot.value(document)))),
    );
    let empty = if slot.field.key == "namespace" {
        Signal::derive(move || Some(sheet.namespace.get()))
    } else {
        wording(slot, "-empty").into()
    };
    let text = TextBox {
        id: id.clone(),
        label: name.clone(),
        placeholder: empty,
        value: value.into(),
        on_input: Callback::new(move |text| sheet.edit(&edited.read_value(), Action::Type(text))),
        invalid,
        locked: locked.into(),
    };
    let (class, is_group, control) = match &slot.field.control {
        Control::Text(input) => (width(input.format), false, amount(sheet, slot, *input, text)),
        Control::Flag(on) => ("flag", false, flag(sheet, slot, on, text)),
        Control::Choice(values) => ("", false, choice(slot, values, text)),
        Control::OneOf { .. } => {
            let variant = with_variant.then(|| children(sheet, slot, Layout::Stack));
            ("", with_variant, (one_of(sheet, slot, text), variant).into_any())
        }
        Control::Pairs { key, value, .. } => ("full", true, pairs(sheet, slot, [*key, *value], locked)),
        Control::List { .. } => ("full", true, list(sheet, slot)),
        Control::Group { .. } => ("full", true, bare(sheet, slot.clone(), String::new())),
    };
    let help = wording(slot, if locked { "-locked" } else { "-help" })
        .map(|help| view! { <p class="text-muted">{help}</p> });
    let remarks = move || notes.get().into_iter().filter_map(|note| remark(&note.remark)).collect_view();
    view! {
        <div class=format!("field {class}") role=is_group.then_some("group") aria-label=is_group.then(|| name.clone()) data-flawed=invalid>
            {shows_name.then(|| view! { <label class="field-name" for=id.clone()>{name.clone()}</label> })}
            <div class="field-body">
                {control}
                <div class="field-notes" id=format!("{id}-notes")>{remarks} {help}</div>
                {sheet.extras.run((sheet, slot.clone()))}
            </div>
        </div>
    }
    .into_any()
}

/// So that a list's frame does not spell out the whole list at each keystroke.
fn scalar(value: &Value) -> &Value {
    if value.is_array() || value.is_object() { &Value::Null } else { value }
}

fn remark(remark: &Remark) -> Option<impl IntoView + use<>> {
    let (class, text) = match remark {
        Remark::Flaw(Flaw::BadRow) => return None,
        Remark::Flaw(flaw) => ("text-bad", describe("flaw", flaw)),
        Remark::Problem(Problem::InvalidField { detail, .. }) => ("text-bad", detail.clone()),
        Remark::Problem(problem) => ("text-bad", describe("problem", problem)),
        Remark::Warning(warning) => ("text-warn", describe("warning", warning)),
    };
    Some(view! { <p class=class>{text}</p> })
}

fn width(format: Format) -> &'static str {
    match format {
        Format::Integer(..) | Format::PortOrName | Format::PortName | Format::CountOrPercent => "short",
        Format::Cpu | Format::Memory | Format::Quantity => "short",
        Format::Image | Format::Free => "long",
        _ => "medium",
    }
}

/// A text input. Under one for CPU or memory stands what the text means, since a missing unit is easy to miss.
fn amount(sheet: Sheet, slot: &Slot, input: Input, text: TextBox) -> AnyView {
    let value = text.value;
    let meaning = move || {
        let quantity = Quantity::parse(&value.read())
            .filter(|_| matches!(input.format, Format::Cpu | Format::Memory))?;
        let text = if input.format == Format::Cpu {
            t!("cores", count = quantity.decimal())
        } else {
            quantity.bytes()
        };
        Some(view! { <p class="text-xs text-muted">"= " {text}</p> })
    };
    let slot = slot.clone();
    (
        text_box(sheet, input, text, move |source| slot.about(&sheet.form.read_untracked().document, source)),
        meaning,
    )
        .into_any()
}

fn flag(sheet: Sheet, slot: &Slot, on: &Value, TextBox { id, value, .. }: TextBox) -> AnyView {
    let (slot, on) = (slot.clone(), shown(on));
    view! {
        <input
            type="checkbox"
            id=id.clone()
            aria-describedby=format!("{id}-notes")
            prop:checked=move || value.get() == on
            on:change:target=move |event| sheet.edit(&slot, Action::Toggle(event.target().checked()))
        />
    }
    .into_any()
}

fn choice(slot: &Slot, values: &[&str], text: TextBox) -> AnyView {
    let unset = (!slot.field.required)
        .then(|| (String::new(), text.placeholder.get_untracked().unwrap_or_else(|| t!("default"))));
    select(unset.into_iter().chain(values.iter().map(|&value| (value.into(), value.into()))).collect(), text)
}

fn one_of(sheet: Sheet, slot: &Slot, text: TextBox) -> AnyView {
    let Control::OneOf { variants, .. } = &slot.field.control else { return ().into_any() };
    let option = |(index, (field, _)): (usize, &(Field, _))| {
        (index.to_string(), optional(&format!("field-{}", field.key), Vec::new()).unwrap_or_default())
    };
    let none = (!slot.field.path.is_empty()).then(|| (String::new(), t!("none")));
    let chosen = sheet.watch(slot, |slot, document| match slot.variant(document) {
        Some(index) => index.to_string(),
        None if slot.value(document).is_null() => String::new(),
        None => t!("other-kept"),
    });
    let edited = slot.clone();
    let on_input =
        Callback::new(move |chosen: String| sheet.edit(&edited, Action::Choose(chosen.parse().ok())));
    select(
        none.into_iter().chain(variants.iter().enumerate().map(option)).collect(),
        TextBox { value: chosen.into(), on_input, ..text },
    )
}

/// `options` are pairs of value and text. A value that they lack is shown too, until another is chosen.
fn select(
    options: Vec<(String, String)>,
    TextBox { id, label, value, on_input, invalid, .. }: TextBox,
) -> AnyView {
    let all = move || {
        let other = Some(value.get()).filter(|value| options.iter().all(|(known, _)| known != value));
        options.iter().cloned().chain(other.map(|other| (other.clone(), other))).collect::<Vec<_>>()
    };
    let option = move |(own, text): (String, String)| view! { <option value=own.clone() prop:selected=move || value.get() == own>{text}</option> };
    view! {
        <select
            class="input"
            id=id.clone()
            aria-label=label
            aria-describedby=format!("{id}-notes")
            aria-invalid=move || invalid.get().to_string()
            on:change:target=move |event| on_input.run(event.target().value())
        >
            <For each=all key=Clone::clone children=option />
        </select>
    }
    .into_any()
}
