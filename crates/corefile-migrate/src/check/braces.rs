//! Syntax errors, and the misplaced braces that CoreDNS's parser reads past and then trips over somewhere else.

use corefile_syntax::{ErrorKind, Word, brace_slips};
use rustc_hash::FxHashMap;

use super::checked::Checked;
use super::problem::{Cause, Effect, Problem};
use crate::catalog::{Code, plugin};
use crate::model::{Directive, Model, ServerBlock, SourceId};
use crate::release::Releases;

pub fn syntax_errors<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    for &(at, kind) in &model.syntax_errors {
        checked.report(problem(at, kind));
        checked.has_syntax_error = true;
    }
}

/// Where a release stops after a misplaced brace, the brace is the one problem worth telling, and nothing is edited.
pub fn blame_slips<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    let mut damages = FxHashMap::<SourceId, Damage>::default();
    let is_lopsided =
        |server: &&ServerBlock| server.open.is_some() != server.close.is_some() || spare_brace(server).is_some();
    for server in model.servers.iter().filter(is_lopsided) {
        let Some(first) = server.key_words.first().or(server.open) else { continue };
        damages.entry(SourceId::of(first)).or_insert_with(|| Damage::new(model, first)).add(server);
    }
    damages.retain(|_, damage| !damage.slips.is_empty());
    for problem in &checked.problems {
        if let Some(damage) = damages.get_mut(&SourceId::of(problem.at)).filter(|damage| damage.explains(problem)) {
            damage.stops |= problem.releases;
        }
    }
    for problem in &mut checked.problems {
        if let Some(damage) = damages.get(&SourceId::of(problem.at)).filter(|damage| damage.hides(problem.at)) {
            problem.releases &= !damage.releases();
        }
    }
    for damage in damages.into_values() {
        let releases = damage.releases();
        checked.derailed |= releases;
        if damage.is_glued() {
            // A release that starts reads the blocks in another way than they were meant, so no edit is safe there either.
            checked.derailed = Releases::ALL;
            let warning = problem(damage.slips[0].at, ErrorKind::GluedBrace);
            checked.report(Problem { releases: !releases, effect: Effect::Misread, ..warning });
        }
        damage.slips.into_iter().for_each(|slip| checked.report(Problem { releases, ..slip }));
    }
}

/// The misplaced braces of one source.
struct Damage<'a> {
    slips: Vec<Problem<'a>>,
    /// Where the first block that they disturb starts.
    start: usize,
    /// The releases that refuse something after the first of them.
    stops: Releases,
    is_certain: bool,
}

impl<'a> Damage<'a> {
    fn new(model: &Model<'a>, first: &'a Word<'a>) -> Self {
        let text = &model.texts[SourceId::of(first)];
        let word_at = |offset| &text.words[text.words.partition_point(|word| word.span().end <= offset)];
        let found = brace_slips(text.text, &text.words);
        let slips = found.iter().map(|slip| problem(word_at(slip.span.start), slip.kind)).collect();
        Self { slips, start: first.span().start, stops: Releases::NONE, is_certain: false }
    }

    /// Takes in a block whose braces do not pair up.
    fn add(&mut self, server: &ServerBlock<'a>) {
        // A brace that is glued to a key has a finding of its own, with a fix.
        if self.slips.first().is_some_and(|slip| server.key_words.iter().any(|key| std::ptr::eq(key, slip.at))) {
            self.slips.clear();
        } else if self.slips.is_empty() {
            self.slips.extend(without_indentation(server));
        }
        // A zone that is read as a plugin stops every release, whatever is known of the build.
        self.is_certain |= !self.slips.is_empty() && server.directives.iter().any(is_zone);
    }

    fn reaches(&self, word: &Word) -> bool {
        let slip = self.slips[0].at;
        word.span().start >= slip.span().start || self.is_glued() && slip.continues(word)
    }

    fn is_glued(&self) -> bool {
        matches!(self.slips[0].cause, Cause::Worded { code: Code::BraceGlued, .. })
    }

    /// Whether the problem stops its releases, and the slip is the likely cause.
    fn explains(&self, problem: &Problem) -> bool {
        // After a glued `{` options are read as plugins, and such a name is no external plugin.
        let is_stray_option = self.is_glued() && matches!(problem.cause, Cause::Foreign);
        self.reaches(problem.at) && (problem.effect == Effect::Refused || is_stray_option)
    }

    /// The problems before the slip stand, but for those of the block's own brace.
    fn hides(&self, word: &Word) -> bool {
        self.is_certain || self.reaches(word) || word.is("{") && word.span().start >= self.start
    }

    fn releases(&self) -> Releases {
        if self.is_certain { Releases::ALL } else { self.stops }
    }
}

/// Where the layout tells nothing, the catalog may: a plugin among the options of another, or a zone among plugins.
fn without_indentation<'a>(server: &ServerBlock<'a>) -> Option<Problem<'a>> {
    let has_zone = server.directives.iter().any(is_zone);
    if let Some(spare) = spare_brace(server) {
        let message = "This `}` closes nothing. Delete it, or add the `{` that it belongs to.";
        return has_zone.then(|| Problem::new(spare, Effect::Conflict, Code::SyntaxError, message));
    }
    let (Some(open), None) = (server.open, server.close) else { return None };
    match server.directives.iter().find(|directive| swallows_plugin(directive)) {
        Some(directive) => Some(problem(directive.name(), ErrorKind::UnclosedBlock)),
        None => has_zone.then(|| problem(open, ErrorKind::UnclosedBrace)),
    }
}

fn swallows_plugin(directive: &Directive) -> bool {
    let Some(host) = directive.plugin else { return false };
    directive.options.iter().any(|line| plugin(&line[0].value).is_some() && host.option(&line[0].value).is_none())
}

fn spare_brace<'a>(server: &ServerBlock<'a>) -> Option<&'a Word<'a>> {
    server.key_words.iter().find(|key| key.is("}"))
}

fn is_zone(directive: &Directive) -> bool {
    directive.plugin.is_none() && directive.name().value.contains(['.', ':', '('])
}

fn problem<'a>(at: &'a Word<'a>, kind: ErrorKind) -> Problem<'a> {
    let code = if kind == ErrorKind::GluedBrace { Code::BraceGlued } else { Code::SyntaxError };
    Problem::new(at, Effect::Conflict, code, kind.to_string())
}
