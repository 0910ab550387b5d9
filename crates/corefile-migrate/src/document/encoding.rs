//! Turns a file's bytes into text and back.

use crate::error::Error;

/// Reads a file's bytes, and says how they were encoded.
pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), Error> {
    String::from_utf8(bytes).map(|text| (text, Encoding::Utf8)).map_err(|_| Error::new("The input is not UTF-8 text."))
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    #[default]
    Utf8,
}

impl Encoding {
    /// The bytes to write for the output of a document that was read in this encoding.
    pub fn encode(self, output: &str) -> std::borrow::Cow<'_, [u8]> {
        output.as_bytes().into()
    }
}
