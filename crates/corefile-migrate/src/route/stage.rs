//! What all handlers have in common: a directive's role, its zones and its `fallthrough`, as one release reads them.

use std::rc::Rc;

use corefile_syntax::Word;

use super::path::{Mark, Reply, SERVFAIL};
use super::walk::{Flow, Walk};
use super::zones::{Fit, Reader, Zones};
use crate::catalog::{Fact, Plugin, Role, ZoneArguments, facts};
use crate::model::{Directive, Line, ServerBlock};

#[derive(Clone)]
pub struct Stage<'m> {
    pub server: &'m ServerBlock<'m>,
    /// The block's first.
    pub log: Option<&'m Directive<'m>>,
    pub directive: &'m Directive<'m>,
    pub plugin: &'static Plugin,
    pub role: &'static Role,
    pub zones: Rc<Zones<'m>>,
    pub fallthrough: Option<Rc<Zones<'m>>>,
    /// The plugin of the next handler in the chain.
    pub next: Option<&'static Plugin>,
}

/// What the stages of a block share.
pub struct Shared<'m> {
    pub server: &'m ServerBlock<'m>,
    pub log: Option<&'m Directive<'m>>,
    pub zones: Rc<Zones<'m>>,
    pub root: Rc<Zones<'m>>,
}

impl<'m> Stage<'m> {
    pub fn read(directive: &'m Directive<'m>, plugin: &'static Plugin, shared: &Shared<'m>, reader: Reader) -> Self {
        let fallthrough = option(directive, plugin, "fallthrough", reader).map(|line| match &line[1..] {
            [] => shared.root.clone(),
            zones => Zones::read(values(zones), reader).into(),
        });
        let (role, zones) = (plugin.role(), zones(directive, plugin.role(), shared, reader));
        Self { server: shared.server, log: shared.log, directive, plugin, role, zones, fallthrough, next: None }
    }

    pub fn mark(&self) -> Mark<'m> {
        Mark::at(self.directive)
    }

    pub fn mark_at(&self, word: &'m Word<'m>) -> Mark<'m> {
        Mark { word, ..self.mark() }
    }

    pub fn records(&self) -> Reply<'m> {
        Reply::Records(self.role.source)
    }

    pub fn falls_through(&self, name: &str) -> bool {
        self.fallthrough.as_ref().is_some_and(|zones| zones.holds(name))
    }

    /// Ends a query for a name that the plugin lacks. Before the fact `replies` holds, it means NXDOMAIN but sends
    /// nothing, unless `log` does so in its place.
    pub fn miss(&self, replies: &Fact, walk: &mut Walk<'_, 'm>) -> Flow {
        let log = if walk.has(&facts::LOG_WRITES_ERRORS) { self.log } else { None };
        let reply = match log {
            _ if walk.has(replies) => SERVFAIL,
            Some(_) => Reply::Code("NXDOMAIN"),
            None => Reply::Silence,
        };
        if log.is_some_and(|log| log.args().first().is_some_and(|name| !name.is("."))) {
            walk.may_reply(self.mark(), Reply::Silence, &|| "`log` does not cover the name".into());
        }
        walk.miss(self.mark(), reply);
        self.unless_unseen_fallthrough(walk)
    }

    /// To be called after a reply for a name that does not fall through as far as the text shows.
    pub fn unless_unseen_fallthrough(&self, walk: &mut Walk<'_, 'm>) -> Flow {
        let fit = self.fallthrough.as_ref().map(|zones| zones.fit(&walk.question.name));
        if !self.directive.incomplete && !matches!(fit, Some(Fit::Unknown(_))) {
            return Flow::Ended;
        }
        walk.go_on_if(&|| format!("a variable or an unseen line lets `{}` fall through", self.plugin.name));
        Flow::NextLine
    }
}

pub fn values<'m>(words: &'m [Word<'m>]) -> impl Iterator<Item = &'m str> + Clone {
    words.iter().map(|word| &*word.value)
}

/// The last line of an option, if the release reads it.
pub fn option<'m>(directive: &Directive<'m>, plugin: &Plugin, name: &str, reader: Reader) -> Option<Line<'m>> {
    let line = directive.lines(name).next_back()?;
    plugin.option(name)?.releases.contains(reader.release).then_some(line)
}

fn zones<'m>(directive: &Directive<'m>, role: &Role, shared: &Shared<'m>, reader: Reader) -> Rc<Zones<'m>> {
    let args = directive.args();
    let after = |skipped: usize| match args.get(skipped..).unwrap_or_default() {
        [] => shared.zones.clone(),
        zones => Zones::read(values(zones), reader).into(),
    };
    let fields = |nth: usize| Zones::read(values(args).filter_map(|text| text.split(':').nth(nth)), reader).into();
    match role.zones {
        ZoneArguments::None if role.own_zones.is_empty() => shared.root.clone(),
        ZoneArguments::None => Zones::read(role.own_zones.iter().copied(), reader).into(),
        ZoneArguments::All => after(0),
        ZoneArguments::AfterFile => after(1),
        ZoneArguments::AfterType => after(2),
        ZoneArguments::First => match values(args).next() {
            Some(".") => shared.root.clone(),
            first => first.map(|zone| Zones::read_one(zone, reader)).unwrap_or_default().into(),
        },
        ZoneArguments::BeforeColon => fields(0),
        ZoneArguments::AfterColon => fields(1),
    }
}
