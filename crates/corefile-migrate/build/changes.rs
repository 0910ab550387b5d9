//! Compiles catalog/changes: what each release does differently, and the ledger of its notes.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::advisories::Advisories;
use crate::codes::{Codes, Declaration};
use crate::context::{Context, link, slice};
use crate::files::{file_stems, read_toml};
use crate::needs;

/// By the release whose notes they come from.
pub struct Changes(BTreeMap<String, ChangesFile>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChangesFile {
    #[serde(default)]
    change: Vec<Change>,
    ledger: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    code: String,
    is: Nature,
    releases: String,
    impact: Impact,
    impact_back: Option<Impact>,
    #[serde(default)]
    topic: Topic,
    needs: Vec<String>,
    summary: String,
    detail: Option<String>,
    undo: Option<String>,
    commit: Option<String>,
    pull: Option<u32>,
    /// The tests migrate it.
    #[serde(rename = "example")]
    _example: IgnoredAny,
    #[serde(rename = "ran")]
    _ran: Option<IgnoredAny>,
}

#[derive(Deserialize, Debug, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Nature {
    Change,
    Regression,
    Fix,
}

#[derive(Deserialize, Debug, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Impact {
    High,
    Medium,
    Low,
}

#[derive(Deserialize, Debug, Default, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Topic {
    #[default]
    Behaviour,
    Metrics,
    Security,
}

impl Changes {
    pub fn read(catalog: &Path) -> Result<Self, String> {
        let read =
            |release: String| Ok((release.clone(), read_toml(&catalog.join(format!("changes/{release}.toml")))?));
        file_stems(&catalog.join("changes"))?.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    /// Each change has a code of its own, whose summary and explanation are its message too.
    pub fn declare(&self, codes: &mut Codes) -> Result<(), String> {
        self.all().try_for_each(|change @ Change { code, topic, summary, .. }| {
            codes.declare(code, &format!("{topic:?}").to_lowercase(), Declaration::new(summary, change.explanation()))
        })
    }

    pub fn check_ledgers(&self, codes: &Codes, advisories: &Advisories) -> Result<(), String> {
        for (release, file) in &self.0 {
            for (entry, disposition) in &file.ledger {
                let is_sound = match disposition.split_once(' ') {
                    Some(("told", told)) => told.split(", ").all(|code| codes.expression(code).is_ok()),
                    Some(("advisory", ids)) => ids.split(", ").all(|id| advisories.has(id)),
                    Some(("repeats", other)) => other != release && self.disposes_of(other, entry),
                    Some(("grammar:" | "unnoticed:", why)) => !why.is_empty(),
                    _ => false,
                };
                if !is_sound {
                    return Err(format!("changes/{release}.toml: {entry}: `{disposition}` is no disposition"));
                }
            }
        }
        Ok(())
    }

    pub fn code(&self, context: &mut Context) -> Result<String, String> {
        let rows = slice(self.all(), |change| {
            change.code(context).map_err(|error| format!("the change {}: {error}", change.code))
        })?;
        Ok(format!("pub static BEHAVIOURS: &[Behaviour] = {rows};\n"))
    }

    fn all(&self) -> impl Iterator<Item = &Change> {
        self.0.values().flat_map(|file| &file.change)
    }

    fn disposes_of(&self, release: &str, entry: &str) -> bool {
        let disposition = self.0.get(release).and_then(|file| file.ledger.get(entry));
        disposition.is_some_and(|disposition| !disposition.starts_with("repeats "))
    }
}

impl Change {
    /// A dashboard breaks either way. Other old behaviour was lived with, and a fault is gladly left behind.
    fn usual_impact_back(&self) -> Impact {
        match (&self.is, &self.topic, self.impact) {
            (Nature::Change, Topic::Metrics, impact) => impact,
            (Nature::Change, _, Impact::High) => Impact::Medium,
            _ => Impact::Low,
        }
    }

    fn explanation(&self) -> Option<String> {
        [&self.detail, &self.undo].into_iter().flatten().cloned().reduce(|all, next| format!("{all} {next}"))
    }

    fn code(&self, context: &mut Context) -> Result<String, String> {
        let Self { is, impact, .. } = self;
        if *impact != Impact::Low && self.detail.is_none() {
            return Err("it is not folded, so its `detail` must say who is hit".into());
        }
        if self.impact_back.is_some() && *is != Nature::Change {
            return Err("leaving a fault is always folded, so it takes no `impact_back`".into());
        }
        let link = match (&self.commit, self.pull) {
            (Some(commit), None) => link(&self.code, commit)?,
            (None, Some(number)) => link(&self.code, &format!("#{number}"))?,
            _ => return Err("it needs either `commit` or `pull`".into()),
        };
        let mut needs = self.needs.clone();
        needs.extend((self.topic == Topic::Metrics).then(|| "anywhere prometheus".into()));
        let releases = context.releases.set(&self.releases)?;
        let (first, last) = (releases.trailing_zeros(), releases.ilog2());
        if releases.count_ones() != last - first + 1 {
            return Err("its releases must be one range".into());
        }
        Ok(format!(
            "Behaviour{{code:{},nature:Nature::{is:?},first:Release::at({first}),last:Release::at({last}),\
             impact:Impact::{impact:?},impact_back:Impact::{:?},needs:{},link:{link:?},summary:{:?},explanation:{:?}}}",
            context.codes.expression(&self.code)?,
            self.impact_back.unwrap_or(self.usual_impact_back()),
            needs::code(&needs, context)?,
            self.summary,
            self.explanation(),
        ))
    }
}
