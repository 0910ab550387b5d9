//! A Corefile as CoreDNS holds it once snippets and imports are expanded.

use corefile_syntax::Word;
use smallvec::SmallVec;

use super::MASK_START;
use crate::catalog::{self, Plugin};
use crate::check::{Key, Problem};

/// The words of one line, without braces. Never empty.
pub type Line<'a> = &'a [Word<'a>];

#[derive(Default)]
pub struct Program<'a> {
    pub servers: Vec<Server<'a>>,
    /// What is wrong with the syntax and the imports.
    pub problems: Vec<Problem<'a>>,
    /// The pattern of each import that no source answers.
    pub missing: Vec<&'a Word<'a>>,
    /// The pattern of each import of files, answered or not.
    pub file_imports: Vec<&'a Word<'a>>,
    /// How many words it has, with those that imports bring.
    pub words: usize,
    /// There is a syntax error, so nothing may be edited.
    pub broken: bool,
}

#[derive(Default)]
pub struct Server<'a> {
    /// The source that CoreDNS would be started with. Servers of different roots never meet.
    pub root: usize,
    pub keys: &'a [Word<'a>],
    /// The same, taken apart.
    pub read_keys: SmallVec<[Key<'a>; 1]>,
    pub open: Option<&'a Word<'a>>,
    /// Absent too where CoreDNS takes the last plugin's brace for it.
    pub close: Option<&'a Word<'a>>,
    pub stanzas: Vec<Stanza<'a>>,
    /// The bits of the plugins that are used, and of those used more than once.
    pub plugins: u128,
    pub repeated: u128,
    /// An import or a template may add lines that are not seen here.
    pub incomplete: bool,
    /// Under template conditions, so its lines may never appear together.
    pub conditional: bool,
}

/// One use of a directive.
pub struct Stanza<'a> {
    pub plugin: Option<&'static Plugin>,
    /// As written, from the name to the last brace.
    pub words: &'a [Word<'a>],
    /// The words with the imports among them expanded. Empty when there are none.
    pub expanded: Vec<&'a Word<'a>>,
    pub head: Line<'a>,
    pub options: Vec<Line<'a>>,
    /// The server block's own `import` line, if that brought the stanza.
    pub import: Option<Line<'a>>,
    /// An earlier block with the same plugins imports it too, so all that can be said of it was said there.
    pub is_copy: bool,
    pub incomplete: bool,
}

impl<'a> Server<'a> {
    pub fn has(&self, name: &str) -> bool {
        catalog::plugin(name).is_some_and(|plugin| self.plugins & plugin.bit != 0)
    }

    pub fn named<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Stanza<'a>> {
        let stanzas = if self.has(name) { &self.stanzas[..] } else { &[] };
        stanzas.iter().filter(move |stanza| stanza.name().is(name))
    }

    /// The stanzas of stock plugins.
    pub fn stock(&self) -> impl Iterator<Item = (&Stanza<'a>, &'static Plugin)> {
        self.stanzas.iter().filter_map(|stanza| Some((stanza, stanza.plugin?)))
    }

    pub fn push(&mut self, stanza: Stanza<'a>) {
        let bit = stanza.plugin.map_or(0, |plugin| plugin.bit);
        self.repeated |= self.plugins & bit;
        self.plugins |= bit;
        self.incomplete |= bit == 0 && is_variable(&stanza.name().value);
        self.stanzas.push(stanza);
    }
}

impl<'a> Stanza<'a> {
    pub fn name(&self) -> &'a Word<'a> {
        &self.words[0]
    }

    pub fn args(&self) -> &'a [Word<'a>] {
        &self.head[1..]
    }

    pub fn lines<'s>(&'s self, name: &'s str) -> impl DoubleEndedIterator<Item = Line<'a>> + 's {
        self.options.iter().copied().filter(move |line| line[0].is(name))
    }

    /// The block as written, both braces included, if it opens on the plugin's line and ends the stanza.
    pub fn block(&self) -> Option<&'a [Word<'a>]> {
        let block = &self.words[self.head.len()..];
        let opens = block.first()?.is("{") && block[0].continues(&self.words[self.head.len() - 1]);
        (opens && block.last()?.is("}")).then_some(block)
    }
}

/// Cuts words into lines, at line ends and at braces.
pub fn lines<'a>(words: &'a [Word<'a>]) -> impl Iterator<Item = Line<'a>> {
    let is_brace = |word: &Word| word.is("{") || word.is("}");
    words.split(is_brace).flat_map(|run| run.chunk_by(|before, after| after.continues(before)))
}

/// Whether the word's value is settled only later: by the environment, or by a template.
pub fn is_variable(word: &str) -> bool {
    let holds =
        |open, close| word.split_once(open).is_some_and(|(_, rest)| rest.find(close).is_some_and(|length| length > 0));
    // Both kinds hold a byte from `{` up, which few other words do.
    word.bytes().any(|byte| byte >= b'{') && (is_masked(word) || holds("{$", "}") || holds("{%", "%}"))
}

pub fn is_masked(word: &str) -> bool {
    !word.is_ascii() && word.contains(MASK_START)
}
