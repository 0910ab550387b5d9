//! Finds where a model uses what a change, an advisory or an assumption needs.

use smallvec::SmallVec;

use super::block::ServerBlock;
use super::condition::{arguments, candidates};
use super::directive::Line;
use super::whole::Model;
use crate::catalog::{Clause, Needs, Use};
use crate::release::Release;

type Lines<'a> = SmallVec<[Line<'a>; 2]>;

/// A model as one release reads it.
pub struct Survey<'m, 'a> {
    model: &'m Model<'a>,
    release: Release,
    /// The plugins of all blocks, and those that have an option anywhere. They rule out most needs without a search.
    plugins: u128,
    with_options: u128,
    has_other_schemes: bool,
}

impl<'m, 'a> Survey<'m, 'a> {
    pub fn new(model: &'m Model<'a>, release: Release) -> Self {
        let mut survey = Self { model, release, plugins: 0, with_options: 0, has_other_schemes: false };
        for server in &model.servers {
            survey.plugins |= server.plugins;
            survey.has_other_schemes |= server.keys().any(|key| !key.is_plain_dns());
            for (_, plugin) in server.stock().filter(|(directive, _)| !directive.options.is_empty()) {
                survey.with_options |= plugin.bit;
            }
        }
        survey
    }

    /// In each block that meets `needs`, the lines that meet its first clause. If that names none, the block's keys.
    pub fn lines(&self, needs: Needs) -> impl Iterator<Item = Line<'a>> {
        let servers = if needs.iter().all(|clause| self.file_allows(clause)) { &self.model.servers[..] } else { &[] };
        servers.iter().flat_map(move |server| self.in_block(needs, server))
    }

    pub fn first_line(&self, needs: Needs) -> Option<Line<'a>> {
        self.lines(needs).next()
    }

    fn file_allows(&self, clause: &Clause) -> bool {
        let may_occur = |one: &Use| match one {
            Use::Scheme(scheme) => self.has_other_schemes || scheme.name == "dns",
            Use::Line(plugin, line) if line.option.is_some() => self.with_options & plugin.bit != 0,
            Use::Line(plugin, _) | Use::Several(plugin) => self.plugins & plugin.bit != 0,
        };
        if !clause.uses.iter().any(may_occur) {
            return clause.is_negated;
        }
        let occurs = || self.model.servers.iter().any(|server| !self.meeting(clause, server).is_empty());
        !clause.anywhere || occurs() != clause.is_negated
    }

    fn in_block(&self, needs: Needs, server: &ServerBlock<'a>) -> Lines<'a> {
        let mut first = Lines::new();
        for clause in needs.iter().filter(|clause| !clause.anywhere) {
            let lines = self.meeting(clause, server);
            if lines.is_empty() != clause.is_negated {
                return Lines::new();
            }
            if first.is_empty() {
                first = lines;
            }
        }
        if first.is_empty() {
            // Lines that are meant for another file's block have no keys.
            let keys = Some(server.key_words).filter(|keys| !keys.is_empty());
            first.extend(keys.or(server.directives.first().map(|directive| directive.head)));
        }
        first
    }

    fn meeting(&self, clause: &Clause, server: &ServerBlock<'a>) -> Lines<'a> {
        let mut lines = Lines::new();
        for one in clause.uses {
            match one {
                Use::Scheme(scheme) => {
                    let key = server.keys().find(|key| key.scheme.name == scheme.name);
                    lines.extend(key.map(|key| std::slice::from_ref(key.word)));
                }
                Use::Several(plugin) => lines.extend(server.named(plugin.name).nth(1).map(|directive| directive.head)),
                Use::Line(plugin, pattern) if server.plugins & plugin.bit != 0 => {
                    for (directive, _) in server.stock().filter(|(_, used)| used.bit == plugin.bit) {
                        let fits = |line: &Line| pattern.args.matches(arguments(line)).contains(self.release);
                        lines.extend(candidates(pattern, plugin, directive).filter(fits));
                    }
                }
                Use::Line(..) => {}
            }
        }
        lines
    }
}
