//! Compiles the catalog's argument patterns to small automata. docs/catalog.md gives the notation.
//!
//! Each word of a pattern is one state, and each edge carries the releases on which it exists, so
//! one pass over a line judges it for all releases.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::context::{Context, index_in};

/// The Rust expression for the `Pattern` that `text` describes.
pub fn code(text: &str, context: &mut Context) -> Result<String, String> {
    let code = compile(text, context).map_err(|error| format!("pattern `{text}`: {error}"))?;
    Ok(format!("&PATTERNS[{}]", index_in(&mut context.patterns, code)))
}

pub fn optional_code(text: &Option<String>, context: &mut Context) -> Result<String, String> {
    text.as_deref().map_or(Ok("None".into()), |text| Ok(format!("Some({})", code(text, context)?)))
}

fn compile(text: &str, context: &mut Context) -> Result<String, String> {
    let mut tokens = tokenize(text, &context.shared.forms)?;
    tokens.reverse();
    let mut compiler = Compiler { tokens, states: vec![State::default()], context };
    let whole = compiler.choice()?;
    if let Some(extra) = compiler.tokens.pop() {
        return Err(format!("`{extra}` closes nothing in `{text}`"));
    }
    let start = Part { last: vec![(0, ALL)], ..Part::default() };
    let whole = compiler.join(start, whole);
    let mut states = compiler.states;
    whole.last.iter().for_each(|&(state, set)| states[state].ends |= set);

    tables(&states, context)
}

/// The word that leads to a state goes on its edges, so that states which go on alike become one.
fn tables(states: &[State], context: &mut Context) -> Result<String, String> {
    let all = context.releases.set("..")?;
    let (mut distinct, mut rows, mut edges) = (Vec::new(), String::new(), Vec::new());
    let merged: Vec<usize> = states.iter().map(|state| index_in(&mut distinct, (&state.next, state.ends))).collect();
    for (index, &(next, ends)) in distinct.iter().enumerate() {
        let first = edges.len();
        let stops = next.iter().filter(|edge| edge.0 == STOP).fold(0, |all, edge| all | edge.1) & all;
        for &(to, gate) in next.iter().filter(|edge| edge.0 != STOP && edge.1 & all != 0) {
            let (word, gate) = (index_in(&mut context.words, states[to].word.clone()), context.gate(gate & all));
            edges.push(format!("Edge{{word:{word},gate:{gate},to:{}}},", merged[to]));
        }
        let loops = |&(to, gate): &(usize, u128)| merged[to] == index && gate == ALL && states[to].word == ANY_WORD;
        let takes_the_rest = ends == ALL && matches!(&next[..], [edge] if edge.0 != STOP && loops(edge));
        let (last, ends, stops) = (edges.len(), context.gate((ends | stops) & all), context.gate(stops));
        let _ =
            write!(rows, "State{{edges:{first}..{last},ends:{ends},stops:{stops},takes_the_rest:{takes_the_rest}}},");
    }
    Ok(format!("Pattern{{states:&[{rows}],edges:&[{}],fewest:{}}}", edges.concat(), fewest_words(states)))
}

fn fewest_words(states: &[State]) -> usize {
    let mut reached = BTreeSet::from([0]);
    for words in 0..states.len() {
        let next: BTreeSet<usize> = reached.iter().flat_map(|&state| &states[state].next).map(|edge| edge.0).collect();
        if next.contains(&STOP) || reached.iter().any(|&state| states[state].ends != 0) {
            return words;
        }
        reached = next;
    }
    0
}

const ANY_WORD: &str = "(\"\",Kind::Word)";
const ALL: u128 = u128::MAX;
/// The target of the edge that `;` makes.
const STOP: usize = usize::MAX;

#[derive(Default)]
struct State {
    /// The expression for the prefix and the `Kind` of the word that leads here.
    word: String,
    next: Vec<(usize, u128)>,
    ends: u128,
}

/// A piece of a pattern: where it can begin and end, and the releases on which it can match no word.
#[derive(Default)]
struct Part {
    first: Vec<(usize, u128)>,
    last: Vec<(usize, u128)>,
    empty: u128,
}

struct Compiler<'c, 'a> {
    /// Reversed, so that `pop` gives the next.
    tokens: Vec<String>,
    states: Vec<State>,
    context: &'c mut Context<'a>,
}

impl Compiler<'_, '_> {
    fn choice(&mut self) -> Result<Part, String> {
        let mut choice = self.sequence()?;
        while self.eat("|") {
            let other = self.sequence()?;
            choice.first.extend(other.first);
            choice.last.extend(other.last);
            choice.empty |= other.empty;
        }
        Ok(choice)
    }

    fn sequence(&mut self) -> Result<Part, String> {
        let mut sequence = Part { empty: ALL, ..Part::default() };
        while let Some(token) = self.tokens.pop_if(|token| !["|", ")", "]"].contains(&token.as_str())) {
            let part = self.part(&token)?;
            if self.eat("+") {
                self.link(&part.last, &part.first);
            }
            sequence = self.join(sequence, part);
        }
        Ok(sequence)
    }

    fn part(&mut self, token: &str) -> Result<Part, String> {
        if let Some(range) = token.strip_prefix('@') {
            return Ok(Part { empty: self.context.set(range)?, ..Part::default() });
        }
        match token {
            ";" => Ok(Part { first: vec![(STOP, ALL)], ..Part::default() }),
            "(" | "[" => {
                let part = self.choice()?;
                match token {
                    "(" if self.eat(")") => Ok(part),
                    "[" if self.eat("]") => Ok(Part { empty: ALL, ..part }),
                    _ => Err(format!("`{token}` is not closed")),
                }
            }
            _ => {
                let (prefix, kind) = self.word(token)?;
                self.states.push(State { word: format!("({prefix:?},{kind})"), ..State::default() });
                let state = vec![(self.states.len() - 1, ALL)];
                Ok(Part { first: state.clone(), last: state, empty: 0 })
            }
        }
    }

    /// The prefix and the `Kind` of one word.
    fn word(&self, token: &str) -> Result<(String, String), String> {
        let (any_case, token) = token.strip_prefix('~').map_or((false, token), |rest| (true, rest));
        let Some((prefix, kind)) = token.strip_suffix('>').and_then(|token| token.split_once('<')) else {
            return Ok((String::new(), format!("Kind::Keyword{{word:{token:?},any_case:{any_case}}}")));
        };
        let (name, argument) = kind.split_once(' ').unwrap_or((kind, ""));
        let mut variant = name.split('-').map(|part| part[..1].to_uppercase() + &part[1..]).collect::<String>();
        if let Some(list) = self.context.shared.lists.get(name) {
            variant = format!("Listed{{name:{:?},words:{:?},any_case:{any_case}}}", list.name, list.words);
        } else if let Some((low, high)) = argument.split_once("..") {
            let _ = write!(variant, "({},{})", bound(low, i64::MIN)?, bound(high, i64::MAX)?);
        } else if ["int", "digits", "number", "float", "duration", "percent"].contains(&name) {
            variant += "(i64::MIN,i64::MAX)";
        } else if !argument.is_empty() {
            let _ = write!(variant, "({argument:?})");
        }
        Ok((prefix.into(), format!("Kind::{variant}")))
    }

    fn join(&mut self, before: Part, after: Part) -> Part {
        self.link(&before.last, &after.first);
        let gated = |edges: &[(usize, u128)], gate| edges.iter().map(|&(state, set)| (state, set & gate)).collect();
        Part {
            first: [before.first, gated(&after.first, before.empty)].concat(),
            last: [after.last, gated(&before.last, after.empty)].concat(),
            empty: before.empty & after.empty,
        }
    }

    fn link(&mut self, from: &[(usize, u128)], to: &[(usize, u128)]) {
        for &(state, gate) in from {
            self.states[state].next.extend(to.iter().map(|&(next, set)| (next, set & gate)));
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| next == token).is_some()
    }
}

/// A number, or a duration in nanoseconds.
fn bound(text: &str, open: i64) -> Result<i64, String> {
    let units =
        [("ns", 1), ("ms", 1_000_000), ("s", 1_000_000_000), ("m", 60_000_000_000), ("h", 3_600_000_000_000), ("", 1)];
    let read = units.iter().find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.parse::<i64>().ok()? * scale));
    if text.is_empty() { Ok(open) } else { read.ok_or_else(|| format!("`{text}` is not a bound")) }
}

fn tokenize(text: &str, forms: &BTreeMap<String, String>) -> Result<Vec<String>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let mut inside = false;
        let length = rest.find(|c: char| {
            inside = c == '<' || inside && c != '>';
            !inside && (c.is_whitespace() || "()[]|+;".contains(c))
        });
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()).max(1));
        match token.strip_prefix('$') {
            Some(name) => {
                let form = forms.get(name).ok_or_else(|| format!("there is no form `{name}`"))?;
                tokens.extend(tokenize(&format!("({form})"), forms)?);
            }
            None if token == "..." => tokens.extend(tokenize("[<word>+]", forms)?),
            None => tokens.push(token.into()),
        }
        rest = after.trim_start();
    }
    Ok(tokens)
}
