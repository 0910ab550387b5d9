//! Compiles the facts that code asks for by name: server.toml and rewrites.toml.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde::Deserialize;

use crate::context::{Context, Evidence, set_code};
use crate::releases::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SpansFile {
    #[serde(default)]
    schemes: BTreeMap<String, Scheme>,
    spans: BTreeMap<String, Span>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Span {
    /// The code of its findings, if not its name.
    code: Option<String>,
    releases: String,
    #[serde(default)]
    evidence: Evidence,
    #[serde(default)]
    says: String,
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
    let (mut spans, mut schemes) = (String::new(), String::new());
    for file in ["server.toml", "rewrites.toml"] {
        let content: SpansFile = read_toml(&catalog.join(file))?;
        for (name, Span { code, releases, evidence, says }) in &content.spans {
            let within = |error| format!("{file}: {name}: {error}");
            let releases = set_code(context.set(releases).map_err(within)?);
            let (constant, code) = (name.to_uppercase().replace('-', "_"), code.as_ref().unwrap_or(name));
            let evidence = context.evidence(evidence).map_err(within)?;
            let span = format!("Span{{code:{code:?},releases:{releases},says:{says:?},evidence:{evidence}}}");
            let _ = writeln!(spans, "pub static {constant}: Span = {span};");
        }
        for (name, Scheme { releases, port, needs_tls, evidence }) in &content.schemes {
            let (releases, needs_tls) = (set_code(context.set(releases)?), context.set_code(needs_tls)?);
            let evidence = context.evidence(evidence).map_err(|error| format!("{file}: {name}: {error}"))?;
            let fields = format!("name:{name:?},releases:{releases},port:{port},needs_tls:{needs_tls}");
            let _ = writeln!(schemes, "Scheme{{{fields},evidence:{evidence}}},");
        }
    }
    Ok(format!("pub mod spans {{ use super::*; {spans} }}\npub static SCHEMES: &[Scheme] = &[{schemes}];\n"))
}
