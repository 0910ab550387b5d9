//! The expressions of `view`. Comparisons, logic and the usual functions are parsed and typed; the rest is `unknown`.

use super::problem::Effect;
use crate::catalog::{Kind, facts};
use crate::release::Releases;

/// What CoreDNS provides. After each name come the types of its result and its arguments: `s`, `i` or `b`.
const FUNCTIONS: &str = "bufsize:i class:s client_ip:s do:b id:i incidr:bss metadata:ss name:s opcode:i port:s proto:s \
                         server_ip:s server_port:s size:i type:s";
/// The usual ones among those that the expression library gained later.
const LATER_FUNCTIONS: &str = "hasPrefix:bss hasSuffix:bss indexOf:iss lower:ss upper:ss";
/// By rising precedence.
const OPERATORS: [&str; 5] =
    ["or ||", "and &&", "== != < > <= >= in not matches contains startsWith endsWith", "..", "+ - *"];
const MAX_DEPTH: usize = 64;

pub struct Fault {
    pub effect: Effect,
    pub releases: Releases,
    pub message: String,
}

pub fn faults(expression: &str) -> Vec<Fault> {
    let mut parser = Parser { token: "", rest: expression, faults: Vec::new() };
    // Declarations, maps and comments bring words of their own.
    let plain = !["let ", "if ", "//", "/*"].iter().any(|sign| expression.contains(sign));
    let read = plain.then(|| parser.advance().and_then(|_| parser.binary(0, 0)).and_then(|_| parser.expect("")));
    if read.flatten().is_none() && parser.faults.last().is_none_or(|fault| fault.releases != Releases::ALL) {
        let message = "This expression goes beyond comparisons, logic and CoreDNS's functions, and was not checked.";
        parser.faults.push(Fault { effect: Effect::Unknown, releases: Releases::ALL, message: message.into() });
    }
    parser.faults
}

/// Each method gives none where reading ends: at a fault, or at something that is not known here.
struct Parser<'a> {
    /// Empty at the end.
    token: &'a str,
    rest: &'a str,
    faults: Vec<Fault>,
}

/// A type as in `FUNCTIONS`. A list has the capital of its members' type.
type Type = u8;

impl<'a> Parser<'a> {
    fn binary(&mut self, level: usize, depth: usize) -> Option<Type> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand(depth) };
        let (mut left, mut first) = (self.binary(level + 1, depth)?, true);
        while operators.split(' ').any(|known| known == self.token) {
            // Versions of the library differ on a chain of comparisons.
            (first || level != 2).then_some(())?;
            let mut operator = self.advance()?;
            if operator == "not" {
                // 1.10.0 needs the space.
                self.rest.starts_with(' ').then_some(())?;
                operator = self.advance().filter(|&next| next == "in")?;
            }
            let (start, after) = (self.token, self.rest.trim_start());
            let right = self.binary(level + 1, depth)?;
            if operator == "matches" && right == b's' {
                // Versions of the library differ on when they compile anything but a lone string.
                let regex = start.strip_prefix('\'').filter(|_| after.len() == self.token.len() + self.rest.len())?;
                self.regex(&regex[..regex.len() - 1])?;
            }
            let (wanted, result) = match operator {
                "in" => {
                    (left.to_ascii_uppercase() == right && left != right).then_some(())?;
                    (left, first) = (b'b', false);
                    continue;
                }
                ".." => ("i", b'I'),
                "+" => ("is", left),
                "-" | "*" => ("i", left),
                "==" | "!=" => ("isb", b'b'),
                "<" | ">" | "<=" | ">=" => ("is", b'b'),
                _ if level == 2 => ("s", b'b'),
                _ => ("b", b'b'),
            };
            (left.is_ascii_lowercase() && right.is_ascii_lowercase()).then_some(())?;
            if left != right || !wanted.contains(char::from(left)) {
                return self.refuse(format!("`{operator}` cannot join {} and {}.", described(left), described(right)));
            }
            (left, first) = (result, false);
        }
        Some(left)
    }

    fn operand(&mut self, depth: usize) -> Option<Type> {
        let token = (depth < MAX_DEPTH).then(|| self.advance())??;
        match token.as_bytes() {
            [] => self.refuse("This expression stops short. Finish it on the same line.".into()),
            b"true" | b"false" => Some(b'b'),
            b"!" | b"not" => match self.operand(depth + 1)? {
                b'b' => Some(b'b'),
                other => self.refuse(format!("`{token}` cannot negate {}. Add brackets.", described(other))),
            },
            b"(" => self.binary(0, depth + 1).and_then(|inner| self.expect(")").map(|()| inner)),
            b"[" => {
                let members = self.list("]", depth)?;
                let first = members.first().filter(|first| members.iter().all(|member| member == *first))?;
                first.is_ascii_lowercase().then(|| first.to_ascii_uppercase())
            }
            [b'\'' | b'"', ..] => Some(b's'),
            [b'0'..=b'9', ..] if token.matches('.').count() > 1 => {
                self.refuse(format!("An address in an expression needs single quotes: `'{token}'`."))
            }
            [b'0'..=b'9', ..] => token.parse::<u32>().ok().map(|_| b'i'),
            _ if token.starts_with(char::is_alphabetic) && token != "nil" => self.call(token, depth),
            _ => None,
        }
    }

    fn call(&mut self, name: &'a str, depth: usize) -> Option<Type> {
        let find = |list: &'static str| list.split(' ').find_map(|entry| entry.strip_prefix(name)?.strip_prefix(':'));
        let signature = find(FUNCTIONS).or(find(LATER_FUNCTIONS));
        if self.token != "(" {
            return self.refuse(match signature {
                // A function is a value too, and only its use can be refused.
                Some(_) if find(FUNCTIONS).is_none() || matches!(self.token, "" | "]") => return None,
                None if name == "len" => return None,
                Some(_) => format!("`{name}` is a function: write `{name}()`."),
                None => format!(
                    "`{name}` is no name that an expression knows. Text needs single quotes: CoreDNS removes double ones."
                ),
            });
        }
        if signature.is_none() && name != "len" {
            let message = format!("CoreDNS has no function `{name}`. It starts only if its expression library has.");
            self.faults.push(Fault { effect: Effect::Unknown, releases: Releases::ALL, message });
            return None;
        }
        if find(LATER_FUNCTIONS).is_some() && self.faults.is_empty() {
            let releases = !facts::EXPRESSION_FUNCTIONS.releases;
            let message = format!("Expressions can call `{name}` on {}. Use an operator instead.", !releases);
            self.faults.push(Fault { effect: Effect::Refused, releases, message });
        }
        self.advance()?;
        let (given, (result, wanted)) = (self.list(")", depth)?, signature.unwrap_or("is").as_bytes().split_first()?);
        // The library is lax with its own functions, and with the types of numbers.
        if given != wanted {
            find(FUNCTIONS).filter(|_| given.len() != wanted.len())?;
            return self.refuse(format!("`{name}` takes {} arguments, not {}.", wanted.len(), given.len()));
        }
        Some(*result)
    }

    fn list(&mut self, close: &str, depth: usize) -> Option<Vec<Type>> {
        let mut types = Vec::new();
        while self.token != close {
            if !types.is_empty() {
                self.expect(",")?;
            }
            types.push(self.binary(0, depth + 1)?);
        }
        self.advance().map(|_| types)
    }

    fn regex(&mut self, written: &str) -> Option<()> {
        // Other escapes change the text, and a name for a group depends on the Go.
        (!written.replace("\\\\", "").contains('\\') && !written.contains("(?<")).then_some(())?;
        if !Kind::Regex.accepts(&written.replace("\\\\", "\\"), "") {
            return self.refuse(format!("`{written}` is not a regular expression in Go's syntax."));
        }
        Some(())
    }

    fn expect(&mut self, wanted: &str) -> Option<()> {
        match self.token {
            token if token == wanted => self.advance().map(drop),
            "=" => self.refuse("An expression compares with `==`, not `=`.".into()),
            "" | ")" | "]" => self.refuse("The brackets in this expression do not pair up.".into()),
            token if token.starts_with(|c: char| c.is_alphanumeric() || c == '\'') => {
                self.refuse(format!("An operator is missing before `{token}`."))
            }
            _ => None,
        }
    }

    /// Gives the token that it leaves.
    fn advance(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let run = |part: fn(char) -> bool| text.find(|c| !part(c)).unwrap_or(text.len());
        let length = match text.chars().next() {
            None => 0,
            Some(quote @ ('\'' | '"')) => self.string(text, quote)?,
            Some('0'..='9') => {
                let length = run(|c| c.is_alphanumeric() || c == '.' || c == '_');
                text[..length].find("..").unwrap_or(length)
            }
            Some(c) if c.is_alphabetic() => run(|c| c.is_alphanumeric() || c == '_'),
            Some(c) if !c.is_ascii() => return self.refuse(format!("`{c}` has no meaning in an expression.")),
            _ => 1 + usize::from("== != <= >= && || .. **".split(' ').any(|pair| text.starts_with(pair))),
        };
        let token;
        (token, self.rest) = text.split_at(length);
        Some(std::mem::replace(&mut self.token, token))
    }

    /// Its length.
    fn string(&mut self, text: &str, quote: char) -> Option<usize> {
        let mut chars = text.char_indices().skip(1);
        while let Some((at, c)) = chars.next() {
            match (c, if c == '\\' { chars.next() } else { None }) {
                _ if c == quote => return Some(at + 1),
                ('\n', _) | (_, Some((_, 'x' | 'u' | 'U' | '0'..='7'))) => return None,
                (_, Some((_, c))) if c != quote && !"abfnrtv\\".contains(c) => {
                    return self.refuse(format!("`\\{c}` is no escape in an expression's text. Write `\\\\{c}`."));
                }
                _ => {}
            }
        }
        self.refuse("A quote in this expression is never closed. Close it.".into())
    }

    fn refuse<T>(&mut self, message: String) -> Option<T> {
        self.faults.push(Fault { effect: Effect::Refused, releases: Releases::ALL, message });
        None
    }
}

fn described(kind: Type) -> &'static str {
    match kind {
        b's' => "text",
        b'i' => "a number",
        b'b' => "a condition",
        _ => "a list",
    }
}
