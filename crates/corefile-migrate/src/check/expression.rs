//! The expressions of `view`: their tokens, their brackets and their names, but not their types.

use super::Effect;
use crate::catalog::spans;
use crate::release::Releases;

/// What CoreDNS provides, and what every version of its expression library has.
const FUNCTIONS: &str = "bufsize class client_ip do id incidr metadata name opcode port proto server_ip server_port \
                         size type all any count filter len map none one";
/// The usual ones among those that the library gained later.
const LATER_FUNCTIONS: &str = "hasPrefix hasSuffix indexOf int join lower replace split string trim trimPrefix \
                               trimSuffix upper";
const OPERATORS: &str = "and contains endsWith in matches or startsWith";

pub struct Fault {
    pub effect: Effect,
    pub releases: Releases,
    pub message: String,
}

pub fn fault(expression: &str) -> Option<Fault> {
    let refuse = |message| Some(Fault { effect: Effect::Refused, releases: Releases::ALL, message });
    let listed = |list: &str, token| list.split(' ').any(|known| known == token);
    // Declarations, maps and comments bring words of their own.
    if ["let ", "if ", "{'", "//", "/*"].iter().any(|sign| expression.contains(sign)) {
        return None;
    }
    let (mut rest, mut previous) = (expression.trim(), "");
    let (mut depth, mut after_value, mut lesser) = (0isize, false, None);
    while let Some(first) = rest.chars().next() {
        let Some(length) = token_length(rest, first) else {
            return refuse("A quote in this expression is never closed. Close it.".into());
        };
        let (token, after) = (&rest[..length], rest[length..].trim_start());
        let is_word = first.is_alphabetic() || first == '_';
        let is_operator = token == "not" || listed(OPERATORS, token);
        let is_value = is_word && !is_operator || first.is_ascii_digit() || "'\"`#".contains(first);
        depth += isize::from("([{".contains(first)) - isize::from(")]}".contains(first));
        match token {
            _ if first.is_ascii_digit() && token.matches('.').count() > 1 && !token.contains("..") => {
                return refuse(format!("An address in an expression needs single quotes: `'{token}'`."));
            }
            "=" => return refuse("An expression compares with `==`, not `=`.".into()),
            _ if !is_word && !first.is_ascii() => return refuse(format!("`{token}` has no meaning in an expression.")),
            _ if is_value && after_value => return refuse(format!("An operator is missing before `{token}`.")),
            "true" | "false" | "nil" => {}
            _ if !is_word || is_operator || previous == "." || previous == "$" || after.starts_with(':') => {}
            _ if !after.starts_with('(') && listed(FUNCTIONS, token) => {
                return refuse(format!("`{token}` is a function: write `{token}()`."));
            }
            _ if !after.starts_with('(') => {
                return refuse(format!(
                    "`{token}` is no name that an expression knows. Text needs single quotes: CoreDNS removes double ones."
                ));
            }
            _ if listed(FUNCTIONS, token) => {}
            _ if listed(LATER_FUNCTIONS, token) => {
                let releases = !spans::EXPRESSION_FUNCTIONS.releases;
                let message = format!("Expressions can call `{token}` on {}. Use an operator instead.", !releases);
                lesser = lesser.or(Some(Fault { effect: Effect::Refused, releases, message }));
            }
            _ => {
                let message =
                    format!("CoreDNS has no function `{token}`. It starts only if its expression library has.");
                lesser = Some(Fault { effect: Effect::Unknown, releases: Releases::ALL, message });
            }
        }
        (rest, previous, after_value) = (after, token, is_value || ")]}".contains(first));
    }
    match depth {
        0 if after_value => lesser,
        0 => refuse("This expression stops short. Finish it on the same line.".into()),
        _ => refuse("The brackets in this expression do not pair up.".into()),
    }
}

/// None for a string that is not closed.
fn token_length(text: &str, first: char) -> Option<usize> {
    let run = |part: fn(char) -> bool| text.find(|c| !part(c)).unwrap_or(text.len());
    Some(match first {
        '\'' | '"' | '`' => {
            let mut escaped = false;
            2 + text[1..].find(|c| {
                let closes = c == first && !escaped;
                escaped = c == '\\' && !escaped && first != '`';
                closes
            })?
        }
        '0'..='9' => run(|c| c.is_alphanumeric() || c == '.' || c == '_'),
        '#' => 1 + text[1..].find(|c: char| !c.is_alphabetic()).unwrap_or(text.len() - 1),
        '=' | '!' | '<' | '>' if text[1..].starts_with('=') => 2,
        _ => run(|c| c.is_alphanumeric() || c == '_').max(first.len_utf8()),
    })
}
