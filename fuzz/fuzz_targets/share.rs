#![no_main]

use corefile_web::share::{decode, encode};

libfuzzer_sys::fuzz_target!(|fragment: &str| {
    if let Ok(work) = decode(fragment) {
        assert!(decode(&encode(&work)).is_ok_and(|again| again == work));
    }
    let mut work = corefile_web::work::Work::default();
    work.text = fragment.into();
    assert!(decode(&encode(&work)).is_ok_and(|again| again == work));
});
