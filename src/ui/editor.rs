//! The YAML editor.

use leptos::{html, prelude::*};
use rollcall_model::api::Place;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Function;

use crate::browser;

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A message that is shown at a place in the text.
#[derive(Clone, PartialEq)]
pub struct Mark {
    pub place: Place,
    pub severity: Severity,
    pub message: String,
}

/// A request for what can be typed at the cursor.
pub struct CompletionRequest {
    pub before: String,
    pub after: String,
    reply: Function,
}

impl CompletionRequest {
    pub fn answer(self, hints: &impl serde::Serialize) {
        _ = self.reply.call1(&JsValue::NULL, &json!(hints).to_string().into());
    }
}

/// The editor is read-only unless it gets `on_change`.
#[component]
pub fn YamlEditor(
    label: String,
    #[prop(into)] text: Signal<String>,
    #[prop(optional)] on_change: Option<Callback<String>>,
    #[prop(optional)] on_complete: Option<Callback<CompletionRequest>>,
    #[prop(optional, into)] marks: Signal<Vec<Mark>>,
    /// The cursor moves to this place whenever the signal is set.
    #[prop(optional, into)]
    cursor: Signal<Option<Place>>,
) -> impl IntoView {
    let parent = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let Some(parent) = parent.get() else { return };
        let on_change = on_change.map(|on_change| browser::callback(move |text| _ = on_change.try_run(text)));
        let on_complete = on_complete.map(|on_complete| {
            let ask = move |before, after, reply| {
                _ = on_complete.try_run(CompletionRequest { before, after, reply })
            };
            Closure::<dyn Fn(String, String, Function)>::new(ask).into_js_value()
        });
        let editor = StoredValue::new_local(browser::mount_editor(
            &parent,
            &label,
            on_change.into(),
            on_complete.into(),
        ));
        Effect::new(move || editor.read_value().show(&text.read()));
        Effect::new(move || {
            let mark = |Mark { place, severity, message }| {
                let Place { line, column } = place;
                json!({ "line": line, "column": column, "severity": severity, "message": message })
            };
            editor.read_value().mark(&marks.get().into_iter().map(mark).collect::<Value>().to_string());
        });
        Effect::new(move || {
            if let Some(place) = cursor.get() {
                editor.read_value().reveal(place.line, place.column);
            }
        });
        on_cleanup(move || _ = editor.try_with_value(browser::Editor::destroy));
    });
    view! { <div node_ref=parent class="editor"></div> }
}
