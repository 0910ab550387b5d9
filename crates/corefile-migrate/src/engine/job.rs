//! What the engine is given and what it gives back. It sees bare Corefile texts, never the document around them.

use std::ops::Range;
use std::rc::Rc;

use corefile_syntax::Edit;

use crate::error::Error;
use crate::release::{Release, Releases};
use crate::report::{Compatibility, Finding, Order};

/// Opens a masked template expression: this character, a number, then [`MASK_END`].
///
/// A word that holds a mask may stand for any words, so its line is not judged. Masks are copied
/// into edits and messages as they are.
pub const MASK_START: char = '\u{e000}';
pub const MASK_END: char = '\u{e001}';

pub struct Job<'a> {
    pub sources: &'a [Source<'a>],
    /// What an import pattern in the given source matches.
    pub resolve: &'a dyn Fn(usize, &str) -> Result<Imported, Error>,
    pub to: Release,
    /// Absent for a check.
    pub migration: Option<Migration<'a>>,
}

pub enum Imported {
    /// In the order in which CoreDNS reads them.
    Sources(Vec<usize>),
    /// Among the matches is a folder, which CoreDNS refuses to import.
    Folder,
    NotSupplied,
}

pub struct Migration<'a> {
    pub from: Release,
    pub deprecations: bool,
    pub defaults: Option<bool>,
    /// Whether the user accepted or skipped the finding with this code at this place.
    pub choice: &'a dyn Fn(&str, &Place) -> Option<bool>,
    /// A readiness probe beside the Corefile needs `ready`, so offer it whatever the releases are.
    pub probes_ready: bool,
}

pub struct Source<'a> {
    pub text: &'a str,
    pub role: Role,
    /// Template conditions or loops were masked as comments, so not all lines appear together.
    pub conditional: bool,
    /// A template language reads the text before CoreDNS does.
    pub templated: bool,
    /// The build that runs it, if it is a Corefile.
    pub build: Build,
}

/// How a source is read when nothing imports it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A Corefile of its own, read whether imported or not.
    Corefile,
    /// Server blocks meant for a Corefile that is not at hand.
    Servers,
    /// Directives meant for a server block that is not at hand.
    Directives,
    /// Not read at all.
    Other,
}

/// What is known of the plugins in the binary that runs a Corefile.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Build {
    Unknown,
    Stock,
    /// Only some stock plugins, as in node-local-dns: those that it has on each release.
    Subset(Rc<[(Releases, &'static [&'static str])]>),
}

impl Build {
    /// The releases on which this build is known to leave the plugin out.
    pub fn lacks(&self, plugin: &str) -> Releases {
        let Self::Subset(builds) = self else { return Releases::NONE };
        let lacking = builds.iter().filter(|(_, plugins)| !plugins.contains(&plugin));
        lacking.fold(Releases::NONE, |all, &(releases, _)| all | releases)
    }
}

/// Bytes of a source as it was given.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub source: usize,
    pub span: Range<usize>,
}

#[derive(Default)]
pub struct Outcome {
    pub notes: Vec<Note>,
    /// For each source, the net edits to its text, in order.
    pub edits: Vec<Vec<Edit>>,
    pub input: Compatibility,
    pub output: Compatibility,
    pub order: Option<Order>,
    /// Each as the importing source and the pattern.
    pub missing_imports: Vec<(usize, String)>,
    /// The same for every import of files, answered or not.
    pub file_imports: Vec<(usize, String)>,
    /// The stock plugins that the output uses.
    pub plugins: Vec<&'static str>,
    /// The lowest port that the output serves DNS on.
    pub lowest_port: Option<u16>,
    /// Each use of a plugin that serves HTTP, with its port if that can be told.
    pub listeners: Vec<(&'static str, Option<u16>)>,
}

/// A finding that still lacks its id, its position and the spans of its fix.
pub struct Note {
    pub finding: Finding,
    pub place: Option<Place>,
    /// What its fix changes, or would change.
    pub changes: Vec<Place>,
}
