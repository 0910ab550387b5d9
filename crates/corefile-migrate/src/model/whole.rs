//! The model as a whole: every server block, snippet and import of one document.

use corefile_syntax::{ErrorKind, Word};
use index_vec::IndexSlice;

use super::block::ServerBlock;
use super::directive::{Directive, Line};
use super::source::SourceId;
use crate::catalog::{self, Plugin};

pub struct Model<'a> {
    pub texts: &'a IndexSlice<SourceId, [Text<'a>]>,
    /// In the order in which CoreDNS reads them, one root after another.
    pub servers: Vec<ServerBlock<'a>>,
    pub snippets: Vec<Snippet<'a>>,
    /// Each time that an `import` line was followed.
    pub imports: Vec<Import<'a>>,
    /// What CoreDNS's parser refuses. The rest of the model is then the parser's best guess.
    pub syntax_errors: Vec<(&'a Word<'a>, ErrorKind)>,
    /// Where a fragment may clash with the Corefile that it is meant for, which is not at hand.
    pub loose_ends: Vec<&'a Word<'a>>,
    /// How many words it has, with those that imports bring.
    pub size: usize,
}

/// A source, cut into words.
pub struct Text<'a> {
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
}

pub struct Snippet<'a> {
    /// The word `(name)`.
    pub word: &'a Word<'a>,
    pub name: &'a str,
    pub body: &'a [Word<'a>],
    /// An earlier snippet of its root has the same name.
    pub is_duplicate: bool,
}

pub struct Import<'a> {
    /// `import`, then the pattern.
    pub line: Line<'a>,
    pub root: SourceId,
    pub target: ImportTarget,
    /// It leads back to a text that is being imported.
    pub is_cycle: bool,
    /// Set where it stands between a plugin's braces.
    pub host: Option<ImportHost>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImportTarget {
    Snippet,
    Files { has_empty: bool },
    Folder,
    NotSupplied,
}

#[derive(Clone, Copy)]
pub struct ImportHost {
    pub plugin: Option<&'static Plugin>,
    /// The line before it is the option after which the plugin takes no entry.
    pub after_entries: bool,
}

impl<'a> Model<'a> {
    pub fn text_of(&self, word: &Word) -> &'a str {
        self.texts[SourceId::of(word)].text
    }

    pub fn directives(&self) -> impl Iterator<Item = &Directive<'a>> {
        self.servers.iter().flat_map(|server| &server.directives)
    }

    /// Whether any block uses the stock plugin `name`.
    pub fn has(&self, name: &str) -> bool {
        catalog::plugin(name).is_some_and(|plugin| self.servers.iter().any(|server| server.plugins & plugin.bit != 0))
    }

    pub fn has_stock_plugins(&self) -> bool {
        self.servers.iter().any(|server| server.plugins != 0)
    }

    /// The lowest port that it serves DNS on.
    pub fn lowest_port(&self) -> Option<u16> {
        self.servers.iter().flat_map(ServerBlock::keys).filter_map(|key| key.port()).min()
    }

    /// Each use of a plugin that serves HTTP, with its port if that can be told.
    pub fn http_ports(&self) -> impl Iterator<Item = (&'static str, Option<u16>)> {
        self.directives().filter_map(|directive| {
            let port = directive.listen_address()?.rsplit(':').next()?.parse().ok();
            Some((directive.plugin?.name, port))
        })
    }

    /// No import, template or other file may add lines to it.
    pub fn is_all_seen(&self) -> bool {
        let is_whole = |server: &ServerBlock| {
            !server.incomplete
                && !server.key_words.is_empty()
                && server.directives.iter().all(|directive| !directive.incomplete)
        };
        self.missing_imports().next().is_none() && self.syntax_errors.is_empty() && self.servers.iter().all(is_whole)
    }

    pub fn missing_imports(&self) -> impl Iterator<Item = &Import<'a>> {
        self.imports.iter().filter(|import| import.target == ImportTarget::NotSupplied)
    }
}

impl<'a> Import<'a> {
    pub fn pattern(&self) -> &'a Word<'a> {
        &self.line[1]
    }
}
