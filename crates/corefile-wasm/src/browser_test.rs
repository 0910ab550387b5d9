//! The cases of tests/package give the same JSON in a browser as from the command.

use js_sys::{Array, JSON, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

use crate::functions;

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen]
extern "C" {
    type Response;
    async fn fetch(path: &str) -> JsValue;
    #[wasm_bindgen(method)]
    async fn json(this: &Response) -> JsValue;
}

#[wasm_bindgen_test]
async fn answers_as_the_command_does() {
    // `make test-package` records the command's answers here, and the test runner serves the crate's folder.
    let cases = Array::from(&fetch("/target/answers.json").await.unchecked_into::<Response>().json().await);
    assert!(cases.length() > 0);
    for case in cases {
        let field = |key: &str| Reflect::get(&case, &key.into()).unwrap();
        let (input, options) = (field("input"), field("options"));
        let answer = match field("call").as_string().unwrap().as_str() {
            "migrate" => functions::migrate(&input, &options),
            "check" => functions::check(&input, &options),
            "route" => functions::route(&input, &options),
            "image" => functions::image(&input, &options),
            "plan" => functions::plan(&input, &options),
            // npm/index.ts answers this one from a file of its own.
            "explain" => continue,
            "releases" => functions::releases(),
            other => panic!("there is no function {other}"),
        };
        let json = |value: &JsValue| String::from(JSON::stringify(value).unwrap());
        assert_eq!(json(&answer.unwrap()), json(&field("answer")), "{}", json(&field("name")));
    }
}
