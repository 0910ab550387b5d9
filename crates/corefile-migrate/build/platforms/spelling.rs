//! How releases, ranges and tables are checked and written as Rust.

use crate::releases::Releases;

/// Generated source, or why the catalog is refused.
pub type Code = Result<String, String>;

/// Spells releases as Rust expressions, refusing any that the catalog lacks.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub catalog: &'a Releases,
}

impl Names<'_> {
    pub fn release(self, version: &str) -> Code {
        Ok(format!("Release::at({})", self.catalog.index(version)?))
    }

    /// An empty text is the empty set.
    pub fn releases(self, ranges: &str) -> Code {
        Ok(format!("Releases::from_bits({:#x})", if ranges.is_empty() { 0 } else { self.catalog.set(ranges)? }))
    }
}

/// A static slice with one element for each row.
pub fn table<T>(name: &str, element: &str, rows: &[T], spell: impl FnMut(&T) -> Code) -> Code {
    let rows: Vec<String> = rows.iter().map(spell).collect::<Result<_, _>>()?;
    Ok(format!("pub(crate) static {name}: &[{element}] = &[\n{}\n];\n", rows.join(",\n")))
}

pub fn three_numbers(version: &str) -> Result<[u8; 3], String> {
    let numbers: Option<Vec<u8>> = version.split('.').map(|number| number.parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| format!("`{version}` is not three numbers"))
}

/// Reads `N`, `N..`, `..N` or `N..M` as releases of the Go library. Absent is all of them, and empty is none.
pub fn libraries(range: Option<&str>) -> Code {
    let end = |text: &str, open: u8| match text {
        "" => Ok(open),
        _ => text.parse::<u8>().map_err(|_| format!("`{text}` is not a release of the library")),
    };
    let (first, last) = match range.unwrap_or("..") {
        "" => ("0", "0"),
        range => range.split_once("..").unwrap_or((range, range)),
    };
    Ok(format!("{}..={}", end(first, 0)?, end(last, u8::MAX)?))
}

pub fn ascending<T: Ord>(what: &str, keys: impl IntoIterator<Item = T>) -> Result<(), String> {
    let ordered = keys.into_iter().collect::<Vec<T>>().is_sorted_by(|a, b| a < b);
    if ordered { Ok(()) } else { Err(format!("the {what} are out of order, or repeated")) }
}
