//! Compiles catalog/rules: what a migration says and changes for one plugin.

use serde::Deserialize;

use crate::condition::Condition;
use crate::context::{Context, Evidence, slice};
use crate::pattern;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub struct RulesFile {
    #[serde(default)]
    rule: Vec<Rule>,
    #[serde(default)]
    pub split: Split,
    #[serde(default)]
    pub repeats: Repeats,
    #[serde(default)]
    pub transfers: Transfers,
    #[serde(default)]
    pub evidence: Evidence,
}

#[derive(Deserialize, Debug, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Safe,
    Review,
    Manual,
    Optional,
}

#[derive(Deserialize, Debug, Default)]
#[serde(rename_all = "kebab-case")]
pub enum Split {
    #[default]
    Copied,
    Left,
    ZonesFirst,
    ZonesAfterFile,
    Elsewhere,
}

#[derive(Deserialize, Debug, Default)]
#[serde(rename_all = "kebab-case")]
pub enum Repeats {
    #[default]
    Unrepaired,
    FirstWon,
    Pooled,
    PooledUpstreams,
}

#[derive(Deserialize, Debug, Default)]
#[serde(rename_all = "kebab-case")]
pub enum Transfers {
    #[default]
    AllLinesAllZones,
    LastLineForwardZones,
}

#[derive(Deserialize, Debug, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Purpose {
    Note,
    Warning,
    Repair,
    Deprecation,
    Default,
    Offer,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    code: String,
    is: Purpose,
    on: String,
    from: Option<String>,
    #[serde(flatten)]
    condition: Condition,
    #[serde(default)]
    renamed: bool,
    #[serde(default)]
    refused: bool,
    write: Option<String>,
    swap: Option<Swap>,
    add: Option<String>,
    add_plugin: Option<String>,
    grade: Option<Grade>,
    #[serde(default)]
    risky: bool,
    differs_on: Option<String>,
    says: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Swap {
    within: String,
    old: String,
    new: String,
}

impl RulesFile {
    pub fn code(&self, plugin: &str, context: &mut Context) -> Result<String, String> {
        slice(&self.rule, |rule| rule.code(plugin, context).map_err(|error| format!("rule {}: {error}", rule.code)))
    }
}

impl Rule {
    fn code(&self, plugin: &str, context: &mut Context) -> Result<String, String> {
        let Self { code, is, renamed, refused, write, add, add_plugin, risky, says, .. } = self;
        let edits = write.is_some() || self.swap.is_some() || add.is_some() || add_plugin.is_some();
        if edits == matches!(is, Purpose::Note | Purpose::Warning) || self.grade.is_some() != (*is == Purpose::Repair) {
            return Err("notes and warnings alone have no edit, and repairs alone have a grade".into());
        }
        if !says.ends_with('.') {
            return Err("`says` must be whole sentences".into());
        }
        let declared = context.codes.expression(code)?;
        if edits && !context.codes.has_fix(code) {
            return Err("it edits, so its code must be declared with `fix = true`".into());
        }
        let on = context.set_code(&Some(self.on.clone()))?;
        let from = match self.from.as_deref() {
            None => "None".into(),
            Some("other") => {
                format!("Some({})", crate::context::set_code(context.set("..")? & !context.set(&self.on)?))
            }
            Some(_) => format!("Some({})", context.set_code(&self.from)?),
        };
        let (condition, differs_on) = (self.condition.code(plugin, context)?, context.set_code(&self.differs_on)?);
        let swap = match &self.swap {
            Some(Swap { within, old, new }) => {
                format!("Some(Swap{{within:{},old:{old:?},new:{new:?}}})", pattern::code(within, context)?)
            }
            None => "None".into(),
        };
        let grade = self.grade.unwrap_or(Grade::Optional);
        Ok(format!(
            "Rule{{code:{declared},purpose:Purpose::{is:?},on:{on},from:{from},condition:{condition},renamed:{renamed},\
             refused:{refused},write:{write:?},swap:{swap},add:{add:?},add_plugin:{add_plugin:?},grade:Grade::{grade:?},risky:{risky},\
             differs_on:{differs_on},says:{says:?}}}"
        ))
    }
}
