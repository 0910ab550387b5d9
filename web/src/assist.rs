//! Hover and completion for the editor. `ts/help.ts` loads the later code before it calls these.

use corefile_migrate::{CompletionPlace, Release};
use wasm_bindgen::prelude::*;

use crate::host::to_js;
use crate::later::Later;
use crate::text::hover::hover;
use crate::text::offsets::{Utf16, byte_at};

/// `[from, to, plugin, option, sentence]` for the name at `position`.
#[wasm_bindgen]
pub fn describe(text: &str, position: u32, target: &str) -> JsValue {
    Later(()).run(|| {
        let (Some(found), mut utf16) = (hover(text, byte_at(text, position)), Utf16::new(text)) else {
            return JsValue::NULL;
        };
        let sentence = found.sentence(release(target));
        to_js(&(utf16.at(found.span.start), utf16.at(found.span.end), found.plugin, found.option, sentence))
    })
}

/// `[from, place, plugin, words]` for the word that ends at `position`.
#[wasm_bindgen]
pub fn complete(text: &str, position: u32, target: &str) -> JsValue {
    Later(()).run(|| {
        let Some(found) = corefile_migrate::complete(text, byte_at(text, position), release(target)) else {
            return JsValue::NULL;
        };
        let (place, plugin) = match found.place {
            CompletionPlace::Plugin => ("plugin", ""),
            CompletionPlace::Option(plugin) => ("option", plugin),
            _ => ("keyword", ""),
        };
        to_js(&(Utf16::new(text).at(found.span.start), place, plugin, found.words))
    })
}

fn release(version: &str) -> Release {
    Release::named(version).unwrap_or(Release::LATEST)
}
