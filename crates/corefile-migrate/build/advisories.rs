//! Compiles catalog/advisories.toml: the published security flaws.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::context::{Context, set_code, slice};
use crate::files::read_toml;
use crate::needs;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advisories {
    checked: String,
    advisory: Vec<Advisory>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Advisory {
    id: String,
    aliases: Vec<String>,
    of: Origin,
    severity: Option<Severity>,
    releases: String,
    needs: Option<Vec<String>>,
    says: String,
    caveat: Option<String>,
    /// Only for an id that is no CVE.
    link: Option<String>,
    sources: Vec<String>,
    #[serde(rename = "commit")]
    _commit: Option<IgnoredAny>,
    example: Option<String>,
}

#[derive(Deserialize, Debug)]
#[serde(rename_all = "lowercase")]
enum Origin {
    Coredns,
    Go,
    Dependency,
}

#[derive(Deserialize, Debug)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Critical,
    High,
    Medium,
    Low,
}

impl Advisories {
    pub fn read(catalog: &Path) -> Result<Self, String> {
        read_toml(&catalog.join("advisories.toml"))
    }

    pub fn has(&self, id: &str) -> bool {
        self.advisory.iter().any(|advisory| advisory.id == id)
    }

    pub fn code(&self, context: &mut Context) -> Result<String, String> {
        let rows = slice(&self.advisory, |advisory| {
            advisory.code(context).map_err(|error| format!("advisories.toml: {}: {error}", advisory.id))
        })?;
        Ok(format!("pub static FLAWS: &[Flaw] = {rows};\npub const FLAWS_CHECKED: &str = {:?};\n", self.checked))
    }
}

impl Advisory {
    fn code(&self, context: &mut Context) -> Result<String, String> {
        let Self { id, of, link, .. } = self;
        if self.sources.is_empty() || self.needs.is_some() != self.example.is_some() {
            return Err("it must name its `sources`, and `needs` and `example` go together".into());
        }
        if id.starts_with("CVE-") == link.is_some() {
            return Err("an id that is no CVE needs a `link`, and no other takes one".into());
        }
        let releases = set_code(context.releases.set(&self.releases)?);
        let needs = needs::code(self.needs.as_deref().unwrap_or_default(), context)?;
        let severity = self.severity.as_ref().map_or("None".into(), |word| format!("Some(AdvisorySeverity::{word:?})"));
        let says = self.caveat.as_ref().map_or(self.says.clone(), |caveat| format!("{} {caveat}", self.says));
        Ok(format!(
            "Flaw{{id:{id:?},aliases:{:?},origin:Origin::{of:?},severity:{severity},releases:{releases},needs:{needs},\
             says:{says:?},link:{link:?}}}",
            self.aliases.join(" ")
        ))
    }
}
