//! Turns a file's bytes into text and back.

use std::borrow::Cow;

use crate::error::Error;

/// Reads a file's bytes, and says how they were encoded. Pass the encoding on in [`crate::Options`].
pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), Error> {
    let (encoding, mark) = match bytes[..] {
        [0xff, 0xfe, ..] => (Encoding::Utf16Le, 2),
        [0xfe, 0xff, ..] => (Encoding::Utf16Be, 2),
        [1..=127, 0, _, 0, ..] => (Encoding::Utf16Le, 0),
        [0, 1..=127, 0, _, ..] => (Encoding::Utf16Be, 0),
        _ => (Encoding::Utf8, 0),
    };
    let decoded = match encoding {
        Encoding::Utf8 => Some(match String::from_utf8(bytes) {
            Ok(text) => (text, encoding),
            Err(error) => (error.as_bytes().iter().map(|&byte| char::from(byte)).collect(), Encoding::Latin1),
        }),
        _ => utf16(&bytes[mark..], encoding).map(|text| (text, encoding)),
    };
    decoded
        .filter(|(text, _)| !text.contains('\0'))
        .ok_or_else(|| Error::new("The input is not text in UTF-8 or UTF-16. Give the Corefile, saved as UTF-8."))
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    #[default]
    Utf8,
    /// What `>` writes in Windows PowerShell.
    Utf16Le,
    Utf16Be,
    /// Any encoding of one byte a character. CoreDNS does not mind it in comments, so its bytes are kept.
    Latin1,
}

impl Encoding {
    /// The bytes to write for the output of a document that was read in this encoding.
    ///
    /// UTF-16 becomes UTF-8, unless that fix was skipped: then the output starts with a byte order mark.
    pub fn encode(self, output: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf16Le if output.starts_with('\u{feff}') => {
                output.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Self::Utf16Be if output.starts_with('\u{feff}') => {
                output.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            Self::Latin1 => {
                let bytes: Option<Vec<u8>> = output.chars().map(|c| u8::try_from(c).ok()).collect();
                bytes.map_or(output.as_bytes().into(), Cow::Owned)
            }
            _ => output.as_bytes().into(),
        }
    }

    pub(super) fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }
}

fn utf16(bytes: &[u8], encoding: Encoding) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    let unit = if encoding == Encoding::Utf16Le { u16::from_le_bytes } else { u16::from_be_bytes };
    char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect()
}
