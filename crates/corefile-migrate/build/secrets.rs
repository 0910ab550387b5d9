//! Compiles catalog/secrets.toml: which arguments are secrets.

use std::path::Path;

use serde::Deserialize;

use crate::context::{Context, slice};
use crate::files::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SecretsFile {
    secret: Vec<Secret>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Secret {
    plugin: String,
    option: String,
    from: std::num::NonZeroUsize,
}

pub fn code(catalog: &Path, context: &Context) -> Result<String, String> {
    let file: SecretsFile = read_toml(&catalog.join("secrets.toml"))?;
    let rows = slice(&file.secret, |Secret { plugin, option, from }| {
        if !context.plugins.contains(plugin) {
            return Err(format!("secrets.toml: there is no plugin `{plugin}`"));
        }
        Ok(format!("SecretOption{{plugin:{plugin:?},option:{option:?},public_arguments:{}}}", from.get() - 1))
    })?;
    Ok(format!("pub static SECRET_OPTIONS: &[SecretOption] = {rows};\n"))
}
