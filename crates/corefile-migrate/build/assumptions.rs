//! Compiles catalog/assumptions.toml: what a verdict takes on trust.

use std::path::Path;

use serde::Deserialize;

use crate::context::{Context, set_code, slice};
use crate::files::read_toml;
use crate::{needs, pattern};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AssumptionsFile {
    assumption: Vec<Assumption>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Assumption {
    says: String,
    releases: Option<String>,
    needs: Vec<String>,
    named: Option<String>,
    like: Option<String>,
    #[serde(default)]
    paths: bool,
}

pub fn code(catalog: &Path, context: &mut Context) -> Result<String, String> {
    let file: AssumptionsFile = read_toml(&catalog.join("assumptions.toml"))?;
    let rows = slice(&file.assumption, |Assumption { says, releases, needs, named, like, paths }| {
        let releases = set_code(context.releases.set(releases.as_deref().unwrap_or(".."))?);
        let named = named.as_deref().map_or(Ok("None".into()), arguments)?;
        let (needs, like) = (needs::code(needs, context)?, pattern::optional_code(like, context)?);
        Ok(format!(
            "Assumption{{says:{says:?},releases:{releases},needs:{needs},named:{named},like:{like},paths:{paths}}}"
        ))
    });
    Ok(format!(
        "pub static ASSUMPTIONS: &[Assumption] = {};\n",
        rows.map_err(|error| format!("assumptions.toml: {error}"))?
    ))
}

/// Reads `1`, `1..3` or `2..`.
fn arguments(range: &str) -> Result<String, String> {
    let (first, last) = range.split_once("..").unwrap_or((range, range));
    match (first.parse::<usize>(), if last.is_empty() { Ok(usize::from(u16::MAX)) } else { last.parse() }) {
        (Ok(first), Ok(last)) if (1..=last).contains(&first) => Ok(format!("Some({first}..{})", last + 1)),
        _ => Err(format!("`{range}` is no range of arguments")),
    }
}
