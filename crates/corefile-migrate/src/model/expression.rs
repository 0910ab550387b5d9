//! Reads the expressions of `view`: comparisons, logic and the usual functions. The rest is not understood.

use crate::catalog::{FUNCTIONS, Function, Kind, Type};

const MAX_DEPTH: usize = 64;
/// The operators of the expression library, by rising precedence.
const LEVELS: [&[&str]; 5] = [&["or", "||"], &["and", "&&"], COMPARISONS, &[".."], &["+", "-", "*"]];
const COMPARISONS: &[&str] =
    &["==", "!=", "<", ">", "<=", ">=", "in", "not", "matches", "contains", "startsWith", "endsWith"];
const TWO_CHARACTER_TOKENS: [&str; 8] = ["==", "!=", "<=", ">=", "&&", "||", "..", "**"];

/// An expression as far as it could be read.
pub struct Expression<'a> {
    /// Its terms, each after those that it works on.
    pub terms: Result<Vec<Term<'a>>, Stop>,
    /// The first function called that older releases lack.
    pub newer_function: Option<&'static Function>,
}

pub enum Term<'a> {
    /// With its quotes and escapes.
    Text(&'a str),
    Number(u32),
    Condition(bool),
    /// Of this many values.
    List(usize),
    Call(&'static Function),
    Not,
    Operator(&'a str),
}

impl<'a> Expression<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut parser = Parser { token: "", rest: text, terms: Vec::new(), newer_function: None };
        Self { terms: parser.whole().map(|()| parser.terms), newer_function: parser.newer_function }
    }
}

/// Why reading ends early.
pub enum Stop {
    /// Every release refuses the expression, for this reason.
    Refused(String),
    UnknownFunction(String),
    /// Syntax that is not modelled here, or on which versions of the library differ.
    NotUnderstood,
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Single(Type),
    List(Type),
}

const CONDITION: Value = Value::Single(Type::Condition);
const NUMBER: Value = Value::Single(Type::Number);
const TEXT: Value = Value::Single(Type::Text);

struct Parser<'a> {
    /// Empty at the end.
    token: &'a str,
    rest: &'a str,
    terms: Vec<Term<'a>>,
    newer_function: Option<&'static Function>,
}

impl<'a> Parser<'a> {
    fn whole(&mut self) -> Result<(), Stop> {
        // Declarations and comments bring words of their own.
        if ["let ", "if ", "//", "/*"].iter().any(|sign| self.rest.contains(sign)) {
            return Err(Stop::NotUnderstood);
        }
        self.advance()?;
        self.binary(0, 0)?;
        self.expect("")
    }

    fn binary(&mut self, level: usize, depth: usize) -> Result<Value, Stop> {
        let Some(&operators) = LEVELS.get(level) else { return self.operand(depth) };
        let mut left = self.binary(level + 1, depth)?;
        while operators.contains(&self.token) {
            let is_negated = self.token == "not";
            let operator = self.operator()?;
            let (first_token, after_it) = (self.token, self.rest.trim_start());
            let right = self.binary(level + 1, depth)?;
            if operator == "matches" && right == TEXT {
                // Versions of the library differ on when they compile anything but a lone string.
                let is_lone = after_it.len() == self.token.len() + self.rest.len();
                if !is_lone || !first_token.starts_with('\'') {
                    return Err(Stop::NotUnderstood);
                }
                check_regex(&first_token[1..first_token.len() - 1])?;
            }
            left = result_of(operator, left, right)?;
            self.terms.push(Term::Operator(operator));
            self.terms.extend(is_negated.then_some(Term::Not));
            // They also differ on a chain of comparisons.
            if operators == COMPARISONS && operators.contains(&self.token) {
                return Err(Stop::NotUnderstood);
            }
        }
        Ok(left)
    }

    /// `not in` has the types of `in`, and is given as that.
    fn operator(&mut self) -> Result<&'a str, Stop> {
        let operator = self.advance()?;
        if operator != "not" {
            return Ok(operator);
        }
        // 1.10.0 needs the space after `in`.
        if !self.rest.starts_with(' ') || self.advance()? != "in" {
            return Err(Stop::NotUnderstood);
        }
        Ok("in")
    }

    fn operand(&mut self, depth: usize) -> Result<Value, Stop> {
        if depth >= MAX_DEPTH {
            return Err(Stop::NotUnderstood);
        }
        match self.advance()? {
            "" => refuse("This expression stops short. Finish it on the same line."),
            truth @ ("true" | "false") => Ok(self.emit(Term::Condition(truth == "true"), CONDITION)),
            "nil" => Err(Stop::NotUnderstood),
            negation @ ("!" | "not") => match self.operand(depth + 1)? {
                CONDITION => Ok(self.emit(Term::Not, CONDITION)),
                other => refuse(format!("`{negation}` cannot negate {}. Add brackets.", other.described())),
            },
            "(" => {
                let inner = self.binary(0, depth + 1)?;
                self.expect(")")?;
                Ok(inner)
            }
            "[" => match self.list("]", depth)?.as_slice() {
                [first @ Value::Single(member), others @ ..] if others.iter().all(|other| other == first) => {
                    Ok(self.emit(Term::List(1 + others.len()), Value::List(*member)))
                }
                _ => Err(Stop::NotUnderstood),
            },
            token if token.starts_with(['\'', '"']) => Ok(self.emit(Term::Text(token), TEXT)),
            token if token.starts_with(|c: char| c.is_ascii_digit()) => {
                Ok(self.emit(Term::Number(number(token)?), NUMBER))
            }
            token if token.starts_with(char::is_alphabetic) => self.call(token, depth),
            _ => Err(Stop::NotUnderstood),
        }
    }

    fn call(&mut self, name: &'a str, depth: usize) -> Result<Value, Stop> {
        let function = FUNCTIONS.iter().find(|function| function.name == name);
        if self.token != "(" {
            return Err(self.name_without_call(name, function));
        }
        let Some(function) = function else { return Err(Stop::UnknownFunction(name.into())) };
        if !(!function.releases).is_empty() {
            self.newer_function.get_or_insert(function);
        }
        self.advance()?;
        let (given, wanted) = (self.list(")", depth)?, function.arguments);
        if given.len() != wanted.len() && !function.from_library {
            return refuse(format!("`{name}` takes {} arguments, not {}.", wanted.len(), given.len()));
        }
        // The library is lax with its own functions, and with the types of numbers.
        if !given.into_iter().eq(wanted.iter().copied().map(Value::Single)) {
            return Err(Stop::NotUnderstood);
        }
        Ok(self.emit(Term::Call(function), Value::Single(function.result)))
    }

    fn emit(&mut self, term: Term<'a>, result: Value) -> Value {
        self.terms.push(term);
        result
    }

    fn name_without_call(&self, name: &str, function: Option<&Function>) -> Stop {
        match function {
            // A function is a value too, and only its use can be refused.
            Some(function) if function.from_library || matches!(self.token, "" | "]") => Stop::NotUnderstood,
            Some(_) => Stop::Refused(format!("`{name}` is a function: write `{name}()`.")),
            None => Stop::Refused(format!(
                "`{name}` is no name that an expression knows. Text needs single quotes: CoreDNS removes double ones."
            )),
        }
    }

    fn list(&mut self, close: &str, depth: usize) -> Result<Vec<Value>, Stop> {
        let mut members = Vec::new();
        while self.token != close {
            if !members.is_empty() {
                self.expect(",")?;
            }
            members.push(self.binary(0, depth + 1)?);
        }
        self.advance()?;
        Ok(members)
    }

    fn expect(&mut self, wanted: &str) -> Result<(), Stop> {
        match self.token {
            token if token == wanted => self.advance().map(drop),
            "=" => refuse("An expression compares with `==`, not `=`."),
            "" | ")" | "]" => refuse("The brackets in this expression do not pair up."),
            token if token.starts_with(|c: char| c.is_alphanumeric() || c == '\'') => {
                refuse(format!("An operator is missing before `{token}`."))
            }
            _ => Err(Stop::NotUnderstood),
        }
    }

    /// Moves to the next token, and gives the one that it leaves.
    fn advance(&mut self) -> Result<&'a str, Stop> {
        let text = self.rest.trim_start();
        let (next, rest) = text.split_at(token_length(text)?);
        self.rest = rest;
        Ok(std::mem::replace(&mut self.token, next))
    }
}

fn result_of(operator: &str, left: Value, right: Value) -> Result<Value, Stop> {
    let (operands, result): (&[Value], Value) = match (operator, left, right) {
        ("in", Value::Single(item), Value::List(member)) if item == member => return Ok(CONDITION),
        ("in", ..) | (_, Value::List(_), _) | (_, _, Value::List(_)) => return Err(Stop::NotUnderstood),
        ("..", ..) => (&[NUMBER], Value::List(Type::Number)),
        ("+", ..) => (&[NUMBER, TEXT], left),
        ("-" | "*", ..) => (&[NUMBER], NUMBER),
        ("==" | "!=", ..) => (&[NUMBER, TEXT, CONDITION], CONDITION),
        ("<" | ">" | "<=" | ">=", ..) => (&[NUMBER, TEXT], CONDITION),
        _ if COMPARISONS.contains(&operator) => (&[TEXT], CONDITION),
        _ => (&[CONDITION], CONDITION),
    };
    if left != right || !operands.contains(&left) {
        return refuse(format!("`{operator}` cannot join {} and {}.", left.described(), right.described()));
    }
    Ok(result)
}

fn number(token: &str) -> Result<u32, Stop> {
    if token.matches('.').count() > 1 {
        return refuse(format!("An address in an expression needs single quotes: `'{token}'`."));
    }
    token.parse().map_err(|_| Stop::NotUnderstood)
}

fn check_regex(written: &str) -> Result<(), Stop> {
    // Escapes other than `\\` change the text, and a group's name depends on the Go that built the release.
    if written.replace("\\\\", "").contains('\\') || written.contains("(?<") {
        return Err(Stop::NotUnderstood);
    }
    if !Kind::Regex.accepts(&written.replace("\\\\", "\\"), "") {
        return refuse(format!("`{written}` is not a regular expression in Go's syntax."));
    }
    Ok(())
}

fn token_length(text: &str) -> Result<usize, Stop> {
    let run_of = |belongs: fn(char) -> bool| text.find(|c| !belongs(c)).unwrap_or(text.len());
    match text.chars().next() {
        None => Ok(0),
        Some(quote @ ('\'' | '"')) => string_length(text, quote),
        Some('0'..='9') => {
            let length = run_of(|c| c.is_alphanumeric() || c == '.' || c == '_');
            Ok(text[..length].find("..").unwrap_or(length))
        }
        Some(c) if c.is_alphabetic() => Ok(run_of(|c| c.is_alphanumeric() || c == '_')),
        Some(c) if !c.is_ascii() => refuse(format!("`{c}` has no meaning in an expression.")),
        Some(_) if TWO_CHARACTER_TOKENS.iter().any(|token| text.starts_with(token)) => Ok(2),
        Some(_) => Ok(1),
    }
}

fn string_length(text: &str, quote: char) -> Result<usize, Stop> {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        if c == quote {
            return Ok(at + 1);
        }
        if c == '\n' {
            return Err(Stop::NotUnderstood);
        }
        if c != '\\' {
            continue;
        }
        match chars.next() {
            Some((_, 'x' | 'u' | 'U' | '0'..='7')) => return Err(Stop::NotUnderstood),
            Some((_, escaped)) if escaped != quote && !"abfnrtv\\".contains(escaped) => {
                return refuse(format!("`\\{escaped}` is no escape in an expression's text. Write `\\\\{escaped}`."));
            }
            _ => {}
        }
    }
    refuse("A quote in this expression is never closed. Close it.")
}

fn refuse<T>(message: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::Refused(message.into()))
}

impl Value {
    fn described(self) -> &'static str {
        match self {
            Self::Single(Type::Text) => "text",
            Self::Single(Type::Number) => "a number",
            Self::Single(Type::Condition) => "a condition",
            Self::List(_) => "a list",
        }
    }
}
