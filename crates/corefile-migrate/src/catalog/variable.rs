//! Words whose value is settled only later, and which therefore fit any pattern.

/// Opens a masked template expression: this character, a number, then [`MASK_END`].
///
/// A word that holds a mask may stand for any words, so its line is not judged. Masks are copied
/// into edits and messages as they are.
pub const MASK_START: char = '\u{e000}';
pub const MASK_END: char = '\u{e001}';

/// Whether the environment or a template gives the word its value.
pub fn is_variable(word: &str) -> bool {
    let holds =
        |open, close| word.split_once(open).is_some_and(|(_, rest)| rest.find(close).is_some_and(|length| length > 0));
    // Both kinds hold a byte from `{` up, which few other words do.
    word.bytes().any(|byte| byte >= b'{') && (is_masked(word) || holds("{$", "}") || holds("{%", "%}"))
}

pub fn is_masked(word: &str) -> bool {
    !word.is_ascii() && word.contains(MASK_START)
}
