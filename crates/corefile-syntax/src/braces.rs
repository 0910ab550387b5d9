//! Finds the slip behind braces that do not pair up. CoreDNS itself trips over one only later, and somewhere else.

use crate::error::{ErrorKind, SyntaxError};
use crate::lexer::TokenKind;
use crate::word::Word;

/// The likely causes, going by the indentation of `text`, whose words these are. None where the braces balance.
pub fn brace_slips(text: &str, words: &[Word]) -> Vec<SyntaxError> {
    Diagnosis::new(text, words).slips
}

#[derive(Default)]
pub(crate) struct Diagnosis {
    pub slips: Vec<SyntaxError>,
    /// The words before which a `}` is missing, in order.
    pub missing_closes: Vec<usize>,
}

/// A block that is open while the words are walked.
struct OpenBlock {
    brace: usize,
    /// The first word of its line.
    head: usize,
    /// Whether the `}` that pairs with it by count stands where its own would.
    is_closed: bool,
}

impl Diagnosis {
    pub fn new(text: &str, words: &[Word]) -> Self {
        let count = |wanted: fn(&Word) -> bool| words.iter().filter(|word| wanted(word)).count();
        let (opens, closes) = (count(|word| word.is("{")), count(|word| word.is("}")));
        if opens == closes || words.last().is_some_and(|word| word.kind == TokenKind::OpenQuote) {
            return Self::default();
        }
        let is_glued = if opens < closes { hides_open } else { hides_close };
        let glued = words.iter().filter(|word| word.kind == TokenKind::Word && is_glued(&word.value));
        let slip = |word: &Word| SyntaxError { kind: ErrorKind::GluedBrace, span: word.span() };
        let slips: Vec<SyntaxError> = glued.take(opens.abs_diff(closes)).map(slip).collect();
        if !slips.is_empty() {
            return Self { slips, missing_closes: Vec::new() };
        }
        let lines = Lines::new(text, words);
        if opens < closes {
            return Self { slips: lines.unopened_blocks(closes - opens), missing_closes: Vec::new() };
        }
        lines.unclosed_blocks(opens - closes)
    }
}

/// `example.org{` or `{pods`, but not `{name}` or `{$PORT}`.
fn hides_open(word: &str) -> bool {
    word.len() > 1 && (word.ends_with('{') || word.starts_with('{') && !word.contains('}')) && word != "{{"
}

fn hides_close(word: &str) -> bool {
    word.len() > 1 && word.ends_with('}') && !word.contains('{') && word != "}}"
}

struct Lines<'w, 'a> {
    words: &'w [Word<'a>],
    /// For each word, the first word of its line and the width of that line's indentation.
    heads: Vec<(usize, usize)>,
}

impl<'w, 'a> Lines<'w, 'a> {
    fn new(text: &str, words: &'w [Word<'a>]) -> Self {
        let mut heads = Vec::with_capacity(words.len());
        for line in words.chunk_by(|before, after| after.continues(before)) {
            let blanks = text[..line[0].span().start].chars().rev().take_while(|&c| c.is_whitespace() && c != '\n');
            let width = blanks.map(|blank| if blank == '\t' { 4 } else { 1 }).sum();
            heads.resize(heads.len() + line.len(), (heads.len(), width));
        }
        Self { words, heads }
    }

    fn indentation(&self, word: usize) -> usize {
        self.heads[word].1
    }

    /// A block lacks its `}` where its lines are indented, the indentation ends, and no `}` in line with it follows.
    fn unclosed_blocks(&self, missing: usize) -> Diagnosis {
        let (mut found, mut open, partners) = (Diagnosis::default(), Vec::<OpenBlock>::new(), self.partners());
        for (index, word) in self.words.iter().enumerate() {
            let head = self.heads[index].0;
            while head == index && found.slips.len() < missing {
                let Some(block) = open.pop_if(|block| self.ends_before(block, index)) else { break };
                found.slips.push(self.slip(&block, open.is_empty()));
                found.missing_closes.push(index);
            }
            if word.is("{") {
                let in_line =
                    |close: usize| self.heads[close].0 != close || self.indentation(close) >= self.indentation(index);
                open.push(OpenBlock { brace: index, head, is_closed: partners[index].is_some_and(in_line) });
            } else if word.is("}") {
                open.pop();
            }
        }
        // The text may simply stop inside an inner block.
        if open.len() > 1 && found.slips.len() < missing {
            found.slips.extend(open.last().map(|block| self.slip(block, false)));
        }
        found
    }

    /// A line lacks its `{` where indented lines follow it, and then a `}` in line with it.
    fn unopened_blocks(&self, missing: usize) -> Vec<SyntaxError> {
        // The lines that are indented less than all since, each with whether it has a `{`.
        let (mut slips, mut around) = (Vec::new(), Vec::<(usize, bool)>::new());
        for (index, word) in self.words.iter().enumerate() {
            if word.is("{") {
                around.last_mut().into_iter().for_each(|(_, has_brace)| *has_brace = true);
                continue;
            }
            if self.heads[index].0 != index {
                continue;
            }
            let (own, mut has_body) = (self.indentation(index), false);
            while around.pop_if(|(head, _)| self.indentation(*head) > own).is_some() {
                has_body = true;
            }
            let in_line = around.pop_if(|(head, _)| self.indentation(*head) == own);
            if !word.is("}") {
                around.push((index, false));
            } else if let (Some((head, false)), true) = (in_line, has_body && slips.len() < missing) {
                slips.push(SyntaxError { kind: ErrorKind::UnopenedBlock, span: self.words[head].span() });
            }
        }
        slips
    }

    fn ends_before(&self, block: &OpenBlock, line: usize) -> bool {
        let own = self.indentation(block.brace);
        let is_indented = self.indentation(block.brace + 1) > own || own > 0 && block.brace + 1 == line;
        let has_ended = match self.words[line].is("}") {
            true => self.indentation(line) < own,
            false => self.indentation(line) <= own,
        };
        !block.is_closed && is_indented && has_ended
    }

    fn slip(&self, block: &OpenBlock, is_outermost: bool) -> SyntaxError {
        match is_outermost {
            true => SyntaxError { kind: ErrorKind::UnclosedBrace, span: self.words[block.brace].span() },
            false => SyntaxError { kind: ErrorKind::UnclosedBlock, span: self.words[block.head].span() },
        }
    }

    /// For each `{`, the `}` that pairs with it by count.
    fn partners(&self) -> Vec<Option<usize>> {
        let (mut partners, mut open) = (vec![None; self.words.len()], Vec::new());
        for (index, word) in self.words.iter().enumerate() {
            if word.is("{") {
                open.push(index);
            } else if let Some(brace) = open.pop_if(|_| word.is("}")) {
                partners[brace] = Some(index);
            }
        }
        partners
    }
}
