//! Finds what each release refuses or misreads in a program, for all releases in one pass.

mod bind;
mod cursor;
mod directive;
mod explain;
mod expression;
mod irregular;
mod key;
mod listeners;
mod looping;
mod network;
mod problem;
mod selector;
mod stream;
mod zones;

pub use bind::{Addresses, bound_addresses};
use corefile_syntax::Word;
pub use explain::absence;
pub use key::Key;
pub use network::{Network, ReverseZone};
pub use problem::{Cause, Effect, Problem};

use crate::catalog::{plugin, spans};
use crate::engine::{Job, Program, is_masked};
use crate::release::{Release, Releases};
use crate::report::Compatibility;

/// Zones, addresses and upstreams can meet in pairs. This many pairs keep the work linear.
const BASE_COMPARISONS: usize = 250_000;
const COMPARISONS_PER_WORD: usize = 8;

pub fn check<'a>(program: &mut Program<'a>, sources: &'a [Vec<Word<'a>>], job: &'a Job<'a>) -> Checked<'a> {
    let watched = job.migration.as_ref().map_or(Releases::NONE, |migration| migration.from.into()) | job.to.into();
    let comparisons_left = Some(BASE_COMPARISONS + COMPARISONS_PER_WORD * program.words);
    let (fails, unknown) = (Releases::NONE, Releases::NONE);
    let mut checked = Checked { job, watched, fails, unknown, comparisons_left, problems: Vec::new() };
    for problem in std::mem::take(&mut program.problems) {
        checked.report(problem);
    }
    if !program.broken {
        directive::missing_imports(program, sources, &mut checked);
        let mut stream = Vec::new();
        for server in &program.servers {
            directive::check(server, &mut stream, &mut checked);
            key::check(server, &mut checked);
        }
        zones::check(program, &mut checked);
        listeners::check(program, &mut checked);
        looping::check(program, &mut checked);
        unclosed_imports(program, &mut checked);
    }
    templates(sources, &mut checked);
    variable_defaults(sources, &mut checked);
    variables(sources, &mut checked);
    unicode_classes(sources, &mut checked);
    // Forked readings, and the users of a snippet, each find the same problem.
    let identity = |problem: &Problem| (order(problem.head), problem.effect, order(problem.at), problem.cause.rank());
    checked.problems.sort_by_key(identity);
    checked.problems.dedup_by(|later, earlier| {
        let same = identity(later) == identity(earlier) && !matches!((&later.cause, &earlier.cause), (Cause::Said { message: a, .. }, Cause::Said { message: b, .. }) if a != b);
        earlier.releases |= if same { later.releases } else { Releases::NONE };
        same
    });
    checked
}

pub struct Checked<'a> {
    job: &'a Job<'a>,
    /// The source and the target. Problems of other releases count, but are not kept.
    watched: Releases,
    fails: Releases,
    unknown: Releases,
    /// None once they have run out.
    comparisons_left: Option<usize>,
    /// By line, and the gravest first.
    problems: Vec<Problem<'a>>,
}

impl<'a> Checked<'a> {
    pub fn compatibility(&self) -> Compatibility {
        Compatibility::new(self.fails, self.unknown)
    }

    /// The problems that `release` has with the line that `head` opens.
    pub fn on_line(&self, head: &Word, release: Release) -> impl Iterator<Item = &Problem<'a>> {
        let wanted = order(head);
        let problems = &self.problems[self.problems.partition_point(|problem| order(problem.head) < wanted)..];
        let on_line = problems.iter().take_while(move |problem| order(problem.head) == wanted);
        on_line.filter(move |problem| problem.releases.contains(release))
    }

    /// The gravest problem of each line on `release`: the others usually follow from it.
    pub fn worth_telling(&self, release: Release) -> impl Iterator<Item = &Problem<'a>> {
        let lines = self.problems.chunk_by(|a, b| order(a.head) == order(b.head));
        lines.filter_map(move |problems| problems.iter().find(|problem| problem.releases.contains(release)))
    }

    /// Whether `count` more comparisons may be made. If not, the verdict becomes `unknown`, with a finding at `at`.
    fn may_compare(&mut self, count: usize, at: &'a Word<'a>) -> bool {
        let Some(left) = self.comparisons_left else { return false };
        self.comparisons_left = left.checked_sub(count);
        if self.comparisons_left.is_none() {
            let message = "There are too many zones, addresses and upstreams to compare them all, so a clash or a \
                           forwarding loop may have been missed. Try the file on the target before you roll it out.";
            self.report(Problem::said(at, Effect::Unknown, "check-incomplete", message));
        }
        self.comparisons_left.is_some()
    }

    fn report(&mut self, mut problem: Problem<'a>) {
        if problem.effect == Effect::Conflict {
            let conditional = self.job.sources[problem.at.file as usize].conditional;
            problem.effect = if conditional { Effect::Unknown } else { Effect::Refused };
        }
        match problem.effect {
            Effect::Refused | Effect::Conflict => self.fails |= problem.releases,
            Effect::Unknown => self.unknown |= problem.releases,
            Effect::Misread => {}
        }
        if !(problem.releases & self.watched).is_empty() {
            self.problems.push(problem);
        }
    }
}

/// A block without braces does not end with the file that it is imported from.
fn unclosed_imports<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    for (server, next) in program.servers.iter().zip(program.servers.iter().skip(1)) {
        let unclosed = server.open.is_none() && server.close.is_none() && server.root == next.root;
        if let (true, Some(first), Some(zone)) = (unclosed, server.keys.first(), next.keys.first()) {
            let message = "This is imported outside any server block and has no braces, so CoreDNS takes the next \
                           block's zone for a plugin. Import it between a block's braces, or give it its own.";
            let effect = if plugin(&zone.value).is_some() { Effect::Unknown } else { Effect::Conflict };
            checked.report(Problem::said(first, effect, "import-outside-block", message));
        }
    }
}

/// Go has some two hundred names for `\p`, and more with each version.
fn unicode_classes<'a>(sources: &'a [Vec<Word<'a>>], checked: &mut Checked<'a>) {
    let is_rare = |rest: &str| {
        let name = rest.strip_prefix('{').map_or(rest.get(..1), |name| name.split('}').next());
        !"L Ll Lu M N Nd P S Z Arabic Cyrillic Greek Han Latin".split(' ').any(|known| Some(known) == name)
    };
    let with_escapes = sources.iter().zip(checked.job.sources).filter(|(_, source)| source.text.contains('\\'));
    for word in with_escapes.flat_map(|(words, _)| words) {
        // A Windows path is no regular expression.
        if !word.value.contains(":\\")
            && ["\\p", "\\P"].iter().any(|escape| word.value.split(escape).skip(1).any(is_rare))
        {
            let message = "The name of this Unicode class was not checked. CoreDNS stops if its Go does not know it.";
            checked.report(Problem::said(word, Effect::Unknown, "unicode-class", message));
        }
    }
}

/// One finding for each source that holds template expressions.
fn templates<'a>(sources: &'a [Vec<Word<'a>>], checked: &mut Checked<'a>) {
    for (words, source) in sources.iter().zip(checked.job.sources) {
        let masked = is_masked(source.text).then(|| words.iter().find(|word| is_masked(&word.value))).flatten();
        if let Some(at) = masked.or(words.first().filter(|_| source.conditional)) {
            let message = "This is a template. Its fixed lines were checked, but not what its expressions and conditions \
                           become. Render it and check the result to be sure.";
            checked.report(Problem::said(at, Effect::Unknown, "unrendered-template", message));
        }
    }
}

/// Old releases look for a variable's closing brace from the start of the word.
fn variables<'a>(sources: &'a [Vec<Word<'a>>], checked: &mut Checked<'a>) {
    let with_variables = sources.iter().zip(checked.job.sources).filter(|(_, source)| source.text.contains("{$"));
    for word in with_variables.flat_map(|(words, _)| words) {
        if word.value.split_once("{$").is_some_and(|(before, _)| before.contains('}')) {
            checked.report(Problem::in_span(word, Effect::Refused, &spans::VARIABLE_AFTER_BRACE));
        }
    }
}

/// Caddy 2 reads `{$NAME:default}`, and people expect it here.
fn variable_defaults<'a>(sources: &'a [Vec<Word<'a>>], checked: &mut Checked<'a>) {
    let has_default = |word: &&Word| {
        word.value.split("{$").skip(1).any(|rest| rest.split_once('}').is_some_and(|(name, _)| name.contains(':')))
    };
    let with_variables = sources.iter().zip(checked.job.sources).filter(|(_, source)| source.text.contains("{$"));
    for word in with_variables.flat_map(|(words, _)| words).filter(has_default) {
        let message = "CoreDNS has no defaults for variables. It takes all between `{$` and `}` for the name, so this is most likely empty. Delete the default, and set the variable.";
        checked.report(Problem::said(word, Effect::Unknown, "variable-default", message));
    }
}

fn order(word: &Word) -> (u32, usize) {
    (word.file, word.span().start)
}
