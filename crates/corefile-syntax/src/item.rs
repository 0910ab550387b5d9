//! The nodes of a tree. They are ranges of word indices.
//!
//! Options are not nodes: each plugin reads its directive as a flat stream of words, in its own way.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Item {
    /// The index of the word `import`; its argument is the next word.
    Import(usize),
    Snippet(Snippet),
    Server(Server),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snippet {
    /// The word `(name)`.
    pub name: usize,
    /// The words between the braces. What they mean depends on where they are imported.
    pub body: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Server {
    pub keys: Range<usize>,
    pub open: Option<usize>,
    /// Each from its name to its last word, its block included. `import` lines are among them.
    pub directives: Vec<Range<usize>>,
    /// At the end of a file CoreDNS lets the last directive's `}` close the server block too.
    pub close: Option<usize>,
}
