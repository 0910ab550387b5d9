//! Compiles library.toml.

use std::path::Path;

use serde::Deserialize;

use super::spelling::{Code, Names, ascending, libraries, table};
use crate::files::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    lacks: String,
    pub library: Vec<Library>,
    known: Vec<Belief>,
    removed: Vec<Belief>,
    added: Vec<Belief>,
    splits: Vec<Belief>,
    needs_argument: Vec<Belief>,
    default: Defaults,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    pub patch: u8,
    pub newest: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Belief {
    plugin: String,
    #[serde(default)]
    options: Vec<String>,
    releases: String,
    libraries: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Defaults {
    shared: Vec<Vec<String>>,
    form: Vec<Form>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Form {
    libraries: Option<String>,
    plugins: Vec<Vec<String>>,
}

pub fn read(folder: &Path) -> Result<Model, String> {
    read_toml(&folder.join("library.toml"))
}

pub fn code(folder: &Path, names: Names) -> Code {
    let model = read(folder)?;
    ascending("libraries", model.library.iter().map(|row| row.patch))?;
    let mut code = format!("pub(crate) const LACKS: Releases = {};\n", names.releases(&model.lacks)?);
    code += &table("LIBRARIES", "LibraryRelease", &model.library, |row| {
        Ok(format!("LibraryRelease {{ patch: {}, newest: {} }}", row.patch, names.release(&row.newest)?))
    })?;
    for (name, beliefs) in [
        ("KNOWN", &model.known),
        ("REMOVED", &model.removed),
        ("ADDED", &model.added),
        ("SPLITS", &model.splits),
        ("NEEDS_ARGUMENT", &model.needs_argument),
    ] {
        code += &table(name, "Belief", beliefs, |Belief { plugin, options, releases, libraries: range }| {
            let (releases, range) = (names.releases(releases)?, libraries(range.as_deref())?);
            Ok(format!(
                "Belief {{ plugin: {plugin:?}, options: &{options:?}, releases: {releases}, libraries: {range} }}"
            ))
        })?;
    }
    code += &table("DEFAULTS", "DefaultCorefile", &model.default.form, |form| {
        let plugins = model.default.shared.iter().chain(&form.plugins).map(|lines| match lines.split_first() {
            Some((plugin, options)) => Ok(format!("DefaultPlugin {{ line: {plugin:?}, options: &{options:?} }},")),
            None => Err("a plugin of a default Corefile is empty".into()),
        });
        let (plugins, range) = (plugins.collect::<Code>()?, libraries(form.libraries.as_deref())?);
        Ok(format!("DefaultCorefile {{ plugins: &[{plugins}], libraries: {range} }}"))
    })?;
    Ok(code)
}
