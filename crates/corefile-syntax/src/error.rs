//! Syntax errors, and the sentence that the user reads for each.

use std::fmt;
use std::ops::Range;

/// Deeper nesting is refused as a limit of this crate. CoreDNS has none.
pub const MAX_NESTING: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: ErrorKind,
    /// Bytes of the text; [`crate::Locator`] turns them into a line and a column.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    UnclosedBrace,
    UnclosedQuote,
    BraceOnDirectiveLine,
    DanglingComma,
    ImportArguments,
    TooDeep,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            ErrorKind::UnclosedBrace => {
                "This `{` is never closed. Add a `}` on a line of its own where the block ends."
            }
            ErrorKind::UnclosedQuote => {
                "This quote is never closed, so it swallows the rest of the file. Add the closing `\"`."
            }
            ErrorKind::BraceOnDirectiveLine => {
                "This `}` closes nothing on its line. Put a server block's `}` on a line of its own, \
                 and leave a space before every `{`."
            }
            ErrorKind::DanglingComma => "The comma promises another zone, and none follows. Remove the comma.",
            ErrorKind::ImportArguments => {
                "`import` takes one snippet name or file pattern. Write one `import` for each."
            }
            ErrorKind::TooDeep => {
                return write!(f, "Blocks nest deeper than the limit of {MAX_NESTING}. Close some of them.");
            }
        })
    }
}

impl std::error::Error for SyntaxError {}
