//! Bindings to `js/bridge.ts`. They work only in the browser, so call them from effects and event handlers.

use leptos::prelude::{StoredValue, WithValue, on_cleanup};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Function;

#[wasm_bindgen(raw_module = "../js/bridge.js")]
extern "C" {
    pub type Socket;
    #[wasm_bindgen(js_name = openSocket)]
    pub fn open_socket(path: &str, on_status: JsValue, on_message: JsValue) -> Socket;
    #[wasm_bindgen(method)]
    pub fn send(this: &Socket, message: &str);

    pub type Editor;
    #[wasm_bindgen(js_name = mountEditor)]
    pub fn mount_editor(
        parent: &web_sys::Element,
        label: &str,
        on_change: JsValue,
        on_complete: JsValue,
    ) -> Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, marks_json: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: usize, column: usize);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    pub type Chart;
    #[wasm_bindgen(js_name = mountChart)]
    pub fn mount_chart(parent: &web_sys::Element) -> Chart;
    #[wasm_bindgen(method)]
    pub fn draw(this: &Chart, drawing_json: &str);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Chart);

    pub type Terminal;
    /// `on_end` gets the socket's last text message, or an empty one.
    #[wasm_bindgen(js_name = mountTerminal)]
    pub fn mount_terminal(parent: &web_sys::Element, path: &str, on_end: JsValue) -> Terminal;
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Terminal);

    /// Asks `question` before the page is left with unsaved work. Returns a function that stops asking.
    #[wasm_bindgen(js_name = guardLeaving)]
    fn guard_leaving(question: &str, would_lose_work: JsValue) -> Function;
    /// Returns whether the page may be left. If work would be lost, it asks the user first.
    #[wasm_bindgen(js_name = mayLeave)]
    pub fn may_leave() -> bool;
    /// Does the same for closing the open dialog, or else the page's form.
    #[wasm_bindgen(js_name = mayDiscard)]
    pub fn may_discard() -> bool;
    /// Removes all stored drafts. If there are any it asks `question` first, and returns false if the user declines.
    #[wasm_bindgen(js_name = forgetDrafts)]
    pub fn forget_drafts(question: &str) -> bool;
    #[wasm_bindgen(js_name = recallDraft)]
    pub fn recall_draft(key: &str) -> Option<String>;
    /// Stores `draft`, or removes the stored one if it is `None`. Returns false if the browser's storage refused.
    #[wasm_bindgen(js_name = storeDraft)]
    pub fn store_draft(key: &str, draft: Option<String>) -> bool;

    /// Reads the first bytes of the file that was chosen in this input.
    #[wasm_bindgen(js_name = readChosenFile)]
    pub fn read_chosen_file(input: &web_sys::HtmlInputElement, max_bytes: usize, on_read: JsValue);
    pub fn download(name: &str, text: &str);
    #[wasm_bindgen(js_name = download)]
    pub fn download_bytes(name: &str, bytes: &[u8]);
    /// Once the page has been drawn, moves the focus to the first control in what `selector` finds.
    #[wasm_bindgen(js_name = focusWithin)]
    pub fn focus_within(selector: &str);
    #[wasm_bindgen(js_name = showDialog)]
    pub fn show_dialog(dialog: &web_sys::HtmlDialogElement);
    /// Returns the labels of the buttons and links on the page, for the command palette.
    pub fn controls() -> Vec<String>;
    #[wasm_bindgen(js_name = pressControl)]
    pub fn press_control(label: &str);
    #[wasm_bindgen(js_name = scrollToId)]
    pub fn scroll_to_id(id: &str);
    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str, on_copied: JsValue);
    #[wasm_bindgen(js_name = rememberNamespace)]
    pub fn remember_namespace(namespace: &str);
    #[wasm_bindgen(js_name = setLanguage)]
    pub fn set_language(tag: &str);
    #[wasm_bindgen(js_name = toggleTheme)]
    pub fn toggle_theme();
    #[wasm_bindgen(js_name = markInteractive)]
    pub fn mark_interactive();
}

/// Hands a callback to JavaScript, whose garbage collector then owns it.
pub fn callback(function: impl Fn(String) + 'static) -> JsValue {
    Closure::<dyn Fn(String)>::new(function).into_js_value()
}

/// Asks before the page is left with work that would be lost, for as long as the calling component lives.
pub fn ask_before_leaving(question: &str, would_lose_work: impl Fn() -> bool + 'static) {
    let stop = StoredValue::new_local(guard_leaving(
        question,
        Closure::<dyn Fn() -> bool>::new(would_lose_work).into_js_value(),
    ));
    on_cleanup(move || _ = stop.try_with_value(|stop| stop.call0(&JsValue::NULL)));
}
