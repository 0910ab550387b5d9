//! Byte-range edits, and the one function that applies them.

use std::fmt;
use std::ops::Range;

/// Applies `edits`, which must be in order and must not overlap.
pub fn apply(text: &str, edits: &[Edit]) -> Result<String, InvalidEdit> {
    let mut output = String::with_capacity(text.len() + edits.iter().map(|edit| edit.text.len()).sum::<usize>());
    let mut copied = 0;
    for edit in edits {
        let (Some(kept), Some(_replaced)) = (text.get(copied..edit.span.start), text.get(edit.span.clone())) else {
            return Err(InvalidEdit { span: edit.span.clone() });
        };
        output.push_str(kept);
        output.push_str(&edit.text);
        copied = edit.span.end;
    }
    output.push_str(&text[copied..]);
    Ok(output)
}

/// Puts `text` in the place of the bytes `span`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::new(offset..offset, text)
    }

    pub fn delete(span: Range<usize>) -> Self {
        Self::new(span, "")
    }
}

/// An edit that overlaps the one before it, leaves the text or splits a character.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InvalidEdit {
    pub span: Range<usize>,
}

impl fmt::Display for InvalidEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the edit of bytes {} to {} does not fit the text", self.span.start, self.span.end)
    }
}

impl std::error::Error for InvalidEdit {}
