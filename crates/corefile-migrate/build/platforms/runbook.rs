//! Compiles runbook.toml and distributions.toml.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Code, Names, ascending, table};
use crate::codes::variant;
use crate::files::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    id: Option<String>,
    title: String,
    text: String,
    #[serde(default)]
    yaml: String,
    #[serde(default)]
    commands: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Distributions {
    platform: Vec<Platform>,
    note: Vec<Note>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Platform {
    name: String,
    title: String,
    #[serde(default)]
    aliases: Vec<String>,
    route: String,
    corefile: String,
    images: String,
    belongs: Option<String>,
    hand_edit: Option<String>,
    #[serde(default)]
    objects: Objects,
    #[serde(default)]
    steps: Vec<String>,
    #[serde(default)]
    ships: Vec<(u8, String)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Objects {
    namespace: String,
    configmap: String,
    custom: Option<String>,
    workload: String,
    container: String,
}

impl Default for Objects {
    fn default() -> Self {
        let [namespace, configmap, workload, container] =
            ["kube-system", "coredns", "deployment/coredns", "coredns"].map(String::from);
        Self { namespace, configmap, custom: None, workload, container }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Note {
    code: String,
    #[serde(default)]
    passes: Vec<u8>,
    #[serde(default)]
    releases: String,
    message: String,
}

/// One static for each step, so that the compiler checks every use of one.
pub fn steps(folder: &Path) -> Code {
    let steps: BTreeMap<String, Step> = read_toml(&folder.join("runbook.toml"))?;
    let spell = |(key, Step { id, title, text, yaml, commands }): (&String, &Step)| {
        let (id, commands) = (id.as_ref().unwrap_or(key), commands.iter().map(|text| text.trim()).collect::<Vec<_>>());
        format!(
            "pub(crate) static {}: Template = \
             Template {{ id: {id:?}, title: {title:?}, text: {text:?}, yaml: {yaml:?}, commands: &{commands:?} }};\n",
            constant(key)
        )
    };
    Ok(steps.iter().map(spell).collect())
}

pub fn distributions(folder: &Path, names: Names) -> Code {
    let Distributions { platform, note } = read_toml(&folder.join("distributions.toml"))?;
    let code = table("PLATFORMS", "Distribution", &platform, |platform| {
        let Platform { name, title, aliases, route, corefile, images, belongs, hand_edit, objects, steps, ships } =
            platform;
        let Objects { namespace, configmap, custom, workload, container } = objects;
        if (route == "own") == steps.is_empty() {
            return Err(format!("{name}: `steps` go with the route `own`, and only with it"));
        }
        ascending("minors in `ships`", ships.iter().map(|row| row.0))?;
        let steps: String = steps.iter().map(|key| format!("&steps::{},", constant(key))).collect();
        let ships = ships.iter().map(|(minor, release)| Ok(format!("({minor}, {}),", names.release(release)?)));
        Ok(format!(
            "Distribution {{ name: {name:?}, title: {title:?}, aliases: &{aliases:?}, route: Route::{}, \
             corefile: Fate::{}, images: Images::{}, \
             belongs: {belongs:?}, hand_edit: {hand_edit:?}, namespace: {namespace:?}, \
             configmap: {configmap:?}, custom: {custom:?}, workload: {workload:?}, container: {container:?}, \
             steps: &[{steps}], ships: &[{}] }}",
            variant(route),
            variant(corefile),
            variant(images),
            ships.collect::<Code>()?,
        ))
    })?;
    let note = table("NOTES", "Note", &note, |Note { code, passes, releases, message }| {
        let releases = names.releases(releases)?;
        Ok(format!(
            "Note {{ code: Code::{}, passes: &{passes:?}, releases: {releases}, message: {message:?} }}",
            variant(code)
        ))
    })?;
    Ok(code + &note)
}

fn constant(key: &str) -> String {
    key.replace('-', "_").to_uppercase()
}
