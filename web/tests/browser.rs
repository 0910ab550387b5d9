//! What can differ in a browser: the DOM, 32-bit sizes and a small stack.

#![cfg(target_arch = "wasm32")]

use corefile_migrate::Verdict;
use corefile_web::examples::EXAMPLES;
use corefile_web::share;
use corefile_web::state::State;
use corefile_web::text::offsets::Utf16;
use corefile_web::view::widgets::message;
use corefile_web::work::Work;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use yew::prelude::*;

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
async fn a_message_is_drawn_as_text() {
    #[component]
    fn Hostile() -> Html {
        message("<b>No</b> `<img src=x>`")
    }
    let container = web_sys::window().unwrap().document().unwrap().create_element("div").unwrap();
    yew::Renderer::<Hostile>::with_root(container.clone()).render();
    yew::platform::time::sleep(std::time::Duration::ZERO).await;
    assert_eq!(container.inner_html(), "&lt;b&gt;No&lt;/b&gt; <code>&lt;img src=x&gt;</code>");
}

#[wasm_bindgen_test]
fn offsets_agree_with_javascript() {
    let text = "\u{feff}a🏢é\r\n€👩‍👩‍👧";
    for (byte, _) in text.char_indices() {
        assert_eq!(Utf16::new(text).at(byte), js_sys::JsString::from(&text[..byte]).length());
    }
}

#[wasm_bindgen_test]
fn every_example_survives_saving_and_starts() {
    for example in &EXAMPLES {
        let work = share::decode(&share::encode(&example.work())).unwrap();
        assert_eq!(work, example.work());
        assert_eq!(State::new(work).report().unwrap().verdict, Verdict::Starts, "{}", example.title);
    }
}

#[wasm_bindgen_test]
fn deep_nesting_does_not_overflow_the_stack() {
    let state = State::new(Work { text: "a {\n".repeat(100_000).into(), from: "1.8.4".into(), ..Work::default() });
    assert!(state.report().is_none_or(|report| report.verdict == Verdict::Fails));
}
