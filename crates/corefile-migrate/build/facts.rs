//! Compiles the facts that code asks for by name: server.toml, rewrites.toml and routes/facts.toml.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde::Deserialize;

use crate::context::{Context, Evidence, set_code, slice};
use crate::files::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FactsFile {
    k3s_plugins: Option<Vec<String>>,
    #[serde(default)]
    schemes: BTreeMap<String, Scheme>,
    #[serde(default)]
    listener: Vec<Listener>,
    #[serde(default)]
    shared: Vec<Shared>,
    facts: BTreeMap<String, Fact>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shared {
    releases: String,
    schemes: Vec<String>,
    plugin: String,
    compares: Vec<String>,
    default: Option<String>,
    #[serde(default)]
    by_name: bool,
    evidence: Evidence,
    says: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listener {
    plugin: String,
    releases: String,
    required: Option<String>,
    #[serde(default)]
    evidence: Evidence,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fact {
    /// The code of its findings, if not its name.
    code: Option<String>,
    releases: String,
    #[serde(default)]
    evidence: Evidence,
    says: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scheme {
    releases: String,
    port: u16,
    needs_tls: Option<String>,
    #[serde(default)]
    evidence: Evidence,
}

pub fn code(catalog: &Path, context: &mut Context) -> Result<String, String> {
    let (mut facts, mut schemes, mut listeners) = (String::new(), String::new(), String::new());
    let mut k3s_plugins = Vec::new();
    let mut shared = String::new();
    for file in ["server.toml", "rewrites.toml", "routes/facts.toml"] {
        let content: FactsFile = read_toml(&catalog.join(file))?;
        k3s_plugins.extend(content.k3s_plugins.unwrap_or_default());
        for (name, Fact { code, releases, evidence, says }) in &content.facts {
            let within = |error| format!("{file}: {name}: {error}");
            let releases = set_code(context.set(releases).map_err(within)?);
            let fact = format!("Fact{{releases:{releases},evidence:{}}}", context.evidence(evidence).map_err(within)?);
            let constant = name.to_uppercase().replace('-', "_");
            facts += &match says {
                None => format!("pub static {constant}: Fact = {fact};\n"),
                Some(says) => {
                    let code = context.codes.expression(code.as_ref().unwrap_or(name)).map_err(within)?;
                    format!("pub static {constant}: Statement = Statement{{fact:{fact},code:{code},says:{says:?}}};\n")
                }
            };
        }
        for Listener { plugin, releases, required, evidence } in &content.listener {
            let (releases, required) = (set_code(context.set(releases)?), context.set_code(required)?);
            context.evidence(evidence).map_err(|error| format!("{file}: the listener of {plugin}: {error}"))?;
            listeners += &format!("HttpListener{{plugin:{plugin:?},releases:{releases},required:{required}}},");
        }
        for entry in &content.shared {
            if let Some(scheme) = entry.schemes.iter().find(|scheme| !content.schemes.contains_key(*scheme)) {
                return Err(format!("{file}: `{scheme}` is no scheme"));
            }
            shared += &entry.code(context).map_err(|error| format!("{file}: shared {}: {error}", entry.plugin))?;
        }
        for (name, Scheme { releases, port, needs_tls, evidence }) in &content.schemes {
            let (releases, needs_tls) = (set_code(context.set(releases)?), context.set_code(needs_tls)?);
            let evidence = context.evidence(evidence).map_err(|error| format!("{file}: {name}: {error}"))?;
            context.schemes.push(name.clone());
            let fields = format!("name:{name:?},releases:{releases},port:{port},needs_tls:{needs_tls}");
            let _ = writeln!(schemes, "Scheme{{{fields},evidence:{evidence}}},");
        }
    }
    Ok(format!(
        "pub mod facts {{ use super::*; {facts} }}\n\
         pub static K3S_PLUGINS: &[&str] = &{k3s_plugins:?};\n\
         pub static SCHEMES: &[Scheme] = &[{schemes}];\n\
         pub static SHARED_SETTINGS: &[SharedSettings] = &[{shared}];\n\
         pub static HTTP_LISTENERS: &[HttpListener] = &[{listeners}];\n"
    ))
}

impl Shared {
    fn code(&self, context: &mut Context) -> Result<String, String> {
        let Self { releases, schemes, plugin, compares, default, by_name, evidence, says } = self;
        let compares = slice(compares, |name| match name.strip_prefix('$').map(str::parse::<usize>) {
            Some(Ok(place @ 1..)) => Ok(format!("Setting::Argument({place})")),
            Some(_) => Err(format!("`{name}` is no argument")),
            None if name == "count" => Ok("Setting::ArgumentCount".into()),
            None => Ok(format!("Setting::Option({name:?})")),
        })?;
        let (releases, evidence) = (set_code(context.set(releases)?), context.evidence(evidence)?);
        let code = context.codes.expression("shared-listener-conflict")?;
        Ok(format!(
            "SharedSettings{{statement:Statement{{fact:Fact{{releases:{releases},evidence:{evidence}}},code:{code},says:{says:?}}},\
             schemes:&{schemes:?},plugin:{plugin:?},compares:{compares},default:{default:?},by_name:{by_name}}},"
        ))
    }
}
