//! One field: its name, its control, and what is said about it.

use leptos::prelude::*;
use rollcall_model::{
    api::{Problem, Quantity},
    editor::form::{
        Action, BoundField, Control, Field, FieldMessage, Format, Input, InputError, Layout, shown,
    },
};
use serde_json::Value;

use super::{FormState, list::list, pairs::pairs, picker::text_box};
use crate::{
    i18n::{describe, optional, t},
    ui::textbox::{TextBox, unique_id},
};

/// Returns the field's message with this suffix, such as `-help`, if there is one.
pub fn field_text(bound: &BoundField, suffix: &str) -> Option<String> {
    optional(&format!("field-{}{suffix}", bound.field.key), Vec::new())
}

/// How a control is framed.
#[derive(Clone, Copy, PartialEq)]
enum Framing {
    Labelled,
    /// The caller draws the fields of the chosen variant, beside the choice.
    LabelledWithoutVariant,
    /// Only screen readers get the name.
    Unlabelled,
}

/// Draws a field with its label.
fn labelled_field(form_state: FormState, bound: BoundField, parent_layout: Layout) -> AnyView {
    let name = field_text(&bound, "").unwrap_or_default();
    match &bound.field.control {
        Control::Group { layout, .. } if name.is_empty() || *layout != Layout::Line => {
            unlabelled_field(form_state, bound, name)
        }
        // In a line, the chosen variant's fields stand beside the choice and not under it.
        Control::OneOf { .. } if parent_layout == Layout::Line => (
            framed_control(form_state, &bound, name, Framing::LabelledWithoutVariant),
            children(form_state, &bound, Layout::Line),
        )
            .into_any(),
        _ => framed_control(form_state, &bound, name, Framing::Labelled),
    }
}

/// Draws a page, an item of a list or a variant. Only screen readers get its name, unless it is a card.
pub fn unlabelled_field(form_state: FormState, bound: BoundField, name: String) -> AnyView {
    let Control::Group { layout, .. } = bound.field.control else {
        return framed_control(form_state, &bound, name, Framing::Unlabelled);
    };
    let inside = children(form_state, &bound, layout);
    let label = Some(name.clone()).filter(|name| !name.is_empty());
    let (class, heading) = match layout {
        Layout::Stack => ("stack", None),
        Layout::Line => ("line", None),
        Layout::Card => ("sheet", label.clone().map(|name| view! { <h2 class="card-heading">{name}</h2> })),
    };
    let role = label.is_some().then_some("group");
    view! {
        <div class=class role=role aria-label=label.clone()>
            {heading}
            {inside}
        </div>
    }
    .into_any()
}

fn children(form_state: FormState, bound: &BoundField, layout: Layout) -> AnyView {
    let bound_fields = form_state.watch(bound, BoundField::children);
    let is_choice = matches!(bound.field.control, Control::OneOf { .. });
    let child = move |bound| {
        if is_choice {
            unlabelled_field(form_state, bound, String::new())
        } else {
            labelled_field(form_state, bound, layout)
        }
    };
    view! { <For each=move || bound_fields.get() key=BoundField::clone children=child /> }.into_any()
}

fn framed_control(form_state: FormState, bound: &BoundField, name: String, framing: Framing) -> AnyView {
    let shows_name = framing != Framing::Unlabelled;
    let with_variant = framing != Framing::LabelledWithoutVariant;
    let id = unique_id();
    let watched = bound.clone();
    let notes = Memo::new(move |_| {
        form_state.notes.read().iter().filter(|note| note.slot == watched).cloned().collect::<Vec<_>>()
    });
    let invalid = Signal::derive(move || notes.read().iter().any(|note| note.is_error()));
    let locked = form_state.form.read_untracked().is_locked(bound);
    let edited = StoredValue::new(bound.clone());
    let value = form_state.watch(bound, |bound, document| match &bound.field.control {
        Control::Text(input) => input.format.text(scalar(bound.value(document))),
        _ => shown(scalar(bound.value(document))),
    });
    let empty = if bound.field.key == "namespace" {
        Signal::derive(move || Some(form_state.namespace.get()))
    } else {
        field_text(bound, "-empty").into()
    };
    let text = TextBox {
        id: id.clone(),
        label: name.clone(),
        placeholder: empty,
        value: value.into(),
        on_input: Callback::new(move |text| form_state.edit(&edited.read_value(), Action::Type(text))),
        invalid,
        locked: locked.into(),
    };
    let (class, is_group, control) = match &bound.field.control {
        Control::Text(input) => (width(input.format), false, text_input(form_state, bound, *input, text)),
        Control::Flag(on) => ("flag", false, checkbox(form_state, bound, on, text)),
        Control::Choice(values) => ("", false, choice(bound, values, text)),
        Control::OneOf { .. } => {
            let variant = with_variant.then(|| children(form_state, bound, Layout::Stack));
            ("", with_variant, (one_of(form_state, bound, text), variant).into_any())
        }
        Control::Pairs { key, value, .. } => ("full", true, pairs(form_state, bound, [*key, *value], locked)),
        Control::List { .. } => ("full", true, list(form_state, bound)),
        Control::Group { .. } => ("full", true, unlabelled_field(form_state, bound.clone(), String::new())),
    };
    let help = field_text(bound, if locked { "-locked" } else { "-help" })
        .map(|help| view! { <p class="text-muted">{help}</p> });
    let messages = move || notes.get().into_iter().filter_map(|note| message(&note.remark)).collect_view();
    view! {
        <div
            class=format!("field {class}")
            role=is_group.then_some("group")
            aria-label=is_group.then(|| name.clone())
            data-flawed=invalid
        >
            {shows_name
                .then(|| {
                    view! {
                        <label class="field-name" for=id.clone()>
                            {name.clone()}
                        </label>
                    }
                })}
            <div class="field-body">
                {control} <div class="field-notes" id=format!("{id}-notes")>
                    {messages}
                    {help}
                </div> {form_state.shortcuts.run((form_state, bound.clone()))}
            </div>
        </div>
    }
    .into_any()
}

/// Hides lists and maps, so that their frame does not format their whole content at each keystroke.
fn scalar(value: &Value) -> &Value {
    if value.is_array() || value.is_object() { &Value::Null } else { value }
}

fn message(message: &FieldMessage) -> Option<impl IntoView + use<>> {
    let (class, text) = match message {
        FieldMessage::Flaw(InputError::BadRow) => return None,
        FieldMessage::Flaw(error) => ("text-bad", describe("flaw", error)),
        FieldMessage::Problem(Problem::InvalidField { detail, .. }) => ("text-bad", detail.clone()),
        FieldMessage::Problem(problem) => ("text-bad", describe("problem", problem)),
        FieldMessage::Warning(warning) => ("text-warn", describe("warning", warning)),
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

/// A text input. For CPU and memory it also shows what the text means, because a missing unit is easy to overlook.
fn text_input(form_state: FormState, bound: &BoundField, input: Input, text: TextBox) -> AnyView {
    let value = text.value;
    let meaning = move || {
        let quantity = Quantity::parse(&value.read())
            .filter(|_| matches!(input.format, Format::Cpu | Format::Memory))?;
        let text = if input.format == Format::Cpu {
            t!("cores", count = quantity.decimal())
        } else {
            quantity.short_bytes()
        };
        let is_rounded = input.format == Format::Memory && text != quantity.bytes();
        Some(view! { <p class="text-xs text-muted">{if is_rounded { "≈ " } else { "= " }} {text}</p> })
    };
    let bound = bound.clone();
    (
        text_box(form_state, input, text, move |source| {
            bound.about(&form_state.form.read_untracked().document, source)
        }),
        meaning,
    )
        .into_any()
}

fn checkbox(
    form_state: FormState,
    bound: &BoundField,
    on: &Value,
    TextBox { id, value, .. }: TextBox,
) -> AnyView {
    let bound = bound.clone();
    let on = shown(on);
    view! {
        <input
            type="checkbox"
            id=id.clone()
            aria-describedby=format!("{id}-notes")
            prop:checked=move || value.get() == on
            on:change:target=move |event| form_state.edit(&bound, Action::Toggle(event.target().checked()))
        />
    }
    .into_any()
}

fn choice(bound: &BoundField, values: &[&str], text: TextBox) -> AnyView {
    let unset = (!bound.field.required)
        .then(|| (String::new(), text.placeholder.get_untracked().unwrap_or_else(|| t!("default"))));
    select(unset.into_iter().chain(values.iter().map(|&value| (value.into(), value.into()))).collect(), text)
}

fn one_of(form_state: FormState, bound: &BoundField, text: TextBox) -> AnyView {
    let Control::OneOf { variants, .. } = &bound.field.control else { return ().into_any() };
    let option = |(index, (field, _)): (usize, &(Field, _))| {
        (index.to_string(), optional(&format!("field-{}", field.key), Vec::new()).unwrap_or_default())
    };
    let none = (!bound.field.path.is_empty()).then(|| (String::new(), t!("none")));
    let chosen = form_state.watch(bound, |bound, document| match bound.variant(document) {
        Some(index) => index.to_string(),
        None if bound.value(document).is_null() => String::new(),
        None => t!("other-kept"),
    });
    let edited = bound.clone();
    let on_input =
        Callback::new(move |chosen: String| form_state.edit(&edited, Action::Choose(chosen.parse().ok())));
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
    let option = move |(choice, text): (String, String)| {
        view! {
            <option value=choice.clone() prop:selected=move || value.get() == choice>
                {text}
            </option>
        }
    };
    view! {
        <div class="textbox">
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
        </div>
    }
    .into_any()
}
