//! Matches a line's arguments against a pattern, for all releases at once.

use smallvec::{SmallVec, smallvec};

use super::Kind;
use crate::engine::is_variable;
use crate::release::{Release, Releases};

/// An automaton whose first state is the start.
pub struct Pattern(pub &'static [State]);

pub struct State {
    /// What the word that leads here starts with; the rest of it is of `kind`.
    pub prefix: &'static str,
    pub kind: Kind,
    /// The first state that goes on exactly as this one does, and so stands for it.
    pub like: u16,
    pub next: &'static [(u16, Releases)],
    /// Releases on which the line may end here.
    pub ends: Releases,
    /// Releases that read no further, and leave any more words to be taken as options.
    pub stops: Releases,
}

pub struct Reading {
    /// Releases that accept all the words.
    pub whole: Releases,
    /// Releases that accept the first `taken` words and leave the rest.
    pub stopped: Releases,
    pub taken: usize,
}

type Active = SmallVec<[(u16, Releases); 4]>;

impl Pattern {
    /// A word that holds an environment variable is taken to be right.
    pub fn read<'w>(&self, words: impl Iterator<Item = &'w str>) -> Reading {
        self.run(words, true)
    }

    /// The releases on which the words certainly match: a variable passes only where any word would.
    pub fn matches<'w>(&self, words: impl Iterator<Item = &'w str>) -> Releases {
        self.run(words, false).whole
    }

    /// For words that `release` refuses: how many are right, and what it expects next.
    pub fn first_fault<'w>(&self, words: impl Iterator<Item = &'w str>, release: Release) -> (usize, Vec<&State>) {
        let mut active: Active = smallvec![(0, release.into())];
        let (mut right, mut previous) = (0, "");
        for word in words {
            let next = self.step(&active, word, previous, true);
            if next.is_empty() {
                break;
            }
            (active, previous, right) = (next, word, right + 1);
        }
        let edges = active.iter().flat_map(|&(state, _)| self.state(state).next);
        (right, edges.filter(|edge| edge.1.contains(release)).map(|edge| self.state(edge.0)).collect())
    }

    fn run<'w>(&self, words: impl Iterator<Item = &'w str>, trust_variables: bool) -> Reading {
        let mut active: Active = smallvec![(0, Releases::ALL)];
        let (mut stopped, mut taken, mut previous) = (Releases::NONE, 0, "");
        for (index, word) in words.enumerate() {
            if matches!(active[..], [(state, _)] if self.takes_the_rest(state)) {
                break;
            }
            let stops = self.union(&active, |state| state.stops);
            if !stops.is_empty() {
                (stopped, taken) = (stops, index);
            }
            (active, previous) = (self.step(&active, word, previous, trust_variables), word);
            if active.is_empty() {
                break;
            }
        }
        let whole = self.union(&active, |state| state.ends);
        Reading { whole, stopped: stopped - whole, taken }
    }

    fn step(&self, active: &Active, word: &str, previous: &str, trust_variables: bool) -> Active {
        let (mut reached, trusted) = (Active::new(), trust_variables && is_variable(word));
        for &(state, releases) in active {
            for &(next, gate) in self.state(state).next {
                let (State { prefix, kind, like, .. }, releases) = (self.state(next), releases & gate);
                let entry = reached.iter_mut().find(|entry| entry.0 == *like);
                if entry.as_ref().map_or(releases, |entry| releases - entry.1).is_empty() {
                    continue;
                }
                let rest = if prefix.is_empty() { Some(word) } else { word.strip_prefix(prefix) };
                if trusted || rest.is_some_and(|rest| kind.accepts(rest, previous)) {
                    match entry {
                        Some(entry) => entry.1 |= releases,
                        None => reached.push((*like, releases)),
                    }
                }
            }
        }
        reached
    }

    /// Whether no further words can change the outcome, as after `...`.
    fn takes_the_rest(&self, index: u16) -> bool {
        let (state, all) = (self.state(index), Releases::ALL);
        let is_any = |next: &State| matches!(next.kind, Kind::Word) && next.prefix.is_empty() && next.ends == all;
        let loops = |next| self.state(next).next == [(next, all)] && is_any(self.state(next));
        state.ends == all
            && state.stops.is_empty()
            && matches!(*state.next, [(next, gate)] if gate == all && loops(next))
    }

    fn union(&self, active: &Active, pick: impl Fn(&State) -> Releases) -> Releases {
        active.iter().fold(Releases::NONE, |all, &(state, releases)| all | (pick(self.state(state)) & releases))
    }

    fn state(&self, index: u16) -> &'static State {
        &self.0[usize::from(index)]
    }
}
