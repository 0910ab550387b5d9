//! Keeps what imports bring in within the limits, and marks the lines that need judging only once.

use std::cell::OnceCell;

use corefile_syntax::{MAX_NESTING, Word};
use index_vec::IndexSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::block::ServerBlock;
use super::directive::{Directive, lines};
use super::source::SourceId;
use super::whole::Text;
use crate::error::Error;

/// Imports may bring in this many times what is written, or these amounts if that is more.
const MAX_FACTOR: u64 = 10;
const MIN_LIMITS: Size = Size { lines: 100_000, words: 2_000_000, bytes: 16 << 20 };

/// Copies cost little, so they do not count towards the limit on bytes. They have this one.
const MAX_BYTES_WITH_COPIES: u64 = 2 << 30;

pub struct Growth<'a> {
    texts: &'a IndexSlice<SourceId, [Text<'a>]>,
    /// Worked out at the first import.
    limits: OnceCell<Size>,
    imported: Size,
}

#[derive(Clone, Copy, Default)]
struct Size {
    lines: u64,
    words: u64,
    bytes: u64,
}

impl<'a> Growth<'a> {
    pub fn new(texts: &'a IndexSlice<SourceId, [Text<'a>]>) -> Self {
        Self { texts, limits: OnceCell::new(), imported: Size::default() }
    }

    /// Counts `body`, which is imported `depth` levels deep.
    pub fn add(&mut self, body: &[Word], depth: usize) -> Result<(), Error> {
        self.imported.add(body);
        let limits = self.limits();
        if depth > MAX_NESTING {
            Err(past(&format!("{MAX_NESTING} levels")))
        } else if self.imported.lines > limits.lines {
            Err(past(&format!("{} directives", limits.lines)))
        } else if self.imported.words > limits.words {
            Err(past(&format!("{} words", limits.words)))
        } else if self.imported.bytes > MAX_BYTES_WITH_COPIES {
            Err(past(&format!("{} GiB", MAX_BYTES_WITH_COPIES >> 30)))
        } else {
            Ok(())
        }
    }

    /// Marks the copies among the directives, and gives the number of all words, written and imported.
    pub fn finish(self, servers: &mut [ServerBlock]) -> Result<usize, Error> {
        if self.imported.words > 0 {
            mark_copies(servers);
            let copies = servers.iter().flat_map(|server| &server.directives).filter(|directive| directive.is_copy);
            let copied: u64 = copies.map(|directive| bytes(directive.words)).sum();
            if self.imported.bytes - copied > self.limits().bytes {
                return Err(past(&format!("{} MiB", self.limits().bytes >> 20)));
            }
        }
        Ok(self.texts.iter().map(|text| text.words.len()).sum::<usize>() + self.imported.words as usize)
    }

    fn limits(&self) -> Size {
        *self.limits.get_or_init(|| {
            let mut written = Size::default();
            self.texts.iter().for_each(|text| written.add(&text.words));
            Size {
                lines: MIN_LIMITS.lines.max(MAX_FACTOR * written.lines),
                words: MIN_LIMITS.words.max(MAX_FACTOR * written.words),
                bytes: MIN_LIMITS.bytes.max(MAX_FACTOR * written.bytes),
            }
        })
    }
}

impl Size {
    fn add(&mut self, words: &[Word]) {
        self.lines += lines(words).count().max(1) as u64;
        self.words += words.len() as u64;
        self.bytes += bytes(words);
    }
}

fn bytes(words: &[Word]) -> u64 {
    words.iter().map(|word| word.value.len() as u64).sum()
}

fn past(limit: &str) -> Error {
    Error::new(format!("The imports expand past the limit of {limit}."))
}

/// The uses of one plugin in a block are read together, so they are copies only together.
fn mark_copies(servers: &mut [ServerBlock]) {
    let mut seen = FxHashSet::default();
    for server in
        servers.iter_mut().filter(|server| server.directives.iter().any(|directive| directive.import.is_some()))
    {
        let context = (server.root, server.plugins, server.incomplete, server.conditional);
        let mut uses = FxHashMap::<&str, Vec<&mut Directive>>::default();
        for directive in &mut server.directives {
            if let Some(plugin) =
                directive.plugin.filter(|plugin| !plugin.checks.iter().any(|check| check.reads_keys()))
            {
                uses.entry(plugin.name).or_default().push(directive);
            }
        }
        for directives in
            uses.into_values().filter(|directives| directives.iter().all(|directive| directive.import.is_some()))
        {
            let identity: Vec<_> =
                directives.iter().map(|directive| (directive.words.as_ptr(), directive.expanded.len())).collect();
            if !seen.insert((context, identity)) {
                directives.into_iter().for_each(|directive| directive.is_copy = true);
            }
        }
    }
}
