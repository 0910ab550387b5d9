//! Compiles functions.toml: what an expression of `view` can call.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::context::{Context, Evidence, set_code, slice};
use crate::files::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FunctionsFile {
    functions: BTreeMap<String, Function>,
    evidence: Evidence,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Function {
    #[serde(default)]
    arguments: Vec<Type>,
    result: Type,
    #[serde(default)]
    from_library: bool,
    releases: Option<String>,
}

#[derive(Debug, Deserialize)]
enum Type {
    Text,
    Number,
    Condition,
}

pub fn code(catalog: &Path, context: &mut Context) -> Result<String, String> {
    let file: FunctionsFile = read_toml(&catalog.join("functions.toml"))?;
    let functions = slice(&file.functions, |(name, Function { arguments, result, from_library, releases })| {
        let within = |error| format!("functions.toml: {name}: {error}");
        let releases = set_code(context.set(releases.as_deref().unwrap_or("..")).map_err(within)?);
        let evidence = context.evidence(&file.evidence).map_err(within)?;
        let arguments = slice(arguments, |argument| Ok(format!("Type::{argument:?}")))?;
        Ok(format!(
            "Function{{name:{name:?},arguments:{arguments},result:Type::{result:?},\
             from_library:{from_library},releases:{releases},evidence:{evidence}}}"
        ))
    })?;
    Ok(format!("pub static FUNCTIONS: &[Function] = {functions};\n"))
}
