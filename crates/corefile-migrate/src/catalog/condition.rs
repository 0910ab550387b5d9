//! Finds the lines of a stanza that a catalog condition is about.

use super::{Condition, LinePattern, Plugin};
use crate::engine::{Line, Server, Stanza};
use crate::release::Releases;

impl Condition {
    /// Each line that meets the condition, with the releases on which it does.
    pub fn lines<'s, 'a>(
        &'s self,
        plugin: &'s Plugin,
        stanza: &'s Stanza<'a>,
        server: &'s Server<'a>,
    ) -> impl Iterator<Item = (Line<'a>, Releases)> + 's {
        let mut around = None;
        self.line.candidates(plugin, stanza).filter_map(move |line| {
            let releases = self.line.args.matches(arguments(line));
            if releases.is_empty() {
                return None;
            }
            let releases = releases & *around.get_or_insert_with(|| self.around(plugin, stanza, server));
            (!releases.is_empty()).then_some((line, releases))
        })
    }

    /// The releases on which the rest of the stanza and of its server block fit. What is unseen may
    /// hold anything, so nothing counts as absent from it.
    fn around(&self, plugin: &Plugin, stanza: &Stanza, server: &Server) -> Releases {
        if self.beside.is_some_and(|name| !server.has(name))
            || self.not_beside.is_some_and(|name| server.has(name) || server.incomplete)
            || stanza.incomplete && !self.without.is_empty()
        {
            return Releases::NONE;
        }
        let mut releases = Releases::ALL;
        for pattern in self.with {
            let lines = pattern.candidates(plugin, stanza);
            releases &= lines.fold(Releases::NONE, |all, line| all | pattern.args.matches(arguments(line)));
        }
        for pattern in self.without {
            pattern.candidates(plugin, stanza).for_each(|line| releases &= !pattern.args.read(arguments(line)).whole);
        }
        releases
    }
}

impl LinePattern {
    fn candidates<'s, 'a>(&'s self, plugin: &'s Plugin, stanza: &'s Stanza<'a>) -> impl Iterator<Item = Line<'a>> + 's {
        let lines = if self.option.is_some() { &stanza.options } else { std::slice::from_ref(&stanza.head) };
        lines
            .iter()
            .copied()
            .filter(|line| self.option.is_none_or(|name| name == "*" || plugin.same_word(name, &line[0].value)))
    }
}

fn arguments<'a>(line: Line<'a>) -> impl ExactSizeIterator<Item = &'a str> {
    line[1..].iter().map(|word| &*word.value)
}
