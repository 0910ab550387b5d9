//! Reads all uses of one plugin in a server block as its setup code does: as one stream of words.
//!
//! A reading stands for a set of releases. Where some of them would move the cursor differently, the
//! set forks and those are read again later, so most streams are read just once.

use corefile_syntax::Word;

use super::checked::Checked;
use super::cursor::Cursor;
use super::keys;
use super::problem::{Cause, Effect, Problem};
use crate::catalog::{Code, Pattern, Plugin, Refusal, Skip, facts, is_masked, is_variable};
use crate::release::Releases;

pub fn check<'a>(plugin: &'static Plugin, words: &[&'a Word<'a>], checked: &mut Checked<'a>) {
    let mut unread = plugin.releases;
    while !unread.is_empty() {
        let cursor = Cursor::new(words);
        let mut reading = Reading {
            plugin,
            cursor,
            checked,
            releases: unread,
            head: words[0],
            leftover: None,
            options_seen: 0,
            entries_ended: Releases::NONE,
            refused: Releases::NONE,
        };
        reading.stream();
        unread = unread - reading.releases;
    }
}

struct Reading<'r, 'a> {
    plugin: &'static Plugin,
    cursor: Cursor<'r, 'a>,
    checked: &'r mut Checked<'a>,
    /// The releases that have read everything so far alike.
    releases: Releases,
    head: &'a Word<'a>,
    /// The first word that was taken for a further use of the plugin without being one.
    leftover: Option<&'a Word<'a>>,
    /// The options met in this directive: one bit for each, by its index.
    options_seen: u64,
    /// The releases that take no more entries, in this directive or a later one.
    entries_ended: Releases,
    /// The releases that have refused something in this directive.
    refused: Releases,
}

impl<'r, 'a> Reading<'r, 'a> {
    fn stream(&mut self) {
        let mut first = true;
        while let Some(word) = self.cursor.next() {
            if word.is(self.plugin.name) {
                (self.head, self.leftover) = (word, None);
            } else if self.leftover.is_none() {
                (self.head, self.leftover) = (word, Some(word));
                self.report(word, Releases::ALL, Effect::Misread, Cause::Leftover);
            }
            if self.leftover.is_some() && self.plugin.skips_stray_words {
                continue;
            }
            if !first {
                if self.fork(self.plugin.first_only) {
                    self.report(word, Releases::ALL, Effect::Misread, Cause::Repeated);
                    continue;
                }
                self.report(word, self.plugin.once, Effect::Conflict, Cause::Repeated);
                if self.leftover.is_some() {
                    self.doubt_required_options(word);
                }
            }
            self.directive(word);
            first = self.plugin.first_use_needs_option && self.options_seen == 0;
        }
    }

    /// Conditions see only whole directives, so they cannot tell that a stray use lacks an option that the plugin needs.
    fn doubt_required_options(&mut self, stray: &'a Word<'a>) {
        for Refusal { releases, condition, .. } in self.plugin.refusals {
            if condition.line.option.is_none() && !condition.without.is_empty() {
                self.report(stray, *releases, Effect::Unknown, Cause::Leftover);
            }
        }
    }

    fn directive(&mut self, name: &'a Word<'a>) {
        let plugin = self.plugin;
        self.refused = Releases::NONE;
        let args = self.cursor.arguments();
        let open = self.cursor.peek_argument();
        if open.is_some() && args.len() < 2 && self.fork(plugin.block_joined) {
            let joined: Vec<_> =
                args.iter().copied().chain(std::iter::from_fn(|| self.cursor.next_in_block())).collect();
            return self.arguments(name, plugin.args, &joined);
        }
        self.arguments(name, plugin.args, args);
        let Some(open) = self.cursor.peek_argument().filter(|word| word.is("{")) else { return };
        if plugin.block_unread.is_some_and(|pattern| self.fork(pattern.read(values(args)).whole)) {
            // A block in the place of the arguments is one fault, not two.
            if args.is_empty() && (self.releases - self.refused).is_empty() {
                self.cursor.recover();
            }
            return;
        }
        self.options_seen = 0;
        let mut empty = true;
        while let Some(word) = self.cursor.next_in_block() {
            if self.cursor.at_line_start() && self.leftover.is_none() {
                self.head = word;
            }
            self.option(word);
            empty = false;
        }
        // An option took the `}` for an argument, and older releases read the last word again and again.
        if let Some(word) = self.cursor.dangling() {
            self.report(word, facts::LAST_WORD_REREAD.releases - self.refused, Effect::Refused, Cause::Leftover);
        }
        // The options of a block that is not empty are refused one by one, which tells more.
        if empty {
            self.head = self.leftover.unwrap_or(open);
            self.report(open, plugin.block_refused, Effect::Refused, Cause::Leftover);
        }
    }

    fn option(&mut self, word: &'a Word<'a>) {
        let plugin = self.plugin;
        let index = plugin.options.iter().position(|option| plugin.same_word(option.name, &word.value));
        let lacking = index.map_or(Releases::ALL, |index| !plugin.options[index].releases);
        if index.is_none() && is_variable(&word.value) {
            if plugin.entry.is_none() && !is_masked(&word.value) {
                let message =
                    format!("`{}` names an option only at run time, so the line was not checked.", word.value);
                self.checked.report(Problem::new(word, Effect::Unknown, Code::VariableName, message));
            }
            return self.cursor.recover();
        }
        if !(lacking & self.releases).is_empty() {
            let tolerant = if plugin.entry.is_some() { Releases::ALL } else { plugin.unknown_ignored };
            if self.fork(tolerant & (lacking - self.entries_ended)) {
                return self.unlisted(word);
            }
            self.report(word, lacking, Effect::Refused, Cause::Option);
        }
        let Some(index) = index else { return self.cursor.recover() };
        let option = &plugin.options[index];
        let bit = 1 << index;
        if option.once && self.options_seen & bit != 0 {
            let message = format!("`{}` may be given only once. Keep one line.", option.name);
            let problem = Problem::new(word, Effect::Conflict, Code::OptionRepeated, message);
            self.checked.report(problem.in_plugin(plugin, self.releases));
        }
        self.options_seen |= bit;
        let args = self.cursor.arguments();
        if plugin.entries_end_at == Some(option.name) {
            let dropping = args.iter().map(|zone| keys::dropping(&zone.value)).reduce(|all, more| all & more);
            self.entries_ended = !dropping.unwrap_or(Releases::NONE);
        }
        self.arguments(word, option.args, args);
    }

    /// A line that is no option here, in a plugin that takes it for an entry or passes over it.
    fn unlisted(&mut self, word: &'a Word<'a>) {
        let plugin = self.plugin;
        let mut ignored = plugin.unknown_ignored;
        if let Some(entry) = plugin.entry {
            let args = self.cursor.arguments();
            if entry.read(std::iter::once(&*word.value).chain(values(args))).whole == Releases::ALL || masked(args) {
                return;
            }
        } else if plugin.skips == Skip::Pair {
            // Whatever its name, the option is read as `transfer` is.
            match (self.cursor.peek_argument(), plugin.option("transfer")) {
                (Some(next), Some(transfer)) if next.is("to") => {
                    let args = self.cursor.arguments();
                    self.arguments(word, transfer.args, args);
                }
                (Some(next), _) if !next.is("from") => drop(self.cursor.next()),
                _ => ignored = Releases::NONE,
            }
        }
        self.report(word, ignored, Effect::Misread, Cause::Option);
        self.report(word, !ignored, Effect::Refused, Cause::Option);
    }

    fn arguments(&mut self, name: &'a Word<'a>, pattern: &'static Pattern, args: &[&'a Word<'a>]) {
        let reading = pattern.read(values(args));
        if (self.releases - reading.whole).is_empty() || masked(args) {
            return;
        }
        if self.fork(reading.stopped) {
            return self.cursor.unread(args.len() - reading.taken);
        }
        let refusing = self.releases - reading.whole;
        let words = if (refusing & self.checked.watched).is_empty() { Vec::new() } else { args.to_vec() };
        self.report(name, refusing, Effect::Refused, Cause::Arguments { pattern, words });
    }

    /// Whether this reading goes on as the releases in `set` do. The others are left to another.
    fn fork(&mut self, set: Releases) -> bool {
        let takes = !(self.releases & set).is_empty();
        if takes {
            self.releases &= set;
        }
        takes
    }

    fn report(&mut self, at: &'a Word<'a>, releases: Releases, effect: Effect, cause: Cause<'a>) {
        let releases = releases & self.releases;
        if releases.is_empty() {
            return;
        }
        if effect == Effect::Refused {
            self.refused |= releases;
        }
        // Whatever goes wrong after a leftover word is that word's fault.
        let (at, cause) = self.leftover.map_or((at, cause), |leftover| (leftover, Cause::Leftover));
        self.checked.report(Problem { head: self.head, ..Problem::of(self.plugin, at, releases, effect, cause) });
    }
}

fn values<'w>(words: &'w [&'w Word<'w>]) -> impl Iterator<Item = &'w str> {
    words.iter().map(|word| &*word.value)
}

fn masked(words: &[&Word]) -> bool {
    values(words).any(is_masked)
}
