//! Each function reads its arguments, calls the engine and returns the answer as plain objects.

use corefile_migrate::{Code, cluster, read_target, read_version};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::argument::Argument;
use crate::options::{CheckOptions, ImageOptions, MigrateOptions, PlanOptions, RouteOptions};

/// `npm/index.ts` replaces a failed instance through wasm-bindgen, whose code for that calls a start function.
#[wasm_bindgen(start)]
fn start() {}

#[wasm_bindgen]
pub fn migrate(text: &JsValue, options: &JsValue) -> Result<JsValue, JsError> {
    let (text, options) = (String::read(text, "text")?, MigrateOptions::read(options, "options")?);
    read_release(&options.to, "to")?;
    answer(&corefile_migrate::migrate(&text, &options.into())?)
}

#[wasm_bindgen]
pub fn check(text: &JsValue, options: &JsValue) -> Result<JsValue, JsError> {
    let (text, options) = (String::read(text, "text")?, CheckOptions::read(options, "options")?);
    read_release(&options.release, "release")?;
    answer(&corefile_migrate::check(&text, &options.into())?)
}

#[wasm_bindgen]
pub fn route(text: &JsValue, options: &JsValue) -> Result<JsValue, JsError> {
    let (text, options) = (String::read(text, "text")?, RouteOptions::read(options, "options")?);
    let query = options.query()?;
    match (&options.release, &options.from, &options.to) {
        (Some(release), None, None) => {
            read_release(release, "release")?;
            answer(&corefile_migrate::route(&text, &options.into(), &query)?)
        }
        (None, _, Some(to)) => {
            read_release(to, "to")?;
            answer(&corefile_migrate::compare_routes(&text, &options.into(), &query)?)
        }
        _ => Err(JsError::new("options: give either `release`, or `from` and `to`.")),
    }
}

#[wasm_bindgen]
pub fn image(reference: &JsValue, options: &JsValue) -> Result<JsValue, JsError> {
    let reference = String::read(reference, "reference")?;
    let to = Option::<ImageOptions>::read(options, "options")?.and_then(|options| options.to);
    answer(&corefile_migrate::image::inspect(&reference, to.as_deref())?)
}

#[wasm_bindgen]
pub fn plan(text: &JsValue, options: &JsValue) -> Result<JsValue, JsError> {
    let (text, options) = (String::read(text, "text")?, PlanOptions::read(options, "options")?);
    answer(&cluster::plan(&text, &options.into()).map_err(|error| with_option_name(&error.to_string()))?)
}

/// The code that `explain` is asked about, if any. Only its name is read, which keeps the prose out of the module.
#[wasm_bindgen(js_name = readCode)]
pub fn read_code(code_or_id: &JsValue) -> Result<Option<String>, JsError> {
    let Some(code_or_id) = Option::<String>::read(code_or_id, "code")? else { return Ok(None) };
    let code = Code::of_id(&code_or_id).map_err(|error| JsError::new(&format!("code: {error}")))?;
    Ok(Some(code.name().into()))
}

#[wasm_bindgen]
pub fn releases() -> Result<JsValue, JsError> {
    answer(&cluster::releases())
}

/// The engine reads an empty target as the latest, which from a caller is more likely a mistake.
fn read_release(version: &str, name: &str) -> Result<(), JsError> {
    let read = if name == "to" { read_target } else { read_version };
    read(version).map(drop).map_err(|error| JsError::new(&format!("{name}: {error}")))
}

/// The engine's message opens with the name of the command's flag, which for these differs from the option's.
fn with_option_name(message: &str) -> JsError {
    let names =
        [("from-kubernetes", "fromKubernetes"), ("to-kubernetes", "toKubernetes"), ("cluster-api", "clusterApi")];
    let renamed = names.into_iter().find_map(|(flag, option)| Some([option, message.strip_prefix(flag)?].concat()));
    JsError::new(renamed.as_deref().unwrap_or(message))
}

fn answer(value: &impl Serialize) -> Result<JsValue, JsError> {
    value.serialize(&Serializer::json_compatible()).map_err(|_| JsError::new("The answer has no JSON form."))
}
