//! What the scripts call: `ts/bridge.d.ts` declares the same interfaces.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback, Renderer};

use crate::examples::EXAMPLES;
use crate::host::{Host, to_js};
use crate::share;
use crate::state::{Action, Side, State};
use crate::text::highlight::highlight;
use crate::text::hover::hover;
use crate::text::offsets::{Utf16, byte_at};
use crate::view::root::{Live, Root, RootProps};
use crate::view::setup::Setup;
use crate::work::Work;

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
