//! Walks a plugin's words as CoreDNS's dispenser does, quirks included.

use corefile_syntax::Word;

pub struct Cursor<'s, 'a> {
    words: &'s [&'a Word<'a>],
    /// How many words have been read.
    read: usize,
    in_block: bool,
}

impl<'s, 'a> Cursor<'s, 'a> {
    pub fn new(words: &'s [&'a Word<'a>]) -> Self {
        Self { words, read: 0, in_block: false }
    }

    pub fn peek(&self) -> Option<&'a Word<'a>> {
        self.words.get(self.read).copied()
    }

    pub fn next(&mut self) -> Option<&'a Word<'a>> {
        self.peek().inspect(|_| self.read += 1)
    }

    /// The next word, if it is on the same line.
    pub fn peek_argument(&self) -> Option<&'a Word<'a>> {
        self.peek().filter(|word| self.read > 0 && word.continues(self.words[self.read - 1]))
    }

    /// The rest of the line. It stops at `{` but not at `}`.
    pub fn arguments(&mut self) -> &'s [&'a Word<'a>] {
        let start = self.read;
        while self.peek_argument().is_some_and(|word| !word.is("{")) {
            self.read += 1;
        }
        &self.words[start..self.read]
    }

    pub fn unread(&mut self, count: usize) {
        self.read -= count;
    }

    /// The next word in option position. The first `}` there ends the block, however blocks nest.
    pub fn next_in_block(&mut self) -> Option<&'a Word<'a>> {
        if !self.in_block {
            self.peek_argument().filter(|word| word.is("{"))?;
            self.read += 1;
        }
        let word = self.next().filter(|word| !word.is("}"));
        self.in_block = word.is_some();
        word
    }

    /// The last word, if it has been read and is no `}`.
    pub fn dangling(&self) -> Option<&'a Word<'a>> {
        self.words.last().copied().filter(|word| self.peek().is_none() && !word.is("}"))
    }

    /// Whether the word read last opens a line or a block.
    pub fn at_line_start(&self) -> bool {
        match self.words[..self.read] {
            [.., before, word] => !word.continues(before) || before.is("{"),
            _ => true,
        }
    }

    /// Passes over the rest of a refused line, so that later lines are judged on their own merits.
    pub fn recover(&mut self) {
        let mut depth = 0usize;
        while let Some(word) = if depth > 0 { self.peek() } else { self.peek_argument() } {
            match &*word.value {
                "}" if depth == 0 => return,
                "}" => depth -= 1,
                "{" => depth += 1,
                _ => {}
            }
            self.read += 1;
        }
    }
}
