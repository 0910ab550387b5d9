//! Compares two models, each on its release, over the queries that either suggests.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::aims::{Target, aims, record_types, usual_type};
use super::audience::Audience;
use super::listeners::BlockId;
use super::name::{Question, is_plain, names_in};
use super::path::Path;
use super::probe::Probe;
use super::router::Router;
use crate::catalog::facts;
use crate::model::ancestors;

/// A query that ends differently.
pub struct Difference<'m> {
    pub probe: Probe<'m>,
    pub before: Path<'m>,
    pub after: Path<'m>,
}

pub fn differences<'m>(before: &Router<'m>, after: &Router<'m>) -> Vec<Difference<'m>> {
    let (mut asked, mut found) = (FxHashSet::default(), Vec::new());
    let mut ask = |probe: Probe<'m>| {
        if before.is_exhausted() || after.is_exhausted() || asked.contains(&probe) {
            return;
        }
        let (old, new) = (before.path_of(&probe), after.path_of(&probe));
        if !old.ends_like(&new) && !old.is_approximate && !new.is_approximate {
            found.push(Difference { probe: probe.clone(), before: old, after: new });
        }
        asked.insert(probe);
    };
    let is_edited = !std::ptr::eq(before.model, after.model);
    // One text suggests the same queries on any release, but for the zones that it makes of a network.
    let expands = |router: &Router| facts::EXPANDED_NETWORKS.releases.contains(router.release);
    let routers = if is_edited || expands(before) != expands(after) { &[before, after][..] } else { &[after] };
    for router in routers {
        for block in router.blocks().take_while(|_| !router.is_exhausted()) {
            let (questions, listeners) = (suggested(router, block, is_edited), &router.listeners.of_block[block]);
            if router.budget.spend(questions.len() * listeners.len()) {
                for socket in listeners.iter().map(|&id| router.listeners.all[id].socket) {
                    questions.iter().for_each(|question| ask(Probe { socket, question: question.clone() }));
                }
            }
        }
        // A name outside all zones.
        for listener in &router.listeners.all {
            names_in("").for_each(|name| ask(Probe { socket: listener.socket, question: Question::new(name, "A") }));
        }
    }
    found
}

/// A name under each zone and the zone itself, and a name for each entry and each rule.
pub(super) fn suggested(router: &Router, block: BlockId, is_edited: bool) -> Vec<Question> {
    let (chain, mut questions) = (router.chain(block), Vec::new());
    let types = record_types(chain);
    for zone in chain.zones.names().iter().take_while(|_| router.budget.spend(types.len())) {
        for &record_type in &types {
            let names = names_in(zone).take(names_tried(zone));
            questions.extend(names.map(|name| Question::new(name, usual_type(zone, record_type))));
        }
    }
    // Only an edit can change which of two views gets a client.
    if is_edited && let (Some(view), Some(first)) = (chain.view, questions.first().cloned()) {
        let client = Audience::of(view).networks().first().map(|network| network.samples()[0]);
        questions.push(Question { client, ..first });
    }
    // Between two nested zones a DS query goes to the outer one.
    let is_nested = |zone: &&Cow<str>| {
        let mut around = ancestors(zone).skip(1).filter(|outer| !outer.is_empty());
        around.any(|outer| router.listeners_of(block).take(8).any(|listener| !listener.claims_to(outer).is_empty()))
    };
    questions.extend(chain.zones.names().iter().filter(is_nested).map(|zone| Question::new(zone.to_string(), "DS")));
    for aim in aims(chain, &router.budget).iter().filter(|aim| !aim.is_whole_block(chain, &types)) {
        // Every release answers for an entry's address alike, so only an edit can take that away.
        if !is_edited && matches!(aim.target, Target::Address(_)) {
            continue;
        }
        let count = if let Target::Zone(zone) = aim.target { names_tried(zone) } else { 2 };
        questions.extend(aim.questions().take(count));
    }
    // Who serves a zone transfer has moved between plugins, and the old way is not followed.
    questions.retain(|question| is_plain(&question.name) && !question.is_transfer());
    questions
}

/// The likelier names under the root are also likely to have blocks of their own.
fn names_tried(zone: &str) -> usize {
    if zone.is_empty() { 3 } else { 2 }
}
