//! Turns a file's bytes into text and back.

use std::borrow::Cow;

use encoding_rs::mem;

use crate::error::Error;

/// Reads a file's bytes, and says how they were encoded. Pass the encoding on in [`crate::Options`].
pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), Error> {
    let decoded = match bytes[..] {
        // Without a byte order mark, UTF-16 shows in the zeros of its first two characters.
        [0xff, 0xfe, ..] | [1..=127, 0, _, 0, ..] => {
            utf16(&bytes, u16::from_le_bytes).map(|text| (text, Encoding::Utf16Le))
        }
        [0xfe, 0xff, ..] | [0, 1..=127, 0, _, ..] => {
            utf16(&bytes, u16::from_be_bytes).map(|text| (text, Encoding::Utf16Be))
        }
        _ => Some(match String::from_utf8(bytes) {
            Ok(text) => (text, Encoding::Utf8),
            Err(error) => (mem::decode_latin1(error.as_bytes()).into(), Encoding::Latin1),
        }),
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
            Self::Latin1 => latin1(output).into(),
            _ => output.as_bytes().into(),
        }
    }

    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }
}

/// The file's own characters get their bytes back. Any other came from an escape in YAML, which stands for UTF-8.
fn latin1(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match u8::try_from(c) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// Not through encoding_rs: its decoder brings the tables of every other encoding into the wasm.
fn utf16(bytes: &[u8], read_unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    let units: Vec<u16> = pairs.iter().copied().map(read_unit).collect();
    String::from_utf16(units.strip_prefix(&[0xfeff]).unwrap_or(&units)).ok()
}
