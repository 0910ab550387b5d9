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
    /// A plugin's block lacks its `}`. The span is the plugin's name.
    UnclosedBlock,
    /// A brace has no space between it and the word beside it.
    GluedBrace,
    /// A block has its `}`, but no `{`. The span is the first word of the line that should open it.
    UnopenedBlock,
}

impl ErrorKind {
    pub(crate) fn is_about_braces(self) -> bool {
        matches!(self, Self::UnclosedBrace | Self::BraceOnDirectiveLine)
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            ErrorKind::UnclosedBrace => {
                "This `{` is never closed. Add a `}` on a line of its own where the block ends."
            }
            ErrorKind::UnclosedBlock => {
                "The block that opens on this line is never closed, so the lines after it are read as its options. \
                 Add a `}` on a line of its own where it ends."
            }
            ErrorKind::GluedBrace => {
                "This brace is glued to a word, so CoreDNS reads both as one word and the braces no longer pair up. \
                 Put a space before a `{` and end the line after it; give a `}` a line of its own."
            }
            ErrorKind::UnopenedBlock => {
                "The indented lines after this one end with a `}`, but no `{` opens them. End this line with ` {`."
            }
            ErrorKind::UnclosedQuote => {
                "This quote is never closed, so it swallows the rest of the file. Add the closing `\"`."
            }
            ErrorKind::BraceOnDirectiveLine => {
                "CoreDNS does not expect a `}` on this line. Put a server block's `}` on a line of its own, \
                 and leave a space before every `{`."
            }
            ErrorKind::DanglingComma => "A zone must follow this comma. Add the zone, or delete the comma.",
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
