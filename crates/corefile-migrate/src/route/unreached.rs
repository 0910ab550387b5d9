//! Finds the lines that the queries which they are meant for never reach.
//!
//! Every line's aims are followed through the model. A line that none of them touches is unreached, provided that what
//! stops them is sure to stop all such queries. Where that is in doubt, the line counts as reached.

use rustc_hash::{FxHashMap, FxHashSet};

use super::aims::{Aim, Target, Worth, aims};
use super::chain::Chain;
use super::doubts::{is_harmless, is_named_by, may_be_renamed_for, plugins_needed};
use super::handlers::Handler;
use super::listeners::{BlockId, Listener, Socket};
use super::name::Question;
use super::obstacle::Obstacle;
use super::path::{Effect, Mark, Path, WordId};
use super::probe::Probe;
use super::router::{Router, Turn};
use crate::catalog::{Acts, facts};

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
    /// Its block has a plugin that no stock release has.
    pub is_beside_unknown: bool,
}

/// Only the lines of blocks that are `judged` can be found wanting.
pub fn unreached<'m>(router: &Router<'m>, judged: &dyn Fn(BlockId) -> bool) -> Vec<Unreached<'m>> {
    let mut search = Search { router, reached: FxHashSet::default(), failed: Vec::new() };
    for block in router.blocks().take_while(|_| !router.is_exhausted()) {
        let chain = router.chain(block);
        let is_judged = judged(block) && !chain.server.conditional;
        let needed = plugins_needed(chain);
        for aim in aims(chain, &router.budget).into_iter().filter(|aim| aim.worth != Worth::ComparedOnly) {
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
                let fate = self.send(block, aim, listener, &question);
                if aim.worth == Worth::Edge || !router.budget.spend(1) {
                    return;
                }
                let obstacle = match fate {
                    Fate::Stopped(obstacle) if !is_harmless(obstacle, aim, chain) => obstacle,
                    _ => return self.count_as_reached(aim),
                };
                if nearest.as_ref().is_none_or(|(known, _)| obstacle.distance() < known.distance()) {
                    nearest = Some((obstacle, Probe { socket: listener.socket, question: question.clone() }));
                }
            }
        }
        let Some((obstacle, probe)) = nearest else { return };
        let zone = if let Target::Zone(zone) = aim.target { Some(zone.to_owned()) } else { None };
        let is_beside_unknown = !chain.strangers.is_empty();
        self.failed.push(Unreached { at: aim.at(), obstacle, probe, zone, others: 0, is_beside_unknown });
    }

    fn send(&mut self, block: BlockId, aim: &Aim<'_, 'm>, listener: &Listener<'m>, question: &Question) -> Fate<'m> {
        let chain = self.router.chain(block);
        match self.router.turn_of(block, listener, question) {
            Turn::Comes => self.enter(chain, aim, question),
            // The block's own zone may be any.
            _ if chain.zones.unknown.is_some() => self.enter(chain, aim, question),
            _ if may_be_renamed_for(aim, chain) => Fate::Inconclusive,
            Turn::Taken(claim) if !is_named_by(aim, claim.key) => Fate::Inconclusive,
            Turn::Taken(_) if self.is_repeated_there(aim, listener.socket, question) => Fate::Inconclusive,
            Turn::Taken(claim) => Fate::Stopped(Obstacle::Block(claim.key)),
            Turn::NoClaim if aim.worth == Worth::Sample => Fate::Inconclusive,
            Turn::NoClaim => Fate::Stopped(Obstacle::NoBlock),
        }
    }

    /// An entry that the other block lists too is still needed here, for the reverse lookup of its address.
    fn is_repeated_there(&self, aim: &Aim, socket: Socket<'m>, question: &Question) -> bool {
        let is_entry = |at: Mark| at.acts() == Some(Acts::Lists) && !std::ptr::eq(at.word, at.directive.name());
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
        for word in path.marks.iter().filter(|mark| is_exact || !mark.is_policy()).map(|mark| WordId::of(mark.word)) {
            self.reached.extend([(word, ANY_TYPE), (word, question.record_type)]);
        }
        if path.marks.iter().any(|mark| std::ptr::eq(mark.word, aim.word)) {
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
        // Where a wildcard is still a plain label, `hosts-wildcard` says so.
        if aim.word.value.starts_with("*.") && !facts::HOSTS_WILDCARDS.releases.contains(release) {
            return None;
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
            let is_only_sample = aim.worth == Worth::Sample;
            let may_get_others = rank(&mark) < own_rank && may_be_renamed_for(aim, chain);
            if mark.effect == Effect::ChangesQuery && (is_only_sample || may_get_others) {
                return None;
            }
            return Some(Obstacle::Line(mark));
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
            let directive = if is_miss(&failed) { None } else { Some(WordId::of(failed.at.directive.name())) };
            let group = *groups.entry((directive, failed.obstacle.word().map(WordId::of))).or_insert(found.len());
            match found.get_mut(group) {
                Some(first) => first.others += 1,
                None => found.push(failed),
            }
        }
        found
    }
}
