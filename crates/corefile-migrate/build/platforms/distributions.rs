//! Compiles distributions.toml.

use std::path::Path;

use serde::Deserialize;

use super::runbook::constant;
use super::spelling::{Code, Names, ascending, table};
use crate::codes::variant;
use crate::files::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Distributions {
    platform: Vec<Platform>,
    milestone: Vec<Milestone>,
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
    form: Option<String>,
    belongs: Option<String>,
    hand_edit: Option<String>,
    #[serde(default)]
    ready: Ready,
    #[serde(default)]
    objects: Objects,
    #[serde(default)]
    steps: Vec<String>,
    #[serde(default)]
    ships: Vec<(u8, String)>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
struct Ready {
    on: String,
    says: String,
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
struct Milestone {
    code: String,
    #[serde(default)]
    passes: Vec<u8>,
    #[serde(default)]
    releases: String,
    message: String,
}

pub fn code(folder: &Path, names: Names) -> Code {
    let Distributions { platform, milestone } = read_toml(&folder.join("distributions.toml"))?;
    let code = table("PLATFORMS", "Distribution", &platform, |platform| {
        let Platform {
            name,
            title,
            aliases,
            route,
            corefile,
            images,
            form,
            belongs,
            hand_edit,
            ready,
            objects,
            steps,
            ships,
        } = platform;
        let form = form.as_ref().map_or("None".into(), |form| format!("Some(Form::{})", variant(form)));
        let Objects { namespace, configmap, custom, workload, container } = objects;
        if (route == "own") == steps.is_empty() {
            return Err(format!("{name}: `steps` go with the route `own`, and only with it"));
        }
        ascending("minors in `ships`", ships.iter().map(|&(minor, _)| minor))?;
        let steps: String = steps.iter().map(|key| format!("&steps::{},", constant(key))).collect();
        let ships = ships
            .iter()
            .map(|(minor, release)| Ok(format!("Shipped {{ minor: {minor}, coredns: {} }},", names.release(release)?)));
        Ok(format!(
            "Distribution {{ name: {name:?}, title: {title:?}, aliases: &{aliases:?}, route: Route::{}, \
             corefile: Fate::{}, images: Images::{}, \
             belongs: {belongs:?}, hand_edit: {hand_edit:?}, namespace: {namespace:?}, \
             configmap: {configmap:?}, custom: {custom:?}, workload: {workload:?}, container: {container:?}, \
             steps: &[{steps}], ships: &[{}], probes_ready: {}, without_ready: {:?}, form: {form} }}",
            variant(route),
            variant(corefile),
            variant(images),
            ships.collect::<Code>()?,
            names.releases(&ready.on)?,
            ready.says,
        ))
    })?;
    let milestone = table("MILESTONES", "Milestone", &milestone, |Milestone { code, passes, releases, message }| {
        let releases = names.releases(releases)?;
        Ok(format!(
            "Milestone {{ code: Code::{}, passes: &{passes:?}, releases: {releases}, message: {message:?} }}",
            variant(code)
        ))
    })?;
    Ok(code + &milestone)
}
