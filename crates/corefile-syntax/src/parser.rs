//! Groups words into server blocks, snippets and directives, by the rules of CoreDNS's parser.
//!
//! Where CoreDNS would stop, this notes the error and reads on.

use std::ops::Range;

use crate::error::{ErrorKind, MAX_NESTING, SyntaxError};
use crate::item::{Item, Server, Snippet};
use crate::lexer::TokenKind;
use crate::word::Word;

/// Reads `words` as the top level of a Corefile, and gives the error at which CoreDNS would stop.
pub fn items(words: &[Word]) -> (Vec<Item>, Option<SyntaxError>) {
    let Parsed { nodes, errors } = Parser::new(words, &[]).items();
    (nodes, errors.into_iter().next())
}

/// Reads `words` as the inside of a server block, as a snippet or an imported file may be.
pub fn parse_directives(words: &[Word]) -> Parsed<Range<usize>> {
    let mut parser = Parser::new(words, &[]);
    let mut nodes = parser.directives();
    while let Some(spare) = parser.eat("}") {
        parser.error(ErrorKind::BraceOnDirectiveLine, spare);
        nodes.extend(parser.directives());
    }
    Parsed { nodes, errors: parser.errors }
}

/// The same, for a caller that has no use for a faulty text.
pub fn directives(words: &[Word]) -> Result<Vec<Range<usize>>, SyntaxError> {
    let Parsed { nodes, errors } = parse_directives(words);
    errors.into_iter().next().map_or(Ok(nodes), Err)
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parsed<Node> {
    pub nodes: Vec<Node>,
    pub errors: Vec<SyntaxError>,
}

pub(crate) struct Parser<'w, 'a> {
    words: &'w [Word<'a>],
    at: usize,
    /// The words still ahead before which a `}` is taken to stand.
    missing_closes: &'w [usize],
    errors: Vec<SyntaxError>,
}

impl<'w, 'a> Parser<'w, 'a> {
    pub fn new(words: &'w [Word<'a>], missing_closes: &'w [usize]) -> Self {
        Self { words, at: 0, missing_closes, errors: Vec::new() }
    }

    pub fn items(mut self) -> Parsed<Item> {
        let mut nodes = Vec::new();
        while !self.is_done() {
            nodes.push(self.item());
        }
        Parsed { nodes, errors: self.errors }
    }

    fn item(&mut self) -> Item {
        while self.eat_missing_close() {}
        if self.sees("import") && self.starts_line() {
            return match self.import() {
                Ok(line) => Item::Import(line.start),
                Err(keys) => Item::Server(Server { keys, open: None, directives: Vec::new(), close: None }),
            };
        }
        let keys = self.keys();
        let first = &self.words[keys.start].value;
        let names_snippet = keys.len() == 1 && first.starts_with('(') && first.ends_with(')');
        match self.eat("{") {
            Some(open) if names_snippet => Item::Snippet(Snippet { name: keys.start, body: self.block(open) }),
            // Without a `{` a snippet's name is a zone, as the releases before snippets read it.
            open => Item::Server(self.server(keys, open)),
        }
    }

    fn server(&mut self, keys: Range<usize>, open: Option<usize>) -> Server {
        let directives = self.directives();
        if self.eat_missing_close() {
            return Server { keys, open, directives, close: None };
        }
        let mut close = self.eat("}");
        if let (Some(open), None) = (open, close) {
            let last = self.words.len() - 1;
            match self.words[last].is("}") {
                true => close = Some(last),
                false => self.unclosed(open),
            }
        }
        Server { keys, open, directives, close }
    }

    fn keys(&mut self) -> Range<usize> {
        let start = self.at;
        let mut expects_another = false;
        while !self.is_done() && !self.sees("{") {
            if self.at > start && !expects_another && self.starts_line() {
                break;
            }
            expects_another = self.words[self.at].value.ends_with(',');
            self.at += 1;
        }
        if expects_another {
            self.error(ErrorKind::DanglingComma, self.at - 1);
        }
        start..self.at
    }

    /// Stops before a `}` that stands where a directive's name would.
    fn directives(&mut self) -> Vec<Range<usize>> {
        let mut directives = Vec::new();
        while !self.is_done() && !self.sees("}") && !self.sees_missing_close() {
            directives.push(if self.sees("import") {
                self.import().unwrap_or_else(|line| line)
            } else {
                self.directive()
            });
        }
        directives
    }

    fn directive(&mut self) -> Range<usize> {
        let start = self.at;
        self.at += 1;
        while !self.is_done() && !self.sees_missing_close() {
            // A `{` joins the directive even from the next line.
            if let Some(open) = self.eat("{") {
                self.block(open);
            } else if self.starts_line() {
                break;
            } else if self.sees("}") {
                self.error(ErrorKind::BraceOnDirectiveLine, self.at);
                break;
            } else {
                self.at += 1;
            }
        }
        start..self.at
    }

    /// Reads on past the `}` that closes `open`, and gives the words between the two.
    fn block(&mut self, open: usize) -> Range<usize> {
        let mut depth = 1;
        loop {
            let here = self.at;
            if self.eat_missing_close() || self.eat("}").is_some() {
                depth -= 1;
            } else if self.eat("{").is_some() {
                depth += 1;
                if depth == MAX_NESTING {
                    self.error(ErrorKind::TooDeep, here);
                }
            } else if self.is_done() {
                self.unclosed(open);
                depth = 0;
            } else {
                self.at += 1;
            }
            if depth == 0 {
                return open + 1..here;
            }
        }
    }

    /// The words of the line, as an error unless they are `import` and one pattern.
    fn import(&mut self) -> Result<Range<usize>, Range<usize>> {
        let start = self.at;
        self.at += 1;
        while !self.is_done() && !self.starts_line() {
            self.at += 1;
        }
        if self.at - start != 2 || self.words[start + 1].is("") {
            self.error(ErrorKind::ImportArguments, start);
            return Err(start..self.at);
        }
        Ok(start..self.at)
    }

    fn is_done(&self) -> bool {
        self.at == self.words.len()
    }

    fn sees(&self, value: &str) -> bool {
        self.words.get(self.at).is_some_and(|word| word.is(value))
    }

    fn eat(&mut self, value: &str) -> Option<usize> {
        if !self.sees(value) {
            return None;
        }
        self.at += 1;
        Some(self.at - 1)
    }

    fn sees_missing_close(&self) -> bool {
        self.missing_closes.first().is_some_and(|&word| word <= self.at)
    }

    fn eat_missing_close(&mut self) -> bool {
        let is_here = self.sees_missing_close();
        if is_here {
            self.missing_closes = &self.missing_closes[1..];
        }
        is_here
    }

    fn starts_line(&self) -> bool {
        self.at == 0 || !self.words[self.at].continues(&self.words[self.at - 1])
    }

    /// The blocks around `open` are unclosed for the same reason, and are not told again.
    fn unclosed(&mut self, open: usize) {
        let is_told = |error: &SyntaxError| matches!(error.kind, ErrorKind::UnclosedBrace | ErrorKind::UnclosedQuote);
        if self.errors.last().is_some_and(is_told) {
            return;
        }
        let last = &self.words[self.words.len() - 1];
        if last.kind != TokenKind::OpenQuote {
            return self.error(ErrorKind::UnclosedBrace, open);
        }
        // A lost closing quote shows as a lost brace. Later quotes may pair up with it, so blame the first that runs on.
        let spans_lines = |word: &&Word| word.kind != TokenKind::Word && word.value.contains('\n');
        let start = self.words[open..].iter().find(spans_lines).unwrap_or(last).span().start;
        self.errors.push(SyntaxError { kind: ErrorKind::UnclosedQuote, span: start..start + 1 });
    }

    fn error(&mut self, kind: ErrorKind, word: usize) {
        self.errors.push(SyntaxError { kind, span: self.words[word].span() });
    }
}
