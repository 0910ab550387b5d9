#![no_main]

use corefile_syntax::{Locator, parse, quote, words};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let tree = parse(text);
    assert_eq!(tree.to_string(), text);
    if let Some(error) = tree.error {
        assert!(text.get(error.span.clone()).is_some());
        assert!(Locator::new(text).locate(error.span.start).line as usize <= text.split('\n').count());
    }
    // A backslash at the end or before a quote has no spelling inside quotes, nor has a leading byte order mark outside.
    if !text.contains(['\\', '\u{feff}']) {
        assert!(matches!(&words(&quote(text), 0)[..], [word] if word.value == text));
    }
});
