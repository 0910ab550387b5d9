#![no_main]

use corefile_web::share::{decode, encode};
use corefile_web::work::Work;

libfuzzer_sys::fuzz_target!(|fragment: &str| {
    if let Ok(work) = decode(fragment) {
        assert!(decode(&encode(&work)).is_ok_and(|again| again == work));
    }
    let work = Work { text: fragment.into(), ..Work::default() };
    assert!(decode(&encode(&work)).is_ok_and(|again| again == work));
});
