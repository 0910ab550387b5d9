//! The way that one query takes, and how it can end.

use std::net::IpAddr;

use corefile_syntax::Word;

use super::name::{Question, shown};
use crate::catalog::{Acts, SCHEMES, is_variable, plain_dns, split_host_port};
use crate::model::Directive;

#[derive(Default)]
pub struct Path<'m> {
    /// The key through which the query enters a block, if no unseen data decides otherwise.
    pub key: Option<&'m Word<'m>>,
    /// That block's zone, and why it was chosen. Only in a trace.
    pub choice: Option<(String, String)>,
    /// The first is what happens if no unseen data holds the name. Each further one has a condition.
    pub endings: Vec<Ending<'m>>,
    /// The lines that applied to the query, in order.
    pub marks: Vec<Mark<'m>>,
    /// It met a line that old releases have and whose names are not worked out, so it is no ground for a comparison.
    pub is_approximate: bool,
    /// Only in a trace.
    pub steps: Vec<(Mark<'m>, String)>,
}

/// A word in a directive: its name, or the start of an option or an entry.
#[derive(Clone, Copy)]
pub struct Mark<'m> {
    pub directive: &'m Directive<'m>,
    pub word: &'m Word<'m>,
    pub effect: Effect,
}

/// Tells a word from all others of its model. A snippet's word is the same wherever it is imported.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WordId(*const ());

impl WordId {
    pub fn of(word: &Word) -> Self {
        Self(std::ptr::from_ref(word).cast())
    }
}

/// What a line does to the lines after it, short of replying.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    None,
    /// The later lines of its plugin are not tried.
    EndsPlugin,
    ChangesQuery,
}

impl<'m> Mark<'m> {
    pub fn at(directive: &'m Directive<'m>) -> Self {
        Self { directive, word: directive.name(), effect: Effect::None }
    }

    /// None for a plugin that no stock release has.
    pub fn acts(&self) -> Option<Acts> {
        self.directive.plugin.map(|plugin| plugin.role().acts)
    }

    pub fn is_policy(&self) -> bool {
        self.acts() == Some(Acts::Filters)
    }

    pub fn plugin(&self) -> &'m str {
        &self.directive.name().value
    }
}

pub struct Ending<'m> {
    /// None where the server itself replies.
    pub at: Option<Mark<'m>>,
    pub reply: Reply<'m>,
    /// The query as it arrives there, if a rewrite has changed it.
    pub changed: Option<Question>,
    /// The plugin lacks the name and does not fall through.
    pub is_miss: bool,
    /// Its condition, which only a trace puts into words.
    pub when: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reply<'m> {
    Upstreams(Upstreams<'m>),
    /// From this source.
    Records(&'static str),
    /// NOERROR without records.
    Empty,
    Code(&'m str),
    Silence,
    Unknown,
}

pub const REFUSED: Reply = Reply::Code("REFUSED");
pub const SERVFAIL: Reply = Reply::Code("SERVFAIL");

impl<'m> Path<'m> {
    /// Whether a client could not tell the two apart. Which plugin or line replies does not count.
    pub fn ends_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.endings, &other.endings);
        let is_in_step = ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.is_like(b));
        is_in_step || self.unlike(other).is_none() && other.unlike(self).is_none()
    }

    /// The first of its endings that the other has not, or not in first place.
    pub fn unlike(&self, other: &Self) -> Option<&Ending<'m>> {
        let (first, further) = self.endings.split_first()?;
        if !other.endings.first().is_some_and(|theirs| first.is_like(theirs)) {
            return Some(first);
        }
        further.iter().find(|ours| !other.endings.iter().any(|theirs| ours.is_like(theirs)))
    }
}

impl Ending<'_> {
    pub fn is_like(&self, other: &Self) -> bool {
        self.reply == other.reply && self.asks_for() == other.asks_for()
    }

    pub fn is_failure(&self) -> bool {
        self.is_miss || [SERVFAIL, REFUSED, Reply::Silence].contains(&self.reply)
    }

    /// The changed query, where it decides what the client gets.
    fn asks_for(&self) -> Option<&Question> {
        let is_looked_up = matches!(self.reply, Reply::Upstreams(_) | Reply::Records(_));
        if is_looked_up { self.changed.as_ref() } else { None }
    }

    /// For a sentence about the query: "goes to …", "gets REFUSED".
    pub fn described(&self) -> String {
        let reply = match self.reply {
            Reply::Upstreams(upstreams) => format!("goes to `{}`", upstreams.addresses().join("`, `")),
            Reply::Records(source) => format!("is answered from {source}"),
            Reply::Empty => "gets an empty answer".into(),
            Reply::Code(code) => format!("gets {code}"),
            Reply::Silence => "gets no reply".into(),
            Reply::Unknown => "cannot be followed further".into(),
        };
        match self.asks_for() {
            Some(changed) => format!("{reply} as `{}` {}", shown(&changed.name), changed.record_type),
            None => reply,
        }
    }
}

/// As written.
#[derive(Clone, Copy)]
pub struct Upstreams<'m>(pub &'m [Word<'m>]);

impl Upstreams<'_> {
    /// Each with its port, and with its scheme unless that is `dns://`. A file or a variable stays as it is.
    pub fn addresses(self) -> Vec<String> {
        self.written().map(address).collect()
    }

    fn written(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|word| &*word.value).filter(|written| *written != "/dev/null")
    }
}

impl PartialEq for Upstreams<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&str, &str)| a == b || address(a) == address(b);
        self.written().count() == other.written().count() && self.written().zip(other.written()).all(is_same)
    }
}

fn address(written: &str) -> String {
    let (scheme, rest) = written.split_once("://").unwrap_or((plain_dns().name, written));
    let Some(scheme) = SCHEMES.iter().find(|known| known.name == scheme) else { return written.into() };
    let is_plain = scheme.name == plain_dns().name;
    if is_variable(rest) || rest.contains('/') || is_plain && rest.ends_with(".conf") {
        return written.into();
    }
    let default_port = scheme.port.to_string();
    let (host, port) = split_host_port(rest).unwrap_or((rest.trim_matches(['[', ']']), &default_port));
    // After `tls://`, what follows a `%` is the name in the certificate, which an option can give as well.
    let host = if is_plain { host } else { host.split('%').next().unwrap_or(host) };
    let host = host.parse::<IpAddr>().map_or(host.into(), |address| address.to_string());
    let prefix = if is_plain { String::new() } else { format!("{}://", scheme.name) };
    if host.contains(':') { format!("{prefix}[{host}]:{port}") } else { format!("{prefix}{host}:{port}") }
}
