//! Kubernetes label selectors, as the `kubernetes` plugin parses them.

const MAX_NAME: usize = 63;

/// What is wrong with the selector, and what to do about it.
pub fn mistake(selector: &str) -> Option<&'static str> {
    if selector.contains("!=") {
        return Some("A label selector cannot use `!=` here. Write `KEY notin (VALUE)` instead.");
    }
    let mut in_list = false;
    let mut requirements = selector.split(|c| {
        in_list = c == '(' || in_list && c != ')';
        c == ',' && !in_list
    });
    let message = "This is not a label selector. Write `KEY`, `!KEY`, `KEY=VALUE`, `KEY in (A, B)` or `KEY notin (A, B)`, \
                   with commas between several.";
    (!selector.is_empty() && !requirements.all(|requirement| is_requirement(requirement.trim()))).then_some(message)
}

fn is_requirement(text: &str) -> bool {
    if let Some(key) = text.strip_prefix('!') {
        return is_key(key.trim());
    }
    let (key, test) = text.split_at(text.find([' ', '=']).unwrap_or(text.len()));
    let test = test.trim();
    let list = test.strip_prefix("in").or(test.strip_prefix("notin"));
    is_key(key)
        && match list.and_then(|list| list.trim().strip_prefix('(')?.strip_suffix(')')) {
            Some(values) => values.split(',').all(is_value),
            None => test.is_empty() || test.strip_prefix("==").or(test.strip_prefix('=')).is_some_and(is_value),
        }
}

fn is_key(key: &str) -> bool {
    let (prefix, name) = key.split_once('/').unwrap_or(("a", key));
    !prefix.contains(|c: char| c.is_ascii_uppercase() || c == '_') && prefix.split('.').all(is_name) && is_name(name)
}

fn is_value(value: &str) -> bool {
    value.trim().is_empty() || is_name(value.trim())
}

fn is_name(name: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric();
    let ends_plain = name.starts_with(plain) && name.ends_with(plain);
    ends_plain && name.len() <= MAX_NAME && name.chars().all(|c| plain(c) || "-_.".contains(c))
}
