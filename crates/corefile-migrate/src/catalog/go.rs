//! The checks of Go's regular expressions and templates that can be made without a false alarm.

/// Newer releases refuse a longer expression.
pub const MAX_REGEX_BYTES: usize = 10_000;

/// How many groups the expression captures, or none if Go certainly refuses it.
pub fn regex_groups(regex: &str) -> Option<usize> {
    let (mut groups, mut depth) = (0, 0usize);
    let mut repeatable = false;
    let mut rest = regex.as_bytes();
    while let [byte, after @ ..] = rest {
        (rest, repeatable) = match (byte, after) {
            (b'\\', [b'Q', quoted @ ..]) => (past(quoted, b"\\E").unwrap_or_default(), true),
            (b'\\', _) => (escape(after)?, true),
            (b'[', _) => (class(after)?, true),
            (b'(', [b'?', b'=' | b'!' | b'>' | b'#', ..] | [b'?', b'<', b'=' | b'!', ..]) => return None,
            (b'(', [b'?', flags @ ..]) => {
                groups += usize::from(matches!(flags, [b'P' | b'<', ..]));
                depth += 1;
                (flags, true)
            }
            (b'(', _) => {
                (groups, depth) = (groups + 1, depth + 1);
                (after, false)
            }
            (b')', _) => {
                depth = depth.checked_sub(1)?;
                (after, true)
            }
            (b'|', _) => (after, false),
            (b'*' | b'+' | b'?', _) if !repeatable => return None,
            (b'*' | b'+' | b'?', _) => (after.strip_prefix(b"?").unwrap_or(after), false),
            _ => (after, true),
        };
    }
    (depth == 0).then_some(groups)
}

/// How many distinct `{N}` a rewrite's replacement uses.
pub fn placeholders(replacement: &str) -> usize {
    let numbers = replacement.split('{').skip(1).filter_map(|rest| rest.split_once('}')?.0.parse::<u8>().ok());
    numbers.filter(|&number| number <= 100).fold(0u128, |seen, number| seen | 1 << number).count_ones() as usize
}

/// Every action is closed and not empty, calls a function that exists, and has its `end`.
pub fn is_template(text: &str) -> bool {
    const KNOWN: &str = "and call html index slice js len not or print printf println urlquery eq ge gt le lt ne \
                         parseInt else template break continue true false nil";
    let mut open = 0usize;
    for action in text.split("{{").skip(1) {
        let Some((action, _)) = action.split_once("}}") else {
            // The next `{{` may lie inside a string or a comment.
            return action.contains(['"', '`', '/']);
        };
        let action = action.trim_matches('-').trim();
        match action.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("") {
            "if" | "range" | "with" | "define" | "block" => open += 1,
            "end" if open == 0 => return false,
            "end" => open -= 1,
            word if word.starts_with(char::is_alphabetic) && !KNOWN.split(' ').any(|known| known == word) => {
                return false;
            }
            _ if action.is_empty() => return false,
            _ => {}
        }
    }
    open == 0
}

/// What follows the escape that starts after a backslash.
fn escape(rest: &[u8]) -> Option<&[u8]> {
    match rest {
        [b'1'..=b'7', b'0'..=b'7', after @ ..] => Some(after),
        [letter, after @ ..] if !letter.is_ascii_alphanumeric() || b"0aAbBCdDfnpPrsStvwWxz".contains(letter) => {
            Some(after)
        }
        _ => None,
    }
}

/// What follows the character class that starts after a bracket.
fn class(rest: &[u8]) -> Option<&[u8]> {
    let rest = rest.strip_prefix(b"^").unwrap_or(rest);
    let mut rest = rest.strip_prefix(b"]").unwrap_or(rest);
    loop {
        rest = match rest {
            [b']', after @ ..] => return Some(after),
            [b'[', b':', name @ ..] => {
                past(&name[..name.len().min(10)], b":]").map_or(name, |tail| &name[name.len().min(10) - tail.len()..])
            }
            [b'\\', after @ ..] => escape(after)?,
            [low, b'-', high, after @ ..] if low.is_ascii() && !b"]\\".contains(high) => {
                (low <= high).then_some(after)?
            }
            [_, after @ ..] => after,
            [] => return None,
        };
    }
}

fn past<'a>(text: &'a [u8], end: &[u8]) -> Option<&'a [u8]> {
    text.windows(end.len()).position(|window| window == end).map(|at| &text[at + end.len()..])
}
