//! Rust counts bytes and the editor counts UTF-16 units. This is the one place that converts.

/// Walks from the offset asked for last, so that offsets in order cost one pass over the text.
pub struct Utf16<'a> {
    text: &'a [u8],
    byte: usize,
    unit: u32,
}

impl<'a> Utf16<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), byte: 0, unit: 0 }
    }

    pub fn at(&mut self, byte: usize) -> u32 {
        let byte = byte.min(self.text.len());
        let crossed = &self.text[byte.min(self.byte)..byte.max(self.byte)];
        let units: u32 = crossed.iter().map(|&b| u32::from(b & 0xC0 != 0x80) + u32::from(b >= 0xF0)).sum();
        self.unit = if byte >= self.byte { self.unit + units } else { self.unit - units };
        self.byte = byte;
        self.unit
    }
}

pub fn byte_at(text: &str, unit: u32) -> usize {
    let mut units = 0;
    let found = text.char_indices().find(|(_, c)| {
        units += c.len_utf16() as u32;
        units > unit
    });
    found.map_or(text.len(), |(byte, _)| byte)
}
