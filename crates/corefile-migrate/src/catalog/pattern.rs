//! Matches a line's arguments against a pattern, for all releases at once.

use std::ops::Range;

use smallvec::SmallVec;

use super::kind::Kind;
use super::variable::is_variable;
use crate::release::{Release, Releases};

include!(concat!(env!("OUT_DIR"), "/words.rs"));

/// An automaton whose first state is the start. It holds small indexes, which compress far better than pointers.
pub struct Pattern {
    pub(super) states: &'static [State],
    pub(super) edges: &'static [Edge],
    /// No release accepts fewer words.
    pub(super) fewest: u8,
}

pub struct State {
    pub edges: Range<u16>,
    /// Releases on which the line may end here.
    pub ends: Gate,
    /// Releases that read no further, and leave any more words to be taken as options.
    pub stops: Gate,
    /// No further words can change the outcome, as after `...`.
    pub takes_the_rest: bool,
}

pub struct Edge {
    /// In `WORDS`: what the word starts with, and the kind of the rest of it.
    pub word: u16,
    pub gate: Gate,
    pub to: u16,
}

/// A set of releases in `GATES`.
#[derive(Clone, Copy)]
pub struct Gate(pub u16);

pub struct Reading {
    /// Releases that accept all the words.
    pub whole: Releases,
    /// Releases that accept the first `taken` words and leave the rest.
    pub stopped: Releases,
    pub taken: usize,
}

pub struct Mismatch {
    /// The first word that is wrong, or the number of words if one is missing.
    pub index: usize,
    pub expected: Vec<&'static Kind>,
}

/// The states that the words so far lead to, each with the releases on which they do.
type Active = SmallVec<[(u16, Releases); 4]>;

impl Pattern {
    /// A word that holds an environment variable is taken to be right.
    pub fn read<'w>(&self, mut words: impl Iterator<Item = &'w str>) -> Reading {
        self.run(&mut words, true)
    }

    /// The releases on which the words certainly match: a variable passes only where any word would.
    pub fn matches<'w>(&self, mut words: impl ExactSizeIterator<Item = &'w str>) -> Releases {
        if words.len() < usize::from(self.fewest) { Releases::NONE } else { self.run(&mut words, false).whole }
    }

    /// For words that `release` refuses.
    pub fn first_mismatch<'w>(&self, words: impl Iterator<Item = &'w str>, release: Release) -> Mismatch {
        let mut active = Active::from_slice(&[(0, Releases::from(release))]);
        let (mut right, mut previous) = (0, "");
        for word in words {
            let mut next = Active::new();
            self.step(&active, &mut next, word, previous, is_variable(word));
            if next.is_empty() {
                break;
            }
            (active, previous, right) = (next, word, right + 1);
        }
        let edges = active.iter().flat_map(|&(state, _)| self.edges(self.state(state)));
        let expected: Vec<_> =
            edges.filter(|edge| edge.gate.get().contains(release)).map(|edge| &edge.word().1).collect();
        Mismatch { index: right, expected }
    }

    /// The releases that read no word at all.
    pub fn stops_at_once(&self) -> Releases {
        self.states[0].stops.get()
    }

    /// Each kind of word that it takes at some place, with the releases that take it there.
    pub fn words(&self) -> Vec<(&'static Kind, Releases)> {
        let mut reached = vec![Releases::NONE; self.states.len()];
        reached[0] = Releases::ALL;
        // A path passes no state twice, so this many passes reach the end of the longest.
        for _ in self.states {
            for (index, state) in self.states.iter().enumerate() {
                for edge in self.edges(state) {
                    let passing = reached[index] & edge.gate.get();
                    reached[usize::from(edge.to)] |= passing;
                }
            }
        }
        let taken_from = |(state, releases): (&State, Releases)| {
            self.edges(state).iter().map(move |edge| (&edge.word().1, releases & edge.gate.get()))
        };
        self.states.iter().zip(reached).flat_map(taken_from).collect()
    }

    fn run(&self, words: &mut dyn Iterator<Item = &str>, trust_variables: bool) -> Reading {
        let mut reading = Reading { whole: Releases::ALL, stopped: Releases::NONE, taken: 0 };
        if self.states[0].takes_the_rest {
            return reading;
        }
        let (mut active, mut next, mut previous) = (&mut Active::new(), &mut Active::new(), "");
        active.push((0, Releases::ALL));
        for (index, word) in words.enumerate() {
            let stops = self.step(active, next, word, previous, trust_variables && is_variable(word));
            if !stops.is_empty() {
                (reading.stopped, reading.taken) = (stops, index);
            }
            (active, next, previous) = (next, active, word);
            if active.iter().all(|&(state, _)| self.state(state).takes_the_rest) {
                break;
            }
        }
        let ending = |&(state, releases): &(u16, Releases)| self.state(state).ends.get() & releases;
        reading.whole = active.iter().fold(Releases::NONE, |all, entry| all | ending(entry));
        Reading { stopped: reading.stopped - reading.whole, ..reading }
    }

    /// Puts where `word` leads into `reached`, and returns the releases that stop before it.
    fn step(&self, active: &Active, reached: &mut Active, word: &str, previous: &str, trusted: bool) -> Releases {
        let mut stops = Releases::NONE;
        reached.clear();
        for &(state, releases) in active {
            let state = self.state(state);
            stops |= state.stops.get() & releases;
            for edge in self.edges(state) {
                let (prefix, kind) = edge.word();
                // Most edges are keywords, and most of those differ in length.
                if !trusted
                    && matches!(kind, Kind::Keyword { word: keyword, .. } if prefix.len() + keyword.len() != word.len())
                {
                    continue;
                }
                let releases = releases & edge.gate.get();
                let entry = reached.iter_mut().find(|entry| entry.0 == edge.to);
                if entry.as_ref().map_or(releases, |entry| releases - entry.1).is_empty() {
                    continue;
                }
                let rest = if prefix.is_empty() { Some(word) } else { word.strip_prefix(prefix) };
                if trusted || rest.is_some_and(|rest| matches!(kind, Kind::Word) || kind.accepts(rest, previous)) {
                    match entry {
                        Some(entry) => entry.1 |= releases,
                        None => reached.push((edge.to, releases)),
                    }
                }
            }
        }
        stops
    }

    fn state(&self, index: u16) -> &'static State {
        &self.states[usize::from(index)]
    }

    fn edges(&self, state: &State) -> &'static [Edge] {
        &self.edges[usize::from(state.edges.start)..usize::from(state.edges.end)]
    }
}

impl Edge {
    fn word(&self) -> &'static (&'static str, Kind) {
        &WORDS[usize::from(self.word)]
    }
}

impl Gate {
    fn get(self) -> Releases {
        GATES[usize::from(self.0)]
    }
}
