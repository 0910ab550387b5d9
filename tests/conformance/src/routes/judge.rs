//! Sets the outcomes that `route` predicts against the recorded answers.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::recording::{Answer, Exchange, Query, Run, is_refusal};

/// The least share of answers that must be the first outcome, of those that no unseen data decided.
const FIRST_PERCENT: usize = 98;

/// One of the `outcomes` in the JSON of a route.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub plugin: Option<String>,
    pub line: Option<usize>,
    pub upstreams: Vec<String>,
    pub rcode: Option<String>,
    pub when: Option<String>,
    pub name: Option<String>,
    #[serde(default)]
    pub dropped: bool,
}

#[derive(Default)]
pub struct Judgement {
    pub answers: usize,
    pub among_outcomes: usize,
    pub first: usize,
    /// The answers that no unseen data decided.
    pub decided_by_text: usize,
    pub first_of_decided: usize,
    misses: Vec<Miss>,
}

/// The answers of one file that were not among the outcomes, or should have been first.
struct Miss {
    id: String,
    release: String,
    corefile: String,
    queries: Vec<String>,
}

impl Judgement {
    /// An error from `predict` counts as a miss.
    pub fn of(runs: &[Run], predict: impl Fn(&Run, &Query) -> Result<Vec<Outcome>>) -> Self {
        let mut judgement = Self::default();
        for run in runs {
            let judge = |exchange: &Exchange| judgement.add(exchange, &predict(run, &exchange.query));
            let queries: Vec<_> = run.queries.iter().filter_map(judge).collect();
            if !queries.is_empty() {
                let (id, release, corefile) = (run.id.clone(), run.release.clone(), run.corefile.clone());
                judgement.misses.push(Miss { id, release, corefile, queries });
            }
        }
        judgement
    }

    /// Whether every answer was among the outcomes, and enough were first.
    pub fn passes(&self) -> bool {
        self.answers > 0
            && self.among_outcomes == self.answers
            && self.first_of_decided * 100 >= self.decided_by_text * FIRST_PERCENT
    }

    /// Counts one answer, and describes it if it is a miss.
    fn add(&mut self, exchange: &Exchange, prediction: &Result<Vec<Outcome>>) -> Option<String> {
        let outcomes = prediction.as_deref().unwrap_or_default();
        let position = outcomes.iter().position(|outcome| outcome.matches(&exchange.answer));
        let is_first = position == Some(0);
        self.answers += 1;
        self.among_outcomes += usize::from(position.is_some());
        self.first += usize::from(is_first);
        if !exchange.unseen {
            self.decided_by_text += 1;
            self.first_of_decided += usize::from(is_first);
        }

        let fault = match position {
            None => "not among the outcomes",
            Some(1..) if !exchange.unseen => "not the first outcome",
            Some(_) => return None,
        };
        let mut text = format!("{}: {fault}\n    CoreDNS: {}\n", exchange.query, json(&exchange.answer));
        match prediction {
            Ok(outcomes) => text.extend(outcomes.iter().map(|outcome| format!("    route:   {}\n", json(outcome)))),
            Err(error) => text += &format!("    route failed: {error:#}\n"),
        }
        Some(text)
    }
}

impl Outcome {
    /// Whether it agrees with all that the answer tells.
    pub fn matches(&self, answer: &Answer) -> bool {
        self.dropped == answer.dropped
            && (answer.plugin.is_none() || answer.plugin == self.plugin)
            && (answer.line.is_none() || answer.line == self.line)
            && answer.upstream.as_ref().is_none_or(|upstream| self.upstreams.contains(upstream))
            && (answer.seen.is_none() || answer.seen == self.name)
            && (answer.dropped || self.has_rcode_of(answer))
    }

    fn has_rcode_of(&self, answer: &Answer) -> bool {
        match (&self.rcode, &answer.rcode) {
            (Some(predicted), Some(real)) => predicted == real,
            // An answer that was recorded without its code was no refusal.
            (Some(predicted), None) => !is_refusal(predicted),
            (None, _) => answer.telling_rcode().is_none(),
        }
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for miss in &self.misses {
            writeln!(f, "{} on {}", miss.id, miss.release)?;
            for (number, line) in (1..).zip(miss.corefile.lines()) {
                writeln!(f, "{number:>4} | {line}")?;
            }
            writeln!(f, "{}", miss.queries.concat())?;
        }
        writeln!(f, "answers: {}", self.answers)?;
        writeln!(f, "among the outcomes: {}", share(self.among_outcomes, self.answers))?;
        writeln!(f, "first: {}", share(self.first, self.answers))?;
        let first = share(self.first_of_decided, self.decided_by_text);
        write!(f, "first, of the {} that no unseen data decided: {first}", self.decided_by_text)
    }
}

fn share(part: usize, whole: usize) -> String {
    format!("{part} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data serialises")
}
