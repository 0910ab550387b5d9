//! The syntax of Go's `regexp` package.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::scan::{is_name_char, next, past};

/// Newer releases refuse a longer expression.
pub const MAX_REGEX_BYTES: usize = 10_000;
const MAX_REPEAT: u32 = 1000;
/// The highest `{N}` that `rewrite` looks for.
const MAX_PLACEHOLDER: u8 = 100;
const NAMED_CLASSES: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

/// How many groups the expression captures, or none if Go certainly refuses it.
pub fn regex_groups(regex: &str) -> Option<usize> {
    let mut groups = 0;
    // Repeats multiply when they nest, and Go bounds the product. So each item and each open group has a count.
    let (mut last_item, mut largest_in_group, mut largest_in_outer_groups) = (1, 1, Vec::new());
    let (mut rest, mut may_repeat) = (regex, false);
    while let Some((c, after)) = next(rest) {
        let previous_item = std::mem::replace(&mut last_item, 1);
        (rest, may_repeat) = match (c, repeat(c, after)) {
            (_, Some((bounds, after))) => {
                last_item = bounds.end().saturating_mul(previous_item);
                if !may_repeat || bounds.is_empty() || last_item > MAX_REPEAT {
                    return None;
                }
                (after.strip_prefix('?').unwrap_or(after), false)
            }
            ('\\', _) if after.starts_with('Q') => (past(after, "\\E").unwrap_or_default(), true),
            ('\\', _) if after.starts_with(['A', 'b', 'B', 'C', 'z']) => (&after[1..], true),
            ('\\', _) => (escape(after)?.rest, true),
            ('[', _) => (class(after)?, true),
            ('(', _) => match group(after)? {
                // A repeat after flags applies to the item before them.
                (Opening::Flags, after) => {
                    let before = &regex[..regex.len() - rest.len()];
                    (after, !before.is_empty() && !before.ends_with(['(', '|']))
                }
                (opening, after) => {
                    groups += usize::from(opening == Opening::Capture);
                    largest_in_outer_groups.push(std::mem::replace(&mut largest_in_group, 1));
                    (after, false)
                }
            },
            (')', _) => {
                last_item = std::mem::replace(&mut largest_in_group, largest_in_outer_groups.pop()?);
                (after, true)
            }
            ('|', _) => (after, false),
            _ => (after, true),
        };
        largest_in_group = largest_in_group.max(last_item);
    }
    largest_in_outer_groups.is_empty().then_some(groups)
}

/// How many distinct `{N}` a rewrite's replacement uses.
pub fn placeholders(replacement: &str) -> usize {
    let numbers = replacement.split('{').skip(1).filter_map(|rest| rest.split_once('}')?.0.parse::<u8>().ok());
    numbers.filter(|&number| number <= MAX_PLACEHOLDER).collect::<FxHashSet<u8>>().len()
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
        if after.len() == named.len() {
            return None;
        }
        return Some((Opening::Capture, after.strip_prefix('>')?));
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

/// The bounds of the repeat that starts with `first`, and what follows it. Only `{…}` counts toward Go's limit.
fn repeat(first: char, rest: &str) -> Option<(RangeInclusive<u32>, &str)> {
    match first {
        '*' | '+' | '?' => Some((1..=1, rest)),
        '{' => counted_repeat(rest),
        _ => None,
    }
}

/// Reads `N}`, `N,}` or `N,M}`. Any other brace is literal.
fn counted_repeat(rest: &str) -> Option<(RangeInclusive<u32>, &str)> {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    let bounds = &rest[..rest.len() - after.len()];
    let (low, high) = bounds.split_once(',').unwrap_or((bounds, ""));
    let high = if high.is_empty() { low } else { high };
    if [low, high].iter().any(|number| number.len() > 1 && number.starts_with('0')) {
        return None;
    }
    Some((low.parse().ok()?..=high.parse().ok()?, after.strip_prefix('}')?))
}

struct Escape<'a> {
    /// It stands for a class, such as `\d`, and so cannot end a range.
    is_class: bool,
    rest: &'a str,
}

/// Reads on from after a backslash.
fn escape(rest: &str) -> Option<Escape<'_>> {
    let (c, after) = next(rest)?;
    let rest = match c {
        'p' | 'P' | 'x' if after.starts_with('{') => past(after, "}")?,
        'p' | 'P' => next(after)?.1,
        'x' if after.get(..2)?.bytes().all(|byte| byte.is_ascii_hexdigit()) => &after[2..],
        // A lone digit would be a backreference.
        '1'..='7' if after.starts_with(|c: char| c.is_digit(8)) => after,
        'd' | 'D' | 's' | 'S' | 'w' | 'W' | '0' | 'a' | 'f' | 'n' | 'r' | 't' | 'v' => after,
        _ if c.is_ascii() && !c.is_ascii_alphanumeric() => after,
        _ => return None,
    };
    Some(Escape { is_class: "pPdDsSwW".contains(c), rest })
}

/// What follows the character class that starts after a bracket.
fn class(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix('^').unwrap_or(rest);
    let mut rest = rest.strip_prefix(']').unwrap_or(rest);
    loop {
        let (low, after) = next(rest)?;
        let range_end = after.strip_prefix('-').and_then(next);
        rest = match (low, range_end) {
            (']', _) => return Some(after),
            ('[', _) if after.starts_with(':') => {
                let name = after[1..].trim_start_matches('^');
                let (name, tail) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
                match tail.strip_prefix(":]") {
                    Some(tail) if NAMED_CLASSES.split(' ').any(|known| known == name) => tail,
                    Some(_) => return None,
                    None => after,
                }
            }
            ('\\', _) => escape(after)?.rest,
            (_, Some(('\\', high))) => escape(high).filter(|high| !high.is_class)?.rest,
            (_, None | Some((']', _))) => after,
            (_, Some((high, tail))) if low <= high => tail,
            _ => return None,
        };
    }
}
