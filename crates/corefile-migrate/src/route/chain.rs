//! A block's handlers in the order in which one release runs them.

use std::cell::OnceCell;
use std::rc::Rc;

use corefile_syntax::Order;
use rustc_hash::FxHashMap;

use super::handlers::{Handler, Renaming};
use super::path::{Mark, REFUSED, Reply, SERVFAIL, WordId};
use super::stage::{Shared, Stage};
use super::walk::{Flow, Walk};
use super::zones::{Fit, Reader, Zones};
use crate::catalog::{Acts, Choice, facts};
use crate::model::{Directive, ServerBlock, ancestors};

/// A longer chain gets an index, so that a query skips the lines for other zones.
const MAX_SCANNED: usize = 16;
/// A stage takes more memory than a query's step takes time.
const UNITS_PER_STAGE: usize = 32;

pub struct Chain<'m> {
    pub server: &'m ServerBlock<'m>,
    pub zones: Rc<Zones<'m>>,
    pub links: Vec<Link<'m>>,
    /// Plugins that no stock release has, and whose place in the order is therefore not known.
    pub strangers: Vec<&'m Directive<'m>>,
    pub view: Option<&'m Directive<'m>>,
    pub bind: Option<&'m Directive<'m>>,
    pub renaming: Renaming,
    /// Each directive's first link, by its name. Made when it is first needed.
    positions: OnceCell<FxHashMap<WordId, usize>>,
    /// For each zone, the positions of the links that take it.
    index: Option<FxHashMap<String, Vec<usize>>>,
}

pub struct Link<'m> {
    pub stage: Stage<'m>,
    pub handler: Handler<'m>,
    /// The position of the first link of the next plugin.
    next_plugin: usize,
}

impl<'m> Chain<'m> {
    pub fn new(server: &'m ServerBlock<'m>, root: &Rc<Zones<'m>>, reader: Reader) -> Self {
        let zones = match &server.keys[..] {
            [] => root.clone(),
            keys => Zones::read(keys.iter().map(|key| key.zone), reader).into(),
        };
        let shared = Shared { server, log: server.named("log").next(), zones: zones.clone(), root: root.clone() };
        let handlers = server.stock().filter(|(_, plugin)| plugin.role().acts != Acts::Never);
        let mut written: Vec<_> = handlers.collect();
        // The plugins that the release lacks all come last.
        written.order_by_cached_key(|(_, plugin)| plugin.rank(reader.release));

        let mut links: Vec<Link> = Vec::with_capacity(written.len());
        for of_plugin in written.chunk_by(|(_, one), (_, other)| one.bit == other.bit) {
            let stages = of_plugin.iter().map(|&(directive, plugin)| Stage::read(directive, plugin, &shared, reader));
            let stages = in_order_of_choice(stages.collect(), reader);
            let next_plugin = links.len() + stages.len();
            for stage in stages {
                if let Some(previous) = links.last_mut() {
                    previous.stage.next = Some(stage.plugin);
                }
                links.push(Link { handler: Handler::read(&stage, reader), stage, next_plugin });
            }
        }
        reader.budget.spend(links.len());
        let strangers = server.directives.iter().filter(|directive| directive.plugin.is_none()).collect();
        let index = (links.len() > MAX_SCANNED).then(|| index(&links, reader));
        let renaming = links.iter().map(|link| link.handler.renaming(&link.stage)).max().unwrap_or_default();
        let (view, bind) = (server.named("view").next(), server.named("bind").next());
        Self { server, zones, links, strangers, view, bind, renaming, positions: OnceCell::new(), index }
    }

    pub fn serve(&self, walk: &mut Walk<'_, 'm>) -> Flow {
        self.unseen(walk);
        let mut position = self.next_link(0, walk);
        while let Some(link) = self.links.get(position) {
            if !walk.budget.spend(1) {
                return walk.reply(None, Reply::Unknown);
            }
            position = match link.serve(&self.zones, walk) {
                Flow::NextLine => self.next_link(position + 1, walk),
                Flow::NextPlugin => self.next_link(link.next_plugin, walk),
                Flow::Ended => return Flow::Ended,
            };
        }
        self.end(walk)
    }

    /// Whether all that the block does can be seen.
    pub fn is_whole(&self) -> bool {
        self.strangers.is_empty() && !self.server.incomplete
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty() && self.is_whole()
    }

    pub fn link_of(&self, directive: &Directive) -> Option<&Link<'m>> {
        let numbered =
            || self.links.iter().enumerate().rev().map(|(at, link)| (WordId::of(link.stage.directive.name()), at));
        let positions = self.positions.get_or_init(|| numbered().collect());
        positions.get(&WordId::of(directive.name())).map(|&position| &self.links[position])
    }

    fn unseen(&self, walk: &mut Walk<'_, 'm>) {
        for &stranger in self.strangers.iter().take_while(|_| walk.budget.spend(1)) {
            let at = Mark::at(stranger);
            walk.tell(at, "No stock release has this plugin, so when it runs and what it does are not known.");
            walk.may_reply(at, Reply::Unknown, &|| format!("the unknown plugin `{}` takes the query", at.plugin()));
        }
        if self.server.incomplete {
            walk.may_reply(None, Reply::Unknown, &|| {
                "a line that a missing import or a templating tool adds takes the query".into()
            });
        }
    }

    /// The first link from `position` on that may take the name. A trace shows them all.
    fn next_link(&self, position: usize, walk: &Walk) -> usize {
        let (Some(index), false) = (&self.index, walk.is_trace()) else { return position };
        let lists = ancestors(&walk.question.name).filter_map(|zone| index.get(zone));
        let firsts = lists.filter_map(|list| list.get(list.partition_point(|&other| other < position)));
        firsts.min().copied().unwrap_or(self.links.len())
    }

    fn end(&self, walk: &mut Walk<'_, 'm>) -> Flow {
        // What is unseen is there to answer something.
        if !self.is_whole() {
            walk.reply(self.strangers.first().map(|stranger| Mark::at(stranger)), Reply::Unknown);
            walk.go_on_if(&|| "the unknown plugin or line passes the query on".into());
        }
        let Some(Link { stage: last, .. }) = self.links.last() else {
            // Older releases look for handlers only where the root zone is the last resort.
            let is_last_resort = self.zones.has("") && !walk.question.name.is_empty();
            let refuses = self.is_whole() && (walk.has(&facts::EMPTY_BLOCK_REFUSES) || is_last_resort);
            return walk.reply(None, if refuses { REFUSED } else { SERVFAIL });
        };
        let is_last_plugin = |at: &Mark| at.plugin() == last.plugin.name;
        let refusing = match walk.path.marks.last().is_some_and(is_last_plugin) {
            true => last.role.refuses_after_passing,
            false => last.role.refuses_other_zones,
        };
        if refusing.contains(walk.release) {
            walk.tell(last.mark(), "As the last plugin, it refuses a name for which it has no zone.");
            return walk.reply(last.mark(), REFUSED);
        }
        walk.reply(None, SERVFAIL)
    }
}

impl<'m> Link<'m> {
    fn serve(&self, of_block: &Rc<Zones<'m>>, walk: &mut Walk<'_, 'm>) -> Flow {
        let (stage, handler) = (&self.stage, &self.handler);
        if matches!(handler, Handler::Passes) {
            return handler.serve(stage, None, walk);
        }
        match stage.zones.fit(&walk.question.name) {
            Fit::Inside(zone) => handler.serve(stage, Some(zone), walk),
            Fit::Outside => handler.serve(stage, None, walk),
            // The query would not be in the block otherwise.
            Fit::Unknown(variable) if Rc::ptr_eq(&stage.zones, of_block) => handler.serve(stage, Some(variable), walk),
            Fit::Unknown(variable) => {
                let when = || format!("the zone `{variable}` holds the name");
                walk.supposing(&when, &mut |walk| handler.serve(stage, Some(variable), walk));
                walk.say(stage.mark(), &|| format!("It takes the query if {}.", when()));
                Flow::NextLine
            }
        }
    }
}

/// The stages of one plugin, arranged so that the first that takes a name is the one that the plugin would choose.
fn in_order_of_choice<'m>(mut stages: Vec<Stage<'m>>, reader: Reader) -> Vec<Stage<'m>> {
    let Some(choice) = stages.get(1).map(|stage| stage.role.repeats) else { return stages };
    match choice {
        Choice::InOrder => return stages,
        Choice::First => return stages.drain(..1).collect(),
        Choice::Last => return stages.split_off(stages.len() - 1),
        Choice::Longest => {}
        Choice::Merged => {
            stages.reverse();
            let fallthrough = stages.iter().find_map(|stage| stage.fallthrough.clone());
            stages.iter_mut().for_each(|stage| stage.fallthrough.clone_from(&fallthrough));
        }
    }
    let mut by_zone = Vec::new();
    for stage in stages {
        let zones = stage.zones.names();
        if stage.zones.unknown.is_none() && zones.len() > 1 && reader.budget.spend(UNITS_PER_STAGE * zones.len()) {
            by_zone.extend(zones.iter().map(|zone| Stage { zones: Zones::one(zone.clone()).into(), ..stage.clone() }));
        } else {
            by_zone.push(stage);
        }
    }
    // A zone from a variable may be the longest.
    by_zone.order_by_key(|stage| match (stage.zones.unknown, stage.zones.names()) {
        (None, [zone]) => usize::MAX - zone.len(),
        _ => 0,
    });
    by_zone
}

fn index(links: &[Link], reader: Reader) -> FxHashMap<String, Vec<usize>> {
    let mut index = FxHashMap::<String, Vec<usize>>::default();
    for (position, Link { stage, handler, .. }) in links.iter().enumerate() {
        let mut add = |zone: &str| index.entry(zone.into()).or_default().push(position);
        match handler {
            Handler::Passes => {}
            Handler::Rewrite(rewrite) => add(rewrite.names().map_or("", |names| names.zone())),
            _ if stage.zones.unknown.is_some() || handler.looks_past_zones(stage) => add(""),
            _ if reader.budget.spend(stage.zones.names().len()) => {
                stage.zones.names().iter().for_each(|zone| add(zone))
            }
            _ => {}
        }
    }
    index
}
