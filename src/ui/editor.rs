//! The YAML editor.

use leptos::{html, prelude::*};
use rollcall_model::problem::Place;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Function;

use crate::browser;

#[derive(Clone, PartialEq)]
pub struct Mark {
    pub place: Place,
    pub is_error: bool,
    pub message: String,
}

/// A request for what can be typed at the cursor.
pub struct Question {
    pub before: String,
    pub after: String,
    reply: Function,
}

impl Question {
    pub fn answer(self, hints: &impl serde::Serialize) {
        _ = self.reply.call1(&JsValue::NULL, &json!(hints).to_string().into());
    }
}

/// Without `on_change` it is read-only.
#[component]
pub fn YamlEditor(
    label: String,
    #[prop(into)] text: Signal<String>,
    #[prop(optional)] on_change: Option<Callback<String>>,
    #[prop(optional)] on_ask: Option<Callback<Question>>,
    #[prop(optional, into)] marks: Signal<Vec<Mark>>,
    /// The cursor goes there whenever this is set.
    #[prop(optional, into)]
    cursor: Signal<Option<Place>>,
) -> impl IntoView {
    let parent = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let Some(parent) = parent.get() else { return };
        let on_change = on_change.map(|on_change| browser::callback(move |text| _ = on_change.try_run(text)));
        let on_ask = on_ask.map(|on_ask| {
            let ask = move |before, after, reply| _ = on_ask.try_run(Question { before, after, reply });
            Closure::<dyn Fn(String, String, Function)>::new(ask).into_js_value()
        });
        let editor =
            StoredValue::new_local(browser::mount_editor(&parent, &label, on_change.into(), on_ask.into()));
        Effect::new(move || editor.read_value().show(&text.read()));
        Effect::new(move || {
            let mark = |Mark { place, is_error, message }| {
                let severity = if is_error { "error" } else { "warning" };
                json!({ "line": place.line, "column": place.column, "severity": severity, "message": message })
            };
            editor.read_value().mark(&marks.get().into_iter().map(mark).collect::<Value>().to_string());
        });
        Effect::new(move |_| cursor.get().map(|place| editor.read_value().reveal(place.line, place.column)));
        on_cleanup(move || _ = editor.try_with_value(browser::Editor::destroy));
    });
    view! { <div node_ref=parent class="editor"></div> }
}
