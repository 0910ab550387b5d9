//! The syntax of Go's `regexp` package.

use super::{is_name_char, past};

/// Newer releases refuse a longer expression.
pub const MAX_REGEX_BYTES: usize = 10_000;
const MAX_REPEAT: u32 = 1000;
const NAMED_CLASSES: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

/// How many groups the expression captures, or none if Go certainly refuses it.
pub fn regex_groups(regex: &str) -> Option<usize> {
    // Repeats multiply when they nest. These are the counts of the last item, and the largest in each open group.
    let (mut groups, mut last, mut largest, mut outer) = (0, 1, 1, Vec::new());
    let (mut rest, mut repeatable) = (regex, false);
    while let Some((c, after)) = next(rest) {
        let bounds = if c == '{' { repeat_bounds(after) } else { None };
        let repeated = std::mem::replace(&mut last, 1);
        (rest, repeatable) = match c {
            '\\' if after.starts_with('Q') => (past(after, "\\E").unwrap_or_default(), true),
            '\\' if after.starts_with(['A', 'b', 'B', 'C', 'z']) => (&after[1..], true),
            '\\' => (escape(after)?.1, true),
            '[' => (class(after)?, true),
            '(' => {
                let (opening, after) = group(after)?;
                groups += usize::from(opening == Opening::Capture);
                if opening != Opening::Flags {
                    outer.push(std::mem::replace(&mut largest, 1));
                }
                let before = &regex[..regex.len() - rest.len()];
                (after, opening == Opening::Flags && !before.is_empty() && !before.ends_with(['(', '|']))
            }
            ')' => {
                (last, largest) = (largest, outer.pop()?);
                (after, true)
            }
            '|' => (after, false),
            _ if bounds.is_some() || matches!(c, '*' | '+' | '?') => {
                let (low, high, after) = bounds.unwrap_or((1, 1, after));
                last = high.saturating_mul(repeated);
                let valid = repeatable && low <= high && last <= MAX_REPEAT;
                valid.then_some((after.strip_prefix('?').unwrap_or(after), false))?
            }
            _ => (after, true),
        };
        largest = largest.max(last);
    }
    outer.is_empty().then_some(groups)
}

/// How many distinct `{N}` a rewrite's replacement uses.
pub fn placeholders(replacement: &str) -> usize {
    let numbers = replacement.split('{').skip(1).filter_map(|rest| rest.split_once('}')?.0.parse::<u8>().ok());
    numbers.filter(|&number| number <= 100).fold(0u128, |seen, number| seen | 1 << number).count_ones() as usize
}

#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Capture,
    Plain,
    /// `(?i)`, which opens nothing.
    Flags,
}

/// Reads on from after a `(`.
fn group(rest: &str) -> Option<(Opening, &str)> {
    let Some(rest) = rest.strip_prefix('?') else { return Some((Opening::Capture, rest)) };
    if let Some(named) = rest.strip_prefix("P<").or(rest.strip_prefix('<')) {
        let after = named.trim_start_matches(|c: char| c.is_ascii() && is_name_char(c));
        return Some((Opening::Capture, after.strip_prefix('>').filter(|_| after.len() < named.len())?));
    }
    let flags = ['i', 'm', 's', 'U'];
    let rest = rest.trim_start_matches(flags);
    let cleared = rest.strip_prefix('-').filter(|cleared| cleared.starts_with(flags));
    match next(cleared.map_or(rest, |cleared| cleared.trim_start_matches(flags)))? {
        (':', after) => Some((Opening::Plain, after)),
        (')', after) => Some((Opening::Flags, after)),
        _ => None,
    }
}

/// Reads `N}`, `N,}` or `N,M}`. Any other brace is literal.
fn repeat_bounds(rest: &str) -> Option<(u32, u32, &str)> {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    let bounds = &rest[..rest.len() - after.len()];
    let (low, high) = bounds.split_once(',').unwrap_or((bounds, ""));
    let number = |text: &str| text.parse().ok().filter(|_| text == "0" || !text.starts_with('0'));
    Some((number(low)?, number(if high.is_empty() { low } else { high })?, after.strip_prefix('}')?))
}

/// Reads on from after a backslash: whether the escape is a single character, and what follows it.
fn escape(rest: &str) -> Option<(bool, &str)> {
    let (c, after) = next(rest)?;
    match c {
        'p' | 'P' | 'x' if after.starts_with('{') => Some((c == 'x', past(after, "}")?)),
        'p' | 'P' => Some((false, next(after)?.1)),
        'x' => after.get(..2)?.bytes().all(|byte| byte.is_ascii_hexdigit()).then(|| (true, &after[2..])),
        'd' | 'D' | 's' | 'S' | 'w' | 'W' => Some((false, after)),
        // A lone digit would be a backreference.
        '1'..='7' => after.starts_with(|c: char| c.is_digit(8)).then_some((true, after)),
        '0' | 'a' | 'f' | 'n' | 'r' | 't' | 'v' => Some((true, after)),
        _ => (c.is_ascii() && !c.is_ascii_alphanumeric()).then_some((true, after)),
    }
}

/// What follows the character class that starts after a bracket.
fn class(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix('^').unwrap_or(rest);
    let mut rest = rest.strip_prefix(']').unwrap_or(rest);
    loop {
        let (low, after) = next(rest)?;
        rest = match (low, after.strip_prefix('-').and_then(next)) {
            (']', _) => return Some(after),
            ('[', _) if after.starts_with(':') => {
                let name = after[1..].trim_start_matches('^');
                let (name, tail) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
                match tail.strip_prefix(":]") {
                    Some(tail) => NAMED_CLASSES.split(' ').any(|known| known == name).then_some(tail)?,
                    None => after,
                }
            }
            ('\\', _) => escape(after)?.1,
            (_, Some(('\\', high))) => escape(high).filter(|(single, _)| *single)?.1,
            (_, Some((high, tail))) if high != ']' => (low <= high).then_some(tail)?,
            _ => after,
        };
    }
}

fn next(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    Some((chars.next()?, chars.as_str()))
}
