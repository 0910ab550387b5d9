//! One use of a plugin in a server block: its line, and the options in its braces.

use corefile_syntax::Word;

use crate::catalog::{Plugin, Split};

/// The words of one line, without braces. Never empty.
pub type Line<'a> = &'a [Word<'a>];

pub struct Directive<'a> {
    /// None for a name that no stock release has.
    pub plugin: Option<&'static Plugin>,
    /// As written, from the name to the last brace.
    pub words: &'a [Word<'a>],
    /// The words with the imports among them expanded. Empty when there are none.
    pub expanded: Vec<&'a Word<'a>>,
    /// The name and the arguments.
    pub head: Line<'a>,
    pub options: Vec<Line<'a>>,
    /// The server block's own `import` line, if that brought the directive.
    pub import: Option<Line<'a>>,
    /// An earlier block with the same plugins imports it too, so all that can be said of it was said there.
    pub is_copy: bool,
    /// An import or a template may add options that are not seen here.
    pub incomplete: bool,
}

impl<'a> Directive<'a> {
    pub fn name(&self) -> &'a Word<'a> {
        &self.words[0]
    }

    pub fn last_word(&self) -> &'a Word<'a> {
        &self.words[self.words.len() - 1]
    }

    pub fn args(&self) -> &'a [Word<'a>] {
        &self.head[1..]
    }

    /// The lines of the option `name`.
    pub fn lines<'s>(&'s self, name: &'s str) -> impl DoubleEndedIterator<Item = Line<'a>> + 's {
        self.options.iter().copied().filter(move |line| line[0].is(name))
    }

    /// The block as written, both braces included, if it opens on the plugin's line and ends the directive.
    pub fn block(&self) -> Option<&'a [Word<'a>]> {
        let block = &self.words[self.head.len()..];
        let opens = block.first()?.is("{") && block[0].continues(&self.words[self.head.len() - 1]);
        (opens && self.last_word().is("}")).then_some(block)
    }

    /// Whether its block holds an `import`.
    pub fn has_imports(&self) -> bool {
        !self.expanded.is_empty()
    }

    /// For a plugin that serves zones, the arguments that name them. Without any it serves those of its block.
    pub fn zone_words(&self) -> &'a [Word<'a>] {
        let after_file = self.plugin.is_some_and(|plugin| plugin.split == Split::ZonesAfterFile);
        self.args().get(usize::from(after_file)..).unwrap_or_default()
    }

    /// For a plugin that serves HTTP, the address that it listens on.
    pub fn listen_address(&self) -> Option<&'a str> {
        let default = self.plugin?.address?;
        Some(self.args().first().map_or(default, |word| &word.value))
    }
}

/// Cuts words into lines, at line ends and at braces.
pub fn lines<'a>(words: &'a [Word<'a>]) -> impl Iterator<Item = Line<'a>> {
    let is_brace = |word: &Word| word.is("{") || word.is("}");
    words.split(is_brace).flat_map(|run| run.chunk_by(|before, after| after.continues(before)))
}
