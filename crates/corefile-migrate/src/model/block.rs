//! A server block: the zones and addresses that it serves, and its plugins.

use corefile_syntax::{Order, Word};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::directive::Directive;
use super::key::Key;
use super::source::SourceId;
use super::zone::Zone;
use crate::catalog::{self, Plugin, is_variable};

pub type Addresses<'a> = SmallVec<[&'a str; 2]>;

pub struct ServerBlock<'a> {
    /// The source that CoreDNS would be started with. Blocks of different roots never meet.
    pub root: SourceId,
    /// Empty for lines that are meant for a block which is not at hand.
    pub key_words: &'a [Word<'a>],
    /// The same, taken apart.
    pub keys: Vec<Key<'a>>,
    pub open: Option<&'a Word<'a>>,
    /// Absent too where CoreDNS takes the last plugin's brace for it.
    pub close: Option<&'a Word<'a>>,
    pub directives: Vec<Directive<'a>>,
    /// The bits of the plugins that are used.
    pub plugins: u128,
    /// The bits of those that are used more than once.
    pub repeated: u128,
    /// An import or a template may add lines that are not seen here.
    pub incomplete: bool,
    /// Under template conditions, so its lines may never appear together.
    pub conditional: bool,
}

impl<'a> ServerBlock<'a> {
    pub fn new(root: SourceId, key_words: &'a [Word<'a>]) -> Self {
        Self {
            root,
            key_words,
            keys: key_words.iter().filter(|word| !word.is("")).map(Key::new).collect(),
            open: None,
            close: None,
            directives: Vec::new(),
            plugins: 0,
            repeated: 0,
            incomplete: false,
            conditional: false,
        }
    }

    pub fn push(&mut self, directive: Directive<'a>) {
        let bit = directive.plugin.map_or(0, |plugin| plugin.bit);
        self.repeated |= self.plugins & bit;
        self.plugins |= bit;
        self.incomplete |= bit == 0 && is_variable(&directive.name().value);
        self.directives.push(directive);
    }

    pub fn keys(&self) -> impl Iterator<Item = Key<'a>> + Clone {
        self.keys.iter().copied()
    }

    pub fn has(&self, name: &str) -> bool {
        catalog::plugin(name).is_some_and(|plugin| self.plugins & plugin.bit != 0)
    }

    pub fn repeats(&self, plugin: &Plugin) -> bool {
        self.repeated & plugin.bit != 0
    }

    /// The uses of the stock plugin `name`.
    pub fn named<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Directive<'a>> {
        let directives = if self.has(name) { &self.directives[..] } else { &[] };
        directives.iter().filter(move |directive| directive.name().is(name))
    }

    /// The directives of stock plugins.
    pub fn stock(&self) -> impl DoubleEndedIterator<Item = (&Directive<'a>, &'static Plugin)> {
        self.directives.iter().filter_map(|directive| Some((directive, directive.plugin?)))
    }

    /// Whether it has a `{` and no `}` of its own.
    pub fn is_unclosed(&self) -> bool {
        self.open.is_some() && self.close.is_none()
    }

    /// None if one can't be told.
    pub fn zones(&self) -> Option<Vec<Zone>> {
        self.keys().map(|key| Zone::new(key.zone)).collect()
    }

    /// The zones that a directive names, or else those of the block. None if one can't be told.
    pub fn zones_of(&self, directive: &Directive) -> Option<Vec<Zone>> {
        match directive.zone_words() {
            [] => self.zones(),
            words => words.iter().map(|word| Zone::new(&word.value)).collect(),
        }
    }

    /// The addresses of all `bind` lines, sorted and less their exceptions. Without `bind` there are none, which means
    /// every address.
    pub fn addresses(&self) -> Addresses<'a> {
        let mut addresses: Addresses = self.named("bind").flat_map(kept).collect();
        addresses.order();
        addresses
    }

    /// Whether `except` takes away every address, so that the block opens no listener.
    pub fn binds_nothing(&self) -> bool {
        self.named("bind").any(|bind| !bind.args().is_empty()) && self.named("bind").flat_map(kept).next().is_none()
    }
}

fn kept<'a>(directive: &Directive<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let except = directive.lines("except").next_back().map_or(&[][..], |line| &line[1..]);
    let excepted: FxHashSet<&str> = addresses(except).collect();
    addresses(directive.args()).filter(move |address| !excepted.contains(address))
}

/// Of all interfaces, only loopback has addresses that are known here.
fn addresses<'a>(words: &'a [Word<'a>]) -> impl Iterator<Item = &'a str> {
    let of = |word: &'a Word| if word.is("lo") { [Some("127.0.0.1"), Some("::1")] } else { [Some(&*word.value), None] };
    words.iter().flat_map(of).flatten()
}
