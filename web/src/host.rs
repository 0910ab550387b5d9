//! What the scripts provide: `ts/bridge.d.ts` declares the same interfaces.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
extern "C" {
    /// What a playground starts from, and the browser services that it uses.
    pub type Host;
    #[wasm_bindgen(method, getter)]
    pub fn saved(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn link(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn source(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn target(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn panels(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn embedded(this: &Host) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn readonly(this: &Host) -> bool;
    #[wasm_bindgen(method, getter, js_name = pageUrl)]
    pub fn page_url(this: &Host) -> String;
    #[wasm_bindgen(method, getter, js_name = onReport)]
    pub fn on_report(this: &Host) -> Option<Function>;
    #[wasm_bindgen(method, js_name = onChange)]
    pub fn on_change(this: &Host);
    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(this: &Host, parent: &Element, label: &str, readonly: bool, notify: &JsValue) -> Editor;
    #[wasm_bindgen(method, js_name = loadLater)]
    pub fn load_later(this: &Host) -> Promise;
    #[wasm_bindgen(method)]
    pub fn pack(this: &Host, work: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = scrollTo)]
    pub fn scroll_to(this: &Host, element: &Element, take_focus: bool);

    pub type Editor;
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, marks: &JsValue, target: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, from: u32, to: u32, take_focus: bool);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}

pub fn to_js(value: &impl serde::Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}
