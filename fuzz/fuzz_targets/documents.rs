#![no_main]

use corefile_migrate::cluster::{PlanOptions, plan};
use corefile_migrate::{Options, decode, migrate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((text, encoding)) = decode(bytes.to_vec()) else { return };
    let mut options = Options::new("1.3.1", "1.14.7");
    options.encoding = encoding;
    let report = match migrate(&text, &options) {
        Ok(report) => report,
        Err(error) => return assert!(!error.to_string().contains("bug"), "{error}"),
    };
    assert_eq!(corefile_syntax::apply(&text, &report.edits).ok(), report.output);
    assert!(report.findings.iter().filter_map(|finding| finding.span.clone()).all(|span| text.get(span).is_some()));

    let mut upgrade = PlanOptions::default();
    (upgrade.from_kubernetes, upgrade.to_kubernetes) = (Some("1.20".into()), Some("1.21".into()));
    let _ = plan(&text, &upgrade);
});
