//! Matches the patterns of `import` with file names, as Go's `filepath.Match` does.

use crate::order::Order;

use std::cell::Cell;
use std::fmt;

const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Patterns with no fixed start or end are compared with every name, so the work needs a limit.
const MAX_STEPS: usize = 50_000_000;

/// Whether `pattern` can match more than one name.
pub fn is_glob(pattern: &str) -> bool {
    pattern.contains(WILDCARDS)
}

/// Whether `pattern` has several `*`, several `?` or a class, which CoreDNS refuses as too slow to match.
pub fn is_complex(pattern: &str) -> bool {
    let repeats = |wildcard| pattern.matches(wildcard).count() > 1;
    repeats('*') || repeats('?') || pattern.contains('[') && pattern.contains(']')
}

/// Names or paths, each with a value. A pattern is compared only with those that start or end as it does.
pub struct Names<T> {
    /// Sorted by name.
    entries: Vec<(String, T)>,
    /// The indexes of the entries, sorted by their names read backwards.
    by_end: Vec<usize>,
}

impl<T> FromIterator<(String, T)> for Names<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        let mut entries: Vec<(String, T)> = entries.into_iter().collect();
        entries.order_by(|(one, _), (other, _)| one.cmp(other));
        let mut by_end: Vec<usize> = (0..entries.len()).collect();
        by_end.order_by_cached_key(|&index| entries[index].0.chars().rev().collect::<String>());
        Self { entries, by_end }
    }
}

impl<T> Names<T> {
    /// The values whose names match `pattern`, in the order of their names.
    pub fn matching(&self, pattern: &str, steps: &Steps) -> Result<Vec<&T>, TooManySteps> {
        let mut found = Vec::new();
        for index in self.candidates(pattern) {
            let (name, value) = &self.entries[index];
            if matches(pattern, name, steps)? {
                found.push(value);
            }
        }
        Ok(found)
    }

    /// The entries that start as `pattern` does, or those that end so if they are fewer.
    fn candidates(&self, pattern: &str) -> Vec<usize> {
        let is_special = |c: char| WILDCARDS.contains(&c) || c == ']' || c == '\\';
        let start = pattern.split(is_special).next().unwrap_or_default();
        let end = pattern.rsplit(is_special).next().unwrap_or_default();

        let fits_start = |name: &str| if start == pattern { name == start } else { name.starts_with(start) };
        let first = self.entries.partition_point(|(name, _)| name.as_str() < start);
        let count = self.entries[first..].partition_point(|(name, _)| fits_start(name));

        let name = |&index: &usize| self.entries[index].0.as_str();
        let later =
            &self.by_end[self.by_end.partition_point(|index| name(index).chars().rev().lt(end.chars().rev()))..];
        let ending = &later[..later.partition_point(|index| name(index).ends_with(end))];
        if count <= ending.len() {
            return (first..first + count).collect();
        }
        let mut indexes = ending.to_vec();
        indexes.order();
        indexes
    }
}

/// Counts the work of all the matching for one document.
#[derive(Default)]
pub struct Steps(Cell<usize>);

impl Steps {
    fn take(&self) -> Result<(), TooManySteps> {
        if self.0.get() == MAX_STEPS {
            return Err(TooManySteps);
        }
        self.0.set(self.0.get() + 1);
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TooManySteps;

impl fmt::Display for TooManySteps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millions = MAX_STEPS / 1_000_000;
        write!(f, "Matching the imports with the files takes more than the limit of {millions} million steps.")
    }
}

impl std::error::Error for TooManySteps {}

/// Whether `name` fits `pattern`.
pub fn matches(mut pattern: &str, mut name: &str, steps: &Steps) -> Result<bool, TooManySteps> {
    // Where to try again when the last `*` has to take one more character.
    let mut retry = None;
    loop {
        steps.take()?;
        if let Some(rest) = pattern.strip_prefix('*') {
            (pattern, retry) = (rest, Some((rest, name)));
            continue;
        }
        let Some(c) = name.chars().next() else { return Ok(pattern.is_empty()) };
        if let Some(rest) = after_match(pattern, c) {
            (pattern, name) = (rest, &name[c.len_utf8()..]);
            continue;
        }
        let Some((after_star, untaken)) = retry else { return Ok(false) };
        let Some(rest) = untaken.strip_prefix(|c| c != '/') else { return Ok(false) };
        (pattern, name, retry) = (after_star, rest, Some((after_star, rest)));
    }
}

/// The rest of `pattern`, if its first element matches `c`.
fn after_match(pattern: &str, c: char) -> Option<&str> {
    let mut elements = pattern.chars();
    let matched = match elements.next()? {
        '?' => c != '/',
        '\\' => elements.next()? == c,
        '[' => {
            let (class, rest) = elements.as_str().split_once(']')?;
            elements = rest.chars();
            in_class(class, c)
        }
        literal => literal == c,
    };
    matched.then_some(elements.as_str())
}

fn in_class(class: &str, c: char) -> bool {
    let members: Vec<char> = class.trim_start_matches('^').chars().collect();
    let in_range = members.windows(3).any(|range| range[1] == '-' && (range[0]..=range[2]).contains(&c));
    let listed = in_range || c != '-' && members.contains(&c);
    listed != class.starts_with('^')
}
