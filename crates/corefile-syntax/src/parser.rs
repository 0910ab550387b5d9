//! Groups words into server blocks, snippets and directives, by the rules of CoreDNS's parser.
//!
//! Nodes are ranges of word indices. Options are not nodes: each plugin reads its directive as a
//! flat stream of words, in its own way.

use std::fmt;
use std::ops::Range;

use crate::error::{ErrorKind, MAX_NESTING, SyntaxError};
use crate::lexer::{TokenKind, tokens};
use crate::word::{Word, words};

/// Parses a whole Corefile. The tree holds what came before the first error.
pub fn parse(text: &str) -> Tree<'_> {
    let words = words(text, 0);
    let (items, error) = items(&words);
    Tree { text, words, items, error }
}

/// Reads `words` as the top level of a Corefile.
pub fn items(words: &[Word]) -> (Vec<Item>, Option<SyntaxError>) {
    let mut parser = Parser { words, at: 0 };
    let mut items = Vec::new();
    while parser.at < words.len() {
        match parser.item() {
            Ok(item) => items.push(item),
            Err(error) => return (items, Some(error)),
        }
    }
    (items, None)
}

/// Reads `words` as the inside of a server block, as a snippet or an imported file may be.
pub fn directives(words: &[Word]) -> Result<Vec<Range<usize>>, SyntaxError> {
    let mut parser = Parser { words, at: 0 };
    let directives = parser.directives()?;
    if parser.at < words.len() { Err(parser.error(ErrorKind::BraceOnDirectiveLine, parser.at)) } else { Ok(directives) }
}

/// A parsed Corefile. Printing it gives back the bytes that it was parsed from.
#[derive(Debug)]
pub struct Tree<'a> {
    text: &'a str,
    pub words: Vec<Word<'a>>,
    pub items: Vec<Item>,
    pub error: Option<SyntaxError>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Item {
    /// The index of the word `import`; its argument is the next word.
    Import(usize),
    Snippet(Snippet),
    Server(Server),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snippet {
    /// The word `(name)`.
    pub name: usize,
    /// The words between the braces. What they mean depends on where they are imported.
    pub body: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Server {
    pub keys: Range<usize>,
    pub open: Option<usize>,
    /// Each from its name to its last word, its block included. `import` lines are among them.
    pub directives: Vec<Range<usize>>,
    /// At the end of a file CoreDNS lets the last directive's `}` close the server block too.
    pub close: Option<usize>,
}

impl fmt::Display for Tree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        tokens(self.text).try_for_each(|token| f.write_str(&self.text[token.span]))
    }
}

struct Parser<'w, 'a> {
    words: &'w [Word<'a>],
    at: usize,
}

impl Parser<'_, '_> {
    fn item(&mut self) -> Result<Item, SyntaxError> {
        if self.sees("import") && self.starts_line() {
            return Ok(Item::Import(self.import()?.start));
        }
        let keys = self.keys()?;
        let first = &self.words[keys.start].value;
        // Without a `{` it is a server block, as the releases before snippets read it.
        if keys.len() == 1 && first.starts_with('(') && first.ends_with(')') && self.sees("{") {
            return self.snippet(keys.start).map(Item::Snippet);
        }
        let open = self.eat("{");
        let directives = self.directives()?;
        let last = self.words.len() - 1;
        let close = match (self.eat("}"), open) {
            (None, Some(_)) if self.words[last].is("}") => Some(last),
            (None, Some(open)) => return Err(self.unclosed(open)),
            (close, _) => close,
        };
        Ok(Item::Server(Server { keys, open, directives, close }))
    }

    fn keys(&mut self) -> Result<Range<usize>, SyntaxError> {
        let start = self.at;
        let mut expects_another = false;
        while self.at < self.words.len() && !self.sees("{") {
            if self.at > start && !expects_another && self.starts_line() {
                break;
            }
            expects_another = self.words[self.at].value.ends_with(',');
            self.at += 1;
        }
        if expects_another { Err(self.error(ErrorKind::DanglingComma, self.at - 1)) } else { Ok(start..self.at) }
    }

    fn snippet(&mut self, name: usize) -> Result<Snippet, SyntaxError> {
        let open = self.at;
        self.at += 1;
        self.skip_block(open)?;
        Ok(Snippet { name, body: open + 1..self.at - 1 })
    }

    /// Stops before a `}` that stands where a directive's name would.
    fn directives(&mut self) -> Result<Vec<Range<usize>>, SyntaxError> {
        let mut directives = Vec::new();
        while self.at < self.words.len() && !self.sees("}") {
            directives.push(if self.sees("import") { self.import()? } else { self.directive()? });
        }
        Ok(directives)
    }

    fn directive(&mut self) -> Result<Range<usize>, SyntaxError> {
        let start = self.at;
        self.at += 1;
        while self.at < self.words.len() {
            // A `{` joins the directive even from the next line.
            if let Some(open) = self.eat("{") {
                self.skip_block(open)?;
            } else if self.starts_line() {
                break;
            } else if self.sees("}") {
                return Err(self.error(ErrorKind::BraceOnDirectiveLine, self.at));
            } else {
                self.at += 1;
            }
        }
        Ok(start..self.at)
    }

    fn skip_block(&mut self, open: usize) -> Result<(), SyntaxError> {
        let mut depth = 1;
        while depth > 0 {
            match &*self.words.get(self.at).ok_or_else(|| self.unclosed(open))?.value {
                "{" if depth + 1 == MAX_NESTING => return Err(self.error(ErrorKind::TooDeep, self.at)),
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
        Ok(())
    }

    fn import(&mut self) -> Result<Range<usize>, SyntaxError> {
        let start = self.at;
        self.at += 1;
        while self.at < self.words.len() && !self.starts_line() {
            self.at += 1;
        }
        if self.at - start != 2 || self.words[start + 1].is("") {
            return Err(self.error(ErrorKind::ImportArguments, start));
        }
        Ok(start..self.at)
    }

    fn sees(&self, value: &str) -> bool {
        self.words.get(self.at).is_some_and(|word| word.is(value))
    }

    fn eat(&mut self, value: &str) -> Option<usize> {
        self.sees(value).then(|| {
            self.at += 1;
            self.at - 1
        })
    }

    fn starts_line(&self) -> bool {
        self.at == 0 || !self.words[self.at].continues(&self.words[self.at - 1])
    }

    /// A lost closing quote usually shows as a lost brace, so name the quote if one is left open.
    fn unclosed(&self, open: usize) -> SyntaxError {
        match self.words.last() {
            Some(last) if last.kind == TokenKind::OpenQuote => {
                let spans_lines = |word: &Word| word.kind != TokenKind::Word && word.value.contains('\n');
                let start = self.words[open..].iter().find(|word| spans_lines(word)).unwrap_or(last).span().start;
                SyntaxError { kind: ErrorKind::UnclosedQuote, span: start..start + 1 }
            }
            _ => self.error(ErrorKind::UnclosedBrace, open),
        }
    }

    fn error(&self, kind: ErrorKind, word: usize) -> SyntaxError {
        SyntaxError { kind, span: self.words[word].span() }
    }
}
