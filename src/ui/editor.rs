//! The YAML editor.

use leptos::{html, prelude::*};
use rollcall_model::problem::Place;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

use crate::{browser, i18n::t};

/// `saved` is the text to start from. Leaving the page asks first while the editor holds anything else.
/// Without `draft`, which receives every edit, the editor is read-only.
#[component]
pub fn YamlEditor(
    label: String,
    #[prop(into)] saved: Signal<String>,
    #[prop(optional)] draft: Option<RwSignal<String>>,
    /// Errors to underline.
    #[prop(optional, into)]
    marks: Signal<Vec<(Place, String)>>,
    /// The cursor goes there whenever this is set.
    #[prop(optional, into)]
    cursor: Signal<Option<Place>>,
) -> impl IntoView {
    let parent = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let Some(parent) = parent.get() else { return };
        let on_change =
            draft.map_or(JsValue::UNDEFINED, |draft| browser::callback(move |text| _ = draft.try_set(text)));
        let editor =
            StoredValue::new_local(browser::mount_editor(&parent, &label, &t!("editor-leave"), on_change));
        Effect::new(move || editor.read_value().show(&saved.read()));
        Effect::new(move || {
            let mark = |(place, message): (Place, String)| json!({ "line": place.line, "column": place.column, "message": message });
            editor.read_value().mark(&marks.get().into_iter().map(mark).collect::<Value>().to_string());
        });
        Effect::new(move |_| cursor.get().map(|place| editor.read_value().reveal(place.line, place.column)));
        on_cleanup(move || _ = editor.try_with_value(browser::Editor::destroy));
    });
    view! { <div node_ref=parent class="editor"></div> }
}
