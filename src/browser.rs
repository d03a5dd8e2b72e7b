//! Bindings to `js/bridge.ts`. They work only in the browser, so call them from effects and event handlers.

use wasm_bindgen::prelude::*;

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
        leave_question: &str,
        on_change: JsValue,
    ) -> Editor;
    /// Replaces the text. What is shown this way counts as saved.
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, marks_json: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: usize, column: usize);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str, on_copied: JsValue);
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
