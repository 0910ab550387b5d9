#![no_main]

use corefile_migrate::image::inspect;
use corefile_migrate::read_version;

libfuzzer_sys::fuzz_target!(|reference: &str| {
    let _ = read_version(reference);
    for to in ["1.6.2", "1.9.1", "1.14.7"] {
        let Some(target) = inspect(reference, Some(to)).ok().and_then(|report| report.target) else { continue };
        // What is advised goes into commands and YAML, so it must be a plain reference.
        assert!(target.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./:@-_[]".contains(&byte)), "{target}");
    }
});
