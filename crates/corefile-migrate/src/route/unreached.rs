//! Finds the lines that the queries which they are meant for never reach.
//!
//! Every line's aims are followed through the model. A line that none of them touches is unreached, provided that what
//! stops them is sure to stop all such queries. Where that is in doubt, the line counts as reached.

use corefile_syntax::Word;
use rustc_hash::{FxHashMap, FxHashSet};

use super::aims::{Aim, Claim, Target, aims};
use super::chain::Chain;
use super::handlers::{Handler, Renaming};
use super::listeners::{BlockId, Socket};
use super::name::{Question, normal};
use super::path::{Effect, Mark, Path, Reply, WordId};
use super::probe::Probe;
use super::router::{Router, Turn};
use crate::catalog::{Acts, plugin};
use crate::model::Key;

pub struct Unreached<'m> {
    /// The plugin, the entry or the policy.
    pub at: Mark<'m>,
    pub obstacle: Obstacle<'m>,
    /// A query that shows it.
    pub probe: Probe<'m>,
    /// The zone whose queries are kept from the line, unless it is meant for single names.
    pub zone: Option<String>,
    /// How many more lines or entries the same obstacle keeps queries from.
    pub others: usize,
}

/// What keeps a query from a line, from the nearest to the farthest.
#[derive(Clone, Copy)]
pub enum Obstacle<'m> {
    /// A plugin that lacks the name, and replies so instead of falling through.
    Miss(Mark<'m>, Reply<'m>),
    Line(Mark<'m>),
    /// An entry's name is outside the zones of its own plugin.
    OwnZones,
    /// The block with this key.
    Block(&'m Word<'m>),
    NoBlock,
}

/// Only the lines of blocks that are `judged` can be found wanting.
pub fn unreached<'m>(router: &Router<'m>, judged: &dyn Fn(BlockId) -> bool) -> Vec<Unreached<'m>> {
    let mut search = Search { router, reached: FxHashSet::default(), failed: Vec::new() };
    for block in router.blocks().take_while(|_| !router.is_exhausted()) {
        let chain = router.chain(block);
        let is_judged = judged(block) && !chain.server.conditional && chain.zones.unknown.is_none();
        let needed = plugins_needed(chain);
        for aim in aims(chain, &router.budget).into_iter().filter(|aim| aim.claim != Claim::Aside) {
            if is_judged && needed & aim.link.stage.plugin.bit == 0 {
                search.follow(block, chain, &aim);
            } else {
                search.count_as_reached(&aim);
            }
        }
    }
    search.finish()
}

/// A word that a query has reached, with the query's type, or with `ANY_TYPE`.
type Reach = (WordId, &'static str);

const ANY_TYPE: &str = "";

struct Search<'r, 'm> {
    router: &'r Router<'m>,
    /// Of the blocks that import a line, one that uses it is enough.
    reached: FxHashSet<Reach>,
    failed: Vec<Unreached<'m>>,
}

/// What came of one query.
enum Fate<'m> {
    Arrives,
    Stopped(Obstacle<'m>),
    /// It does not arrive, but others might.
    Inconclusive,
}

impl<'m> Search<'_, 'm> {
    fn follow(&mut self, block: BlockId, chain: &Chain<'m>, aim: &Aim<'_, 'm>) {
        let router = self.router;
        let mut nearest: Option<(Obstacle, Probe)> = None;
        for question in aim.questions() {
            for listener in router.listeners_of(block) {
                let fate = match router.turn_of(block, listener, &question) {
                    Turn::Comes => self.enter(chain, aim, &question),
                    _ if may_be_renamed_for(aim, chain) => Fate::Inconclusive,
                    Turn::Taken(claim) if !is_named_by(aim, claim.key) => Fate::Inconclusive,
                    Turn::Taken(_) if self.is_repeated_there(aim, listener.socket, &question) => Fate::Inconclusive,
                    Turn::NoClaim if aim.claim == Claim::Sample => Fate::Inconclusive,
                    Turn::Taken(claim) => Fate::Stopped(Obstacle::Block(claim.key)),
                    Turn::NoClaim => Fate::Stopped(Obstacle::NoBlock),
                };
                match fate {
                    _ if aim.claim == Claim::Edge || !router.budget.spend(1) => return,
                    Fate::Arrives => return,
                    Fate::Stopped(obstacle) if !is_harmless(obstacle, aim, chain) => {
                        if nearest.as_ref().is_none_or(|(known, _)| obstacle.distance() < known.distance()) {
                            nearest = Some((obstacle, Probe { socket: listener.socket, question: question.clone() }));
                        }
                    }
                    _ => return self.count_as_reached(aim),
                }
            }
        }
        let zone = if let Target::Zone(zone) = aim.target { Some(zone.to_owned()) } else { None };
        self.failed.extend(nearest.map(|(obstacle, probe)| Unreached {
            at: aim.at(),
            obstacle,
            probe,
            zone,
            others: 0,
        }));
    }

    /// An entry that the other block lists too is still needed here, for the reverse lookup of its address.
    fn is_repeated_there(&self, aim: &Aim, socket: Socket<'m>, question: &Question) -> bool {
        let is_entry = |at: Mark| acts(at) == Some(Acts::Lists) && !std::ptr::eq(at.word, at.directive.name());
        let path = || self.router.path_of(&Probe { socket, question: question.clone() });
        is_entry(aim.at()) && path().endings.first().is_some_and(|ending| ending.at.is_some_and(is_entry))
    }

    fn count_as_reached(&mut self, aim: &Aim) {
        self.reached.insert((WordId::of(aim.word), ANY_TYPE));
    }

    fn enter(&mut self, chain: &Chain<'m>, aim: &Aim<'_, 'm>, question: &Question) -> Fate<'m> {
        let mut walk = self.router.walk(question.clone());
        chain.serve(&mut walk);
        let path = walk.finish();
        // A query from any client meets every policy, even one that an earlier one hides from all its clients.
        let is_exact = question.client.is_some() || path.marks.iter().any(|mark| mark.effect == Effect::ChangesQuery);
        for word in path.marks.iter().filter(|mark| is_exact || !is_policy(**mark)).map(|mark| WordId::of(mark.word)) {
            self.reached.extend([(word, ANY_TYPE), (word, question.record_type)]);
        }
        if path.marks.iter().any(|mark| std::ptr::eq(mark.word, aim.word)) {
            self.count_as_reached(aim);
            return Fate::Arrives;
        }
        self.obstacle(&path, chain, aim, question).map_or(Fate::Inconclusive, Fate::Stopped)
    }

    fn obstacle(
        &self,
        path: &Path<'m>,
        chain: &Chain<'m>,
        aim: &Aim<'_, 'm>,
        asked: &Question,
    ) -> Option<Obstacle<'m>> {
        let (stage, release) = (&aim.link.stage, self.router.release);
        if matches!(aim.link.handler, Handler::Hosts(_)) && !stage.zones.holds(&asked.name) {
            return stage.zones.unknown.is_none().then_some(Obstacle::OwnZones);
        }
        let rank = |mark: &Mark| mark.directive.plugin.map_or(u8::MAX, |plugin| plugin.rank(release));
        let own_rank = stage.plugin.rank(release);
        let diverts = |mark: &&Mark| match mark.effect {
            Effect::ChangesQuery => rank(mark) <= own_rank,
            Effect::EndsPlugin => rank(mark) == own_rank,
            Effect::None => false,
        };
        if let Some(&mark) = path.marks.iter().find(diverts) {
            // Another expression may match the sample, and still not every name that this one does.
            let is_in_doubt = mark.effect == Effect::ChangesQuery && aim.claim == Claim::Sample
                || mark.effect == Effect::ChangesQuery && rank(&mark) < own_rank && may_be_renamed_for(aim, chain);
            return (!is_in_doubt).then_some(Obstacle::Line(mark));
        }
        let ending = path.endings.first()?;
        let taker = ending.at.filter(|taker| rank(taker) <= own_rank)?;
        let taking = &chain.link_of(taker.directive)?.stage;
        let covers_all =
            || stage.zones.names().iter().all(|zone| self.router.budget.spend(1) && taking.zones.holds(zone));
        if matches!(aim.target, Target::Zone(_)) && may_be_renamed_for(aim, chain) && !covers_all() {
            return None;
        }
        // Where it falls through for some of its zones, it may be meant to keep the others.
        let is_miss = ending.is_miss && (taking.fallthrough.is_none() || taking.zones.has(""));
        Some(if is_miss { Obstacle::Miss(taker, ending.reply) } else { Obstacle::Line(taker) })
    }

    /// One finding for each directive and obstacle, and one for each plugin that fails to fall through.
    fn finish(mut self) -> Vec<Unreached<'m>> {
        let is_miss = |failed: &Unreached| matches!(failed.obstacle, Obstacle::Miss(..));
        self.failed.retain(|failed| {
            let record_type = if is_miss(failed) { failed.probe.question.record_type } else { ANY_TYPE };
            !self.reached.contains(&(WordId::of(failed.at.word), record_type))
        });
        let (misses, others): (Vec<_>, Vec<_>) = self.failed.into_iter().partition(is_miss);
        let (mut told, mut groups, mut found) = (FxHashSet::default(), FxHashMap::default(), Vec::<Unreached>::new());
        for failed in misses.into_iter().chain(others).filter(|failed| told.insert(WordId::of(failed.at.word))) {
            let directive = Some(WordId::of(failed.at.directive.name())).filter(|_| !is_miss(&failed));
            let group = *groups.entry((directive, failed.obstacle.word().map(WordId::of))).or_insert(found.len());
            match found.get_mut(group) {
                Some(first) => first.others += 1,
                None => found.push(failed),
            }
        }
        found
    }
}

impl<'m> Obstacle<'m> {
    pub fn word(self) -> Option<&'m Word<'m>> {
        match self {
            Self::Miss(at, _) | Self::Line(at) => Some(at.word),
            Self::Block(key) => Some(key),
            Self::OwnZones | Self::NoBlock => None,
        }
    }

    fn distance(self) -> u8 {
        match self {
            Self::Miss(..) => 0,
            Self::Line(_) => 1,
            Self::OwnZones => 2,
            Self::Block(_) => 3,
            Self::NoBlock => 4,
        }
    }
}

/// The bits of the plugins whose data another plugin of the block reads.
fn plugins_needed(chain: &Chain) -> u128 {
    let used = chain.links.iter().filter_map(|link| plugin(link.stage.role.uses?));
    used.fold(0, |bits, plugin| bits | plugin.bit)
}

/// Whether a query for some other name might be turned into one for the line. Exact rules are followed, and so are
/// not in doubt.
fn may_be_renamed_for(aim: &Aim, chain: &Chain) -> bool {
    let least = if aim.link.stage.role.acts == Acts::Rewrites { Renaming::BeforeRules } else { Renaming::AfterRules };
    !chain.is_whole() || chain.renaming >= least
}

/// A sample may lie in a block's zone by chance, unless its expression spells that zone out.
fn is_named_by(aim: &Aim, key: &Word) -> bool {
    let spells_zone = |word: &Word| word.value.replace('\\', "").contains(&*normal(Key::new(key).zone));
    aim.claim != Claim::Sample || aim.link.stage.directive.words.iter().any(spells_zone)
}

/// Whether the file does what it means to, although the line gets nothing.
fn is_harmless(obstacle: Obstacle, aim: &Aim, chain: &Chain) -> bool {
    let allows = |word: &Word| word.value.eq_ignore_ascii_case("allow");
    match obstacle {
        // A policy is only missed if another answer takes the place of its own.
        Obstacle::Line(taker) if is_policy(aim.at()) && is_policy(taker) => allows(taker.word) == allows(aim.word),
        Obstacle::Line(taker) if is_policy(aim.at()) && acts(taker) == Some(Acts::Answers) => true,
        Obstacle::NoBlock if is_policy(aim.at()) => true,
        _ if is_policy(aim.at()) => allows(aim.word),
        // A line that would turn the query away as well is a second lock.
        Obstacle::Line(taker) if turns_away(taker, chain) && turns_away(aim.at(), chain) => true,
        // A block that turns a whole zone away is a sinkhole. A template for all names has more likely lost its zone.
        Obstacle::Line(taker) if turns_away(taker, chain) => {
            let is_whole_plugin = std::ptr::eq(aim.word, aim.link.stage.directive.name());
            is_whole_plugin && acts(aim.at()) != Some(Acts::Rewrites) && (is_policy(taker) || !chain.zones.holds(""))
        }
        _ => false,
    }
}

/// Whether the line denies a query or gives it no usable record.
fn turns_away(at: Mark, chain: &Chain) -> bool {
    match chain.link_of(at.directive).map(|link| &link.handler) {
        Some(Handler::Acl(_)) => true,
        Some(Handler::Template(template)) => !template.gives_records(),
        Some(Handler::Hosts(hosts)) => hosts.address_of(at.word).is_some_and(|address| address.is_unspecified()),
        _ => false,
    }
}

fn is_policy(at: Mark) -> bool {
    acts(at) == Some(Acts::Filters)
}

fn acts(at: Mark) -> Option<Acts> {
    at.directive.plugin.map(|plugin| plugin.role().acts)
}
