//! The syntax of Go's `text/template` package.

use rustc_hash::FxHashMap;

use super::integer::Integer;
use super::scan::{is_name_char, past};

/// Go's own, and the `parseInt` that CoreDNS adds.
const FUNCTIONS: &str =
    "and call html index slice js len not or print printf println urlquery eq ge gt le lt ne parseInt";
const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];
/// Deeper parentheses are not followed, to bound the recursion.
const MAX_DEPTH: usize = 100;

/// Something in a template on which releases may differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Feature<'a> {
    Function(&'a str),
    /// `$name =`, as opposed to `$name :=`.
    Assignment,
    /// `break` or `continue`.
    Break,
    ElseWith,
    /// A line end inside an action.
    LineEnd,
    NewNumber,
    /// Parentheses that nest too deeply to be followed.
    TooDeep,
}

/// Whether some release may parse it.
pub fn is_template(text: &str) -> bool {
    !matches!(Reader::new(text, None).template(), Err(Stop::Invalid))
}

/// False also for a text that no release parses.
pub fn template_uses(text: &str, feature: Feature) -> bool {
    let mut reader = Reader::new(text, Some(feature));
    match reader.template() {
        Ok(()) => reader.found,
        Err(Stop::TooDeep) => feature == Feature::TooDeep,
        Err(Stop::Invalid) => false,
    }
}

enum Stop {
    Invalid,
    TooDeep,
}

fn require(condition: bool) -> Result<(), Stop> {
    if condition { Ok(()) } else { Err(Stop::Invalid) }
}

struct Reader<'a> {
    rest: &'a str,
    wanted: Option<Feature<'a>>,
    found: bool,
    /// The blocks that have not met their `end`.
    blocks: Vec<Block<'a>>,
    /// How many of `blocks` are a `range`.
    open_ranges: usize,
    /// The variables in scope, oldest first.
    declared: Vec<&'a str>,
    /// How often each variable is among `declared`.
    declarations: FxHashMap<&'a str, usize>,
}

struct Block<'a> {
    /// The one that opened it, or `else` once it has met that.
    keyword: &'a str,
    variables_before: usize,
}

#[derive(PartialEq)]
enum Operand {
    Constant,
    Other,
}

impl<'a> Reader<'a> {
    fn new(rest: &'a str, wanted: Option<Feature<'a>>) -> Self {
        let (blocks, declared, declarations) = Default::default();
        Self { rest, wanted, found: false, blocks, open_ranges: 0, declared, declarations }
    }

    fn template(&mut self) -> Result<(), Stop> {
        while let Some(action) = past(self.rest, "{{") {
            self.rest = action.strip_prefix('-').and_then(|rest| rest.strip_prefix(SPACE)).unwrap_or(action);
            if self.eat("/*") { self.comment()? } else { self.action()? }
        }
        require(self.blocks.is_empty())
    }

    fn comment(&mut self) -> Result<(), Stop> {
        self.rest = past(self.rest, "*/").ok_or(Stop::Invalid)?;
        if let Some(trimming) = self.rest.strip_prefix(SPACE) {
            self.rest = trimming;
            return require(self.eat("-}}"));
        }
        require(self.eat("}}"))
    }

    fn action(&mut self) -> Result<(), Stop> {
        self.space();
        let start = self.rest;
        match self.name() {
            keyword @ ("if" | "range" | "with") => {
                self.open(keyword);
                self.pipeline(keyword == "range", 0)?;
            }
            "else" => self.otherwise()?,
            "end" => self.close()?,
            "break" | "continue" => {
                require(self.open_ranges > 0)?;
                self.note(Feature::Break);
            }
            keyword @ ("define" | "block" | "template") => self.named_template(keyword)?,
            _ => {
                self.rest = start;
                self.pipeline(false, 0)?;
            }
        }
        self.space();
        require(self.eat("}}"))
    }

    fn open(&mut self, keyword: &'a str) {
        self.blocks.push(Block { keyword, variables_before: self.declared.len() });
        self.open_ranges += usize::from(keyword == "range");
    }

    /// Reads on from after an `else`.
    fn otherwise(&mut self) -> Result<(), Stop> {
        self.space();
        let chained = self.name();
        let block = self.blocks.last_mut().ok_or(Stop::Invalid)?;
        match (block.keyword, chained) {
            ("if" | "range" | "with", "") => {
                self.open_ranges -= usize::from(block.keyword == "range");
                block.keyword = "else";
                Ok(())
            }
            ("if", "if") => self.pipeline(false, 0),
            ("with", "with") => {
                self.note(Feature::ElseWith);
                self.pipeline(false, 0)
            }
            _ => Err(Stop::Invalid),
        }
    }

    fn close(&mut self) -> Result<(), Stop> {
        let block = self.blocks.pop().ok_or(Stop::Invalid)?;
        self.open_ranges -= usize::from(block.keyword == "range");
        for name in self.declared.split_off(block.variables_before) {
            self.declarations.entry(name).and_modify(|count| *count -= 1);
        }
        Ok(())
    }

    fn named_template(&mut self, keyword: &'a str) -> Result<(), Stop> {
        self.space();
        require(self.rest.starts_with(['"', '`']))?;
        self.operand(0)?;
        self.space();
        match keyword {
            "template" if self.at_end() => {}
            "template" => self.pipeline(false, 0)?,
            "block" => {
                self.pipeline(false, 0)?;
                self.open(keyword);
            }
            _ => {
                require(self.blocks.is_empty())?;
                self.open(keyword);
            }
        }
        Ok(())
    }

    /// Stops before the `}}` or the `)`.
    fn pipeline(&mut self, in_range: bool, depth: usize) -> Result<(), Stop> {
        self.declaration(in_range);
        self.space();
        require(!self.at_end())?;
        self.command(depth)?;
        while !self.at_end() {
            // Only the first command may be a constant.
            require(self.command(depth)? != Operand::Constant)?;
        }
        Ok(())
    }

    /// Reads a command and the `|` after it, and gives its first operand.
    fn command(&mut self, depth: usize) -> Result<Operand, Stop> {
        let first = self.operand(depth)?;
        loop {
            let is_spaced = self.space();
            if self.eat("|") || self.at_end() {
                self.space();
                return Ok(first);
            }
            require(is_spaced)?;
            self.operand(depth)?;
        }
    }

    /// Reads `$a :=`, `$a =` or `$a, $b :=`, if it is there.
    fn declaration(&mut self, in_range: bool) {
        let start = self.rest;
        let first = self.variable();
        let last = if in_range && self.eat(",") { self.variable() } else { first };
        if last.is_some() && self.eat("=") {
            self.note(Feature::Assignment);
        } else if last.is_none() || !self.eat(":=") {
            self.rest = start;
            return;
        }
        for name in [first, last].into_iter().flatten() {
            self.declared.push(name);
            *self.declarations.entry(name).or_default() += 1;
        }
    }

    fn variable(&mut self) -> Option<&'a str> {
        self.space();
        if !self.eat("$") {
            return None;
        }
        let name = self.name();
        self.space();
        Some(name)
    }

    fn operand(&mut self, depth: usize) -> Result<Operand, Stop> {
        let operand = self.term(depth)?;
        while operand != Operand::Constant && self.eat(".") {
            require(!self.rest.starts_with(is_digit) && !self.name().is_empty())?;
        }
        Ok(operand)
    }

    /// An operand without the fields that may follow it.
    fn term(&mut self, depth: usize) -> Result<Operand, Stop> {
        let start = self.rest;
        match start.chars().next().ok_or(Stop::Invalid)? {
            '`' => self.rest = past(&start[1..], "`").ok_or(Stop::Invalid)?,
            quote @ ('"' | '\'') => self.string(quote)?,
            '+' | '-' | '0'..='9' => self.number()?,
            '.' if start[1..].starts_with(is_digit) => self.number()?,
            '.' if start[1..].starts_with(is_name_char) => return Ok(Operand::Other),
            '.' => self.rest = &start[1..],
            '(' if depth == MAX_DEPTH => return Err(Stop::TooDeep),
            '(' => {
                self.rest = &start[1..];
                self.pipeline(false, depth + 1)?;
                require(self.eat(")"))?;
                return Ok(Operand::Other);
            }
            '$' => {
                self.rest = &start[1..];
                let name = self.name();
                require(name.is_empty() || self.declarations.get(name).is_some_and(|&count| count > 0))?;
                return Ok(Operand::Other);
            }
            _ => match self.name() {
                "true" | "false" | "nil" => {}
                name => {
                    require(FUNCTIONS.split(' ').any(|known| known == name))?;
                    self.note(Feature::Function(name));
                    return Ok(Operand::Other);
                }
            },
        }
        Ok(Operand::Constant)
    }

    /// Integers and decimals. Nobody needs the other forms in a record.
    fn number(&mut self) -> Result<(), Stop> {
        let unsigned = self.rest.strip_prefix(['+', '-']).unwrap_or(self.rest);
        let up_to = |rest: &str| &unsigned[..unsigned.len() - rest.len()];
        self.rest = unsigned.trim_start_matches(|c| is_name_char(c) || c == '.');
        if up_to(self.rest).ends_with('e') && self.rest.starts_with(['+', '-']) {
            self.rest = self.rest[1..].trim_start_matches(is_name_char);
        }
        let number = up_to(self.rest);
        if number.contains(['.', 'e']) && !number.contains('x') {
            return require(is_decimal(number));
        }
        if Integer::parse(number).ok_or(Stop::Invalid)?.is_new_syntax {
            self.note(Feature::NewNumber);
        }
        Ok(())
    }

    fn string(&mut self, quote: char) -> Result<(), Stop> {
        let (mut chars, mut length) = (self.rest[1..].chars(), 0);
        loop {
            match chars.next() {
                None | Some('\n') => return Err(Stop::Invalid),
                Some(c) if c == quote => break,
                Some('\\') => escape(&mut chars, quote)?,
                Some(_) => {}
            }
            length += 1;
        }
        self.rest = chars.as_str();
        require(quote == '"' || length == 1)
    }

    fn name(&mut self) -> &'a str {
        let (name, rest) = self.rest.split_at(self.rest.find(|c| !is_name_char(c)).unwrap_or(self.rest.len()));
        // Go refuses any other character after a name. Skipping to the end of the text makes the next step fail.
        let may_follow = |c| SPACE.contains(&c) || ".,|:()}".contains(c);
        self.rest = if name.is_empty() || rest.starts_with(may_follow) { rest } else { "" };
        name
    }

    /// Passes over white space, and the `-` that may follow it before a `}}`. Says whether there was any.
    fn space(&mut self) -> bool {
        let (space, rest) = self.rest.split_at(self.rest.find(|c| !SPACE.contains(&c)).unwrap_or(self.rest.len()));
        if space.is_empty() {
            return false;
        }
        if space.contains(['\r', '\n']) {
            self.note(Feature::LineEnd);
        }
        self.rest = if rest.starts_with("-}}") { &rest[1..] } else { rest };
        true
    }

    fn at_end(&self) -> bool {
        self.rest.starts_with("}}") || self.rest.starts_with(')')
    }

    fn eat(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else { return false };
        self.rest = rest;
        true
    }

    fn note(&mut self, feature: Feature) {
        self.found |= Some(feature) == self.wanted;
    }
}

/// Reads on from after a backslash in a quoted string.
fn escape(chars: &mut std::str::Chars, quote: char) -> Result<(), Stop> {
    let (more_digits, radix) = match chars.next().ok_or(Stop::Invalid)? {
        'x' => (2, 16),
        'u' => (4, 16),
        'U' => (8, 16),
        '0'..='3' => (2, 8),
        c => return require(c == quote || "abfnrtv\\".contains(c)),
    };
    require((0..more_digits).all(|_| chars.next().is_some_and(|c| c.is_digit(radix))))
}

fn is_decimal(number: &str) -> bool {
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let exponent = exponent.trim_start_matches(['+', '-']);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let has_only_digits = [whole, fraction, exponent].iter().all(|part| part.chars().all(is_digit));
    has_only_digits && mantissa != "." && (1..=2).contains(&exponent.len())
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}
