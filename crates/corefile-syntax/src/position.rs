//! Turns byte offsets into lines and columns.

/// Both count from 1. A column counts characters, and a byte order mark is none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Walks from the offset asked for last, so that nearby offsets are cheap even on one huge line.
#[derive(Debug, Clone)]
pub struct Locator<'a> {
    text: &'a [u8],
    start: usize,
    offset: usize,
    position: Position,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        let start = if text.starts_with('\u{feff}') { 3 } else { 0 };
        Self { text: text.as_bytes(), start, offset: start, position: Position { line: 1, column: 1 } }
    }

    /// The position of the byte at `offset`; past the end of the text, that of its end.
    pub fn locate(&mut self, offset: usize) -> Position {
        let offset = offset.clamp(self.start, self.text.len());
        let crossed = &self.text[offset.min(self.offset)..offset.max(self.offset)];
        let lines = crossed.iter().filter(|&&byte| byte == b'\n').count() as u32;
        let Position { line, column } = self.position;
        let forward = offset >= self.offset;
        self.position.line = if forward { line + lines } else { line - lines };
        self.position.column = match (lines, forward) {
            (0, true) => column + characters(crossed),
            (0, false) => column - characters(crossed),
            _ => 1 + self.text[self.start..offset].rsplit(|&byte| byte == b'\n').next().map_or(0, characters),
        };
        self.offset = offset;
        self.position
    }
}

fn characters(utf8: &[u8]) -> u32 {
    utf8.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32
}
