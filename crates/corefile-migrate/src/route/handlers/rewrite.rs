//! `rewrite`: one rule, which may change the query and may end the list of rules.

use std::cell::OnceCell;

use corefile_syntax::Word;

use crate::catalog::{facts, is_domain_name, is_variable, record_type};
use crate::model::{Directive, ancestors};
use crate::route::budget::Budget;
use crate::route::name::{Question, dotted, shown};
use crate::route::path::{Effect, Mark, Reply, SERVFAIL};
use crate::route::pattern::{Pattern, lacks_final_dot};
use crate::route::stage::Stage;
use crate::route::walk::{Flow, Walk};
use crate::route::zones::Reader;

const CLASSES: [&str; 6] = ["IN", "CS", "CH", "HS", "NONE", "ANY"];

pub struct Rewrite<'m> {
    pub continues: bool,
    pub field: Field<'m>,
    /// Some names that it matches, once they have been sought.
    pub examples: OnceCell<Vec<String>>,
}

pub enum Field<'m> {
    Name(NameRule<'m>),
    Type {
        from: &'static str,
        to: &'static str,
    },
    Class {
        from: &'static str,
        to: &'static str,
    },
    /// It changes the replies for these names.
    Reply(Names<'m>),
    /// It changes the options of every query, or looks at every reply.
    Every,
    /// It needs an EDNS option that a plain query lacks.
    Option,
}

pub struct NameRule<'m> {
    pub names: Names<'m>,
    to: String,
    /// It says how to change the names of records, and not only their values.
    pub has_answer_rule: bool,
}

/// Each text ends in a dot, which CoreDNS adds even to a prefix or a substring: `prefix foo` means `foo.`.
pub enum Names<'m> {
    Exact(String),
    Prefix(String),
    Suffix(String),
    Substring(String),
    Regex(Pattern<'m>),
}

impl<'m> Rewrite<'m> {
    pub fn read(directive: &'m Directive<'m>, reader: Reader) -> Option<Self> {
        if directive.incomplete {
            return None;
        }
        let words = directive.args().iter().chain(directive.options.iter().copied().flatten());
        let mut words: Vec<&'m str> = words.map(|word: &'m Word| &*word.value).collect();
        let mode = words.first()?.to_ascii_lowercase();
        if mode == "continue" || mode == "stop" {
            words.remove(0);
        }
        let field = Field::read(&words)?;
        let may_continue = facts::REWRITE_CONTINUES.releases.contains(reader.release) || matches!(field, Field::Every);
        Some(Self { continues: mode == "continue" && may_continue, field, examples: OnceCell::new() })
    }

    pub fn names(&self) -> Option<&Names<'m>> {
        match &self.field {
            Field::Name(NameRule { names, .. }) | Field::Reply(names) => Some(names),
            _ => None,
        }
    }

    pub fn name_rule(&self) -> Option<&NameRule<'m>> {
        if let Field::Name(rule) = &self.field { Some(rule) } else { None }
    }

    /// Whether a query of class IN without options can match it.
    pub fn is_for_plain_queries(&self) -> bool {
        match self.field {
            Field::Class { from, .. } => from == "IN",
            Field::Option => false,
            _ => true,
        }
    }

    /// The type that it changes.
    pub fn record_type(&self) -> Option<&'static str> {
        if let Field::Type { from, .. } = self.field { Some(from) } else { None }
    }

    pub fn serve(&self, stage: &Stage<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        let (at, asked) = (stage.mark(), &walk.question);
        let matches = match &self.field {
            Field::Name(NameRule { names, .. }) | Field::Reply(names) => names.matches(walk.dotted_name(), walk.budget),
            Field::Type { from, .. } => Some(*from == asked.record_type),
            Field::Class { from, .. } => Some(*from == asked.class),
            Field::Every => Some(true),
            Field::Option => return walk.pass(at, "It applies only to a query that brings this EDNS option."),
        };
        match matches {
            Some(true) => self.apply(at, walk),
            Some(false) => walk.pass(at, "The rule does not match."),
            None => {
                walk.may_reply(at, Reply::Unknown, &|| "the expression of this `rewrite` matches".into());
                walk.pass(at, "Its expression could not be evaluated.")
            }
        }
    }

    fn apply(&self, at: Mark<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        let mut question = walk.question.clone();
        match &self.field {
            Field::Name(rule) => {
                let name = rule.new_name(walk).unwrap_or_default();
                let Some(valid) = is_domain_name(&name).then(|| name.trim_end_matches('.')) else {
                    walk.say(at, &|| format!("It makes `{name}`, which is not a valid name."));
                    return walk.reply(at, SERVFAIL);
                };
                question.name = valid.into();
            }
            Field::Type { to, .. } => question.record_type = to,
            Field::Class { to, .. } => question.class = to,
            _ => {}
        }
        let is_changed = question != walk.question;
        walk.say(at, &|| self.described(is_changed.then_some(&question)));
        let effect = match (is_changed, self.continues) {
            (true, _) => Effect::ChangesQuery,
            (false, true) => Effect::None,
            (false, false) => Effect::EndsPlugin,
        };
        walk.mark(Mark { effect, ..at });
        walk.change(question);
        if self.continues { Flow::NextLine } else { Flow::NextPlugin }
    }

    fn described(&self, changed: Option<&Question>) -> String {
        let change = match (changed, &self.field) {
            (None, _) => "The rule applies, and leaves the name as it is".into(),
            (Some(question), Field::Type { .. }) => format!("It changes the type to {}", question.record_type),
            (Some(question), Field::Class { .. }) => format!("It changes the class to {}", question.class),
            (Some(question), _) => format!("It changes the name to `{}`", shown(&question.name)),
        };
        change + if self.continues { "." } else { ". No further rule is tried." }
    }
}

impl<'m> Field<'m> {
    fn read(words: &[&'m str]) -> Option<Self> {
        let class = |text: &str| CLASSES.into_iter().find(|class| class.eq_ignore_ascii_case(text));
        let (field, args) = words.split_first()?;
        Some(match (&*field.to_ascii_lowercase(), args) {
            ("name", &[from, to]) => Self::Name(NameRule::new(Names::read("exact", from)?, to, &[])?),
            // The new name, and whether the rule matches at all, depend on the metadata.
            ("name", &[_, _, _, "metadata", ..]) => return None,
            ("name", &[kind, from, to, ref answers @ ..]) => {
                Self::Name(NameRule::new(Names::read(kind, from)?, to, answers)?)
            }
            ("type", [from, to]) => Self::Type { from: record_type(from)?, to: record_type(to)? },
            ("class", [from, to]) => Self::Class { from: class(from)?, to: class(to)? },
            ("ttl", &[name, _]) | ("rcode", &[name, _, _]) => Self::Reply(Names::read("exact", name)?),
            ("ttl", &[kind, name, _]) | ("rcode", &[kind, name, _, _]) => Self::Reply(Names::read(kind, name)?),
            ("edns0", [_, action, ..]) if action.eq_ignore_ascii_case("replace") => Self::Option,
            // Without a value for the label, the rule does not match.
            ("edns0", [.., value]) if value.starts_with('{') && value.contains('/') => return None,
            ("edns0" | "cname", _) => Self::Every,
            _ => return None,
        })
    }
}

impl<'m> NameRule<'m> {
    fn new(names: Names<'m>, to: &str, answers: &[&str]) -> Option<Self> {
        Some(Self {
            names,
            to: with_final_dot(to)?,
            has_answer_rule: answers.iter().any(|word| ["auto", "name"].contains(word)),
        })
    }

    /// Whether the names in the answer are changed back.
    pub fn restores_answer(&self) -> bool {
        self.has_answer_rule || matches!(self.names, Names::Exact(_))
    }

    pub fn never_matches(&self) -> bool {
        matches!(&self.names, Names::Regex(pattern) if lacks_final_dot(pattern.text))
    }

    pub fn is_regex(&self) -> bool {
        matches!(self.names, Names::Regex(_))
    }

    /// With its final dot.
    fn new_name(&self, walk: &Walk) -> Option<String> {
        let name = walk.dotted_name();
        // Some releases strip every character that occurs anywhere in the prefix or the suffix.
        let (to, by_character) = (&*self.to, walk.has(&facts::REWRITE_TRIMS_CHARACTERS));
        Some(match &self.names {
            Names::Exact(_) => to.into(),
            Names::Prefix(from) if by_character => [to, name.trim_start_matches(|c| from.contains(c))].concat(),
            Names::Suffix(from) if by_character => [name.trim_end_matches(|c| from.contains(c)), to].concat(),
            Names::Prefix(from) => [to, name.strip_prefix(from)?].concat(),
            Names::Suffix(from) => [name.strip_suffix(from)?, to].concat(),
            Names::Substring(from) => name.replace(from, to),
            Names::Regex(pattern) => pattern.substitute(name, to, walk.budget)?,
        })
    }
}

impl<'m> Names<'m> {
    fn read(kind: &str, text: &'m str) -> Option<Self> {
        Some(match &*kind.to_ascii_lowercase() {
            "exact" => Self::Exact(with_final_dot(text)?),
            "prefix" => Self::Prefix(with_final_dot(text)?),
            "suffix" => Self::Suffix(with_final_dot(text)?),
            "substring" => Self::Substring(with_final_dot(text)?),
            "regex" => Self::Regex(Pattern::new(text)),
            _ => return None,
        })
    }

    /// `name` has its final dot. None if the expression cannot be evaluated.
    pub fn matches(&self, name: &str, budget: &Budget) -> Option<bool> {
        match self {
            Self::Exact(text) => Some(name == text),
            Self::Prefix(text) => Some(name.starts_with(text)),
            Self::Suffix(text) => Some(name.ends_with(text)),
            Self::Substring(text) => Some(name.contains(text)),
            Self::Regex(pattern) => pattern.matches(name, budget),
        }
    }

    /// A zone that holds all of them.
    pub fn zone(&self) -> &str {
        match self {
            Self::Exact(text) => &text[..text.len() - 1],
            // Its first label may be only the end of one.
            Self::Suffix(text) => ancestors(&text[..text.len() - 1]).nth(1).unwrap_or_default(),
            _ => "",
        }
    }

    /// Text that is likely one of them, or a part of one.
    pub fn sample(&self) -> &str {
        match self {
            Self::Exact(text) | Self::Prefix(text) | Self::Suffix(text) | Self::Substring(text) => {
                text.trim_matches('.')
            }
            Self::Regex(pattern) => &pattern.sample,
        }
    }
}

/// None for a variable, and for text that is longer than any name.
fn with_final_dot(text: &str) -> Option<String> {
    let is_plain = !is_variable(text) && text.len() <= 1024;
    is_plain.then(|| dotted(&text.strip_suffix('.').unwrap_or(text).to_ascii_lowercase()))
}
