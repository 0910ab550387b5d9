//! The boundary with the scripts: `ts/bridge.d.ts` declares the same interfaces.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback, Renderer};

use crate::examples::EXAMPLES;
use crate::share;
use crate::state::{Action, Side, State};
use crate::text::highlight::highlight;
use crate::text::hover::hover;
use crate::text::offsets::{Utf16, byte_at};
use crate::view::{Root, RootProps, Setup};
use crate::work::Work;

#[wasm_bindgen]
extern "C" {
    /// What a playground starts from, and the browser services that it uses.
    pub type Host;
    #[wasm_bindgen(method, getter)]
    fn saved(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn link(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn text(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn source(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn target(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn panels(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn embedded(this: &Host) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn readonly(this: &Host) -> bool;
    #[wasm_bindgen(method, getter, js_name = pageUrl)]
    pub fn page_url(this: &Host) -> String;
    #[wasm_bindgen(method, getter, js_name = onReport)]
    pub fn on_report(this: &Host) -> Option<Function>;
    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(this: &Host, parent: &Element, label: &str, readonly: bool, notify: &JsValue) -> Editor;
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
    pub fn set_marks(this: &Editor, marks: &JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, from: u32, to: u32, take_focus: bool);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}

/// Draws a playground inside `container`.
#[wasm_bindgen]
pub fn mount(container: Element, host: Host) -> Playground {
    let setup = Setup::new(host.panels().as_deref(), host);
    let start = start(&setup);
    let live = Rc::new(RefCell::new((start.work.clone(), Callback::noop())));
    let props = RootProps { setup: setup.into(), start, live: live.clone() };
    Playground { handle: Renderer::<Root>::with_root_and_props(container, props).render(), live }
}

/// The saved work, then the link, then the releases given: each overrides the one before.
fn start(setup: &Setup) -> State {
    let host = &setup.host;
    let mut state = match (host.saved().and_then(|saved| share::decode(&saved).ok()), host.text()) {
        (Some(work), _) => match EXAMPLES.iter().find(|example| example.work() == work) {
            Some(example) => State::default().apply(Action::Load(example)),
            None => State::new(work),
        },
        (None, None) if !host.embedded() => State::default().apply(Action::Load(&EXAMPLES[0])),
        (None, text) => State::new(Work { text: text.unwrap_or_default().into(), ..Work::default() }),
    };
    if let Some(link) = host.link() {
        state = state.apply(Action::Follow(link));
    }
    let notice = state.notice.take().or_else(|| setup.complaint.clone());
    for (side, typed) in [(Side::From, host.source()), (Side::To, host.target())] {
        if let Some(typed) = typed {
            state = state.apply(Action::Pick(side, typed));
        }
    }
    state.apply(Action::Notice(notice))
}

/// The current work, and the way to change it, kept up to date by the root component.
pub type Live = Rc<RefCell<(Rc<Work>, Callback<Action>)>>;

#[wasm_bindgen]
pub struct Playground {
    handle: AppHandle<Root>,
    live: Live,
}

#[wasm_bindgen]
impl Playground {
    /// The work, in the form that `Host.saved` takes back.
    pub fn save(&self) -> String {
        share::encode(&self.live.borrow().0)
    }

    pub fn follow(&self, link: String) {
        let dispatch = self.live.borrow().1.clone();
        dispatch.emit(Action::Follow(link));
    }

    pub fn destroy(self) {
        self.handle.destroy();
    }
}

/// Calls `paint(from, to, className)` for each coloured part of `text`.
#[wasm_bindgen(js_name = highlight)]
pub fn highlight_for_editor(text: &str, paint: &Function) {
    let mut utf16 = Utf16::new(text);
    for (span, class) in highlight(text) {
        _ = paint.call3(&JsValue::NULL, &utf16.at(span.start).into(), &utf16.at(span.end).into(), &class.into());
    }
}

/// `[from, to, sentence]` for the name at `position`.
#[wasm_bindgen(js_name = describe)]
pub fn describe_for_editor(text: &str, position: u32) -> JsValue {
    let mut utf16 = Utf16::new(text);
    let found = hover(text, byte_at(text, position));
    to_js(&found.map(|(span, sentence)| (utf16.at(span.start), utf16.at(span.end), sentence)))
}

pub fn to_js(value: &impl serde::Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}
