//! A fix as a value: why it is due, and the edits that make it.

use std::borrow::Cow;

use corefile_syntax::{Edit, Word};

use super::context::Goal;
use crate::catalog::{Code, Evidence, Grade, Plugin, Statement};
use crate::finding::{Finding, Severity};
use crate::query::Query;
use crate::release::Releases;

/// All the fixes of a migration may write this much. A network can be written out as 128 zones.
pub const MAX_WRITTEN_BYTES: usize = 16 << 20;

/// A repair that copies lines is left to the user past this, since its output grows faster than its input.
pub const MAX_COPIED_BYTES: usize = 1 << 20;

/// Why a repair is left to the user where its lines come from a snippet or a file.
pub const IMPORTED: &str =
    "It was left as it is, because it is imported and each block that imports it may need a different edit.";

pub struct Repair<'a> {
    /// Where its finding stands. All its edits are in this word's source.
    pub at: &'a Word<'a>,
    pub reason: Reason,
    pub grade: Grade,
    /// Whether it is applied when the user says nothing.
    pub is_wanted: bool,
    /// Each with the word that later findings in its text are to point at. None where only the user can make it.
    pub edits: Option<Vec<(Edit, &'a Word<'a>)>>,
    /// Sources that start with the edits but answer differently.
    pub differs_on: Releases,
    /// The first words of further lines whose problems it would end. If it is not applied, it speaks for them too.
    pub covers: Vec<&'a Word<'a>>,
    pub deletes_option: bool,
    /// It is due even on a line where another repair was left undone.
    pub is_independent: bool,
    /// The file starts without it, so it speaks for none of its line's problems.
    pub is_advice: bool,
    /// What the fix of advice edits. Two fixes of one thing must not be made in the same round.
    pub changes: Option<&'a Word<'a>>,
}

impl<'a> Repair<'a> {
    pub fn new(at: &'a Word<'a>, reason: Reason, grade: Grade, edits: Vec<Edit>) -> Self {
        Self::moving(at, reason, grade, edits.into_iter().map(|edit| (edit, at)).collect())
    }

    /// For edits that move or copy lines, each with the word that it brings along.
    pub fn moving(at: &'a Word<'a>, reason: Reason, grade: Grade, edits: Vec<(Edit, &'a Word<'a>)>) -> Self {
        Self {
            at,
            reason,
            grade,
            is_wanted: matches!(grade, Grade::Safe | Grade::Review),
            edits: Some(edits),
            differs_on: Releases::NONE,
            covers: Vec::new(),
            deletes_option: false,
            is_independent: false,
            is_advice: false,
            changes: None,
        }
    }

    /// A repair that is due but cannot be made, with the sentence that says why.
    pub fn by_hand(at: &'a Word<'a>, reason: Reason, why: &str) -> Self {
        Self { edits: None, ..Self::moving(at, reason.adding(why), Grade::Manual, Vec::new()) }
    }

    /// A warning about what the file does.
    pub fn advice(at: &'a Word<'a>, reason: Reason) -> Self {
        Self { edits: None, is_advice: true, ..Self::moving(at, reason, Grade::Manual, Vec::new()) }
    }

    /// Gives advice its fix, if there is one. `changes` opens the directive or the block that it edits.
    pub fn offering(self, edits: Option<Vec<Edit>>, changes: &'a Word<'a>) -> Self {
        let edits = edits.map(|edits| edits.into_iter().map(|edit| (edit, self.at)).collect());
        Self { edits, changes: Some(changes), ..self }
    }

    pub fn covering(self, heads: impl IntoIterator<Item = &'a Word<'a>>) -> Self {
        Self { covers: heads.into_iter().collect(), ..self }
    }

    pub fn written_bytes(&self) -> usize {
        self.edits.iter().flatten().map(|(edit, _)| edit.text.len()).sum()
    }
}

/// Collects repairs, and stops once they are more than a migration may write: the engine then refuses the call.
pub fn within_limit<'a>(repairs: impl Iterator<Item = Repair<'a>>) -> Vec<Repair<'a>> {
    let (mut collected, mut bytes) = (Vec::new(), 0);
    for repair in repairs {
        bytes += repair.written_bytes();
        collected.push(repair);
        if bytes > MAX_WRITTEN_BYTES {
            break;
        }
    }
    collected
}

/// The upstream change behind a repair or a note, in words.
pub struct Reason {
    pub code: Code,
    pub message: Cow<'static, str>,
    pub plugin: Option<&'static str>,
    pub option: Option<&'static str>,
    /// The releases on one side of the change.
    pub releases: Releases,
    pub evidence: &'static Evidence,
    pub query: Option<Box<Query>>,
}

impl Reason {
    /// For what is the same on every release.
    pub fn new(code: Code, message: impl Into<Cow<'static, str>>) -> Self {
        let (releases, evidence) = (Releases::ALL, &Evidence::NONE);
        Self { code, message: message.into(), plugin: None, option: None, releases, evidence, query: None }
    }

    pub fn of(statement: &'static Statement) -> Self {
        let Statement { fact, code, says } = statement;
        Self { releases: fact.releases, evidence: &fact.evidence, ..Self::new(*code, *says) }
    }

    pub fn in_plugin(
        plugin: &'static Plugin,
        releases: Releases,
        code: Code,
        message: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { plugin: Some(plugin.name), releases, evidence: &plugin.evidence, ..Self::new(code, message) }
    }

    pub fn shown_by(self, query: Query) -> Self {
        Self { query: Some(query.into()), ..self }
    }

    pub fn about(self, plugin: &'static str, option: Option<&'static str>) -> Self {
        Self { plugin: Some(plugin), option, ..self }
    }

    pub fn adding(self, sentence: &str) -> Self {
        Self { message: format!("{} {sentence}", self.message).into(), ..self }
    }

    pub fn into_finding(self, severity: Severity, goal: Goal) -> Finding {
        let release = self.releases.change_near(goal.to, goal.from);
        Finding {
            plugin: self.plugin.map(Cow::from),
            option: self.option.map(Cow::from),
            release,
            query: self.query,
            link: self.evidence.link_of_rule(release, self.code, self.option),
            ..Finding::unplaced(self.code, severity, self.message)
        }
    }
}
