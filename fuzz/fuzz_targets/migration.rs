#![no_main]

use corefile_migrate::{Code, Form, Options, Releases, Severity, Verdict, check, compare_routes, migrate};

// The first three bytes pick the releases and the flags; the rest is the Corefile.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [from, to, flags, text @ ..] = bytes else { return };
    let Ok(text) = std::str::from_utf8(text) else { return };
    let release =
        |byte: &u8| Releases::ALL.iter().nth(usize::from(*byte) % Releases::ALL.iter().count()).unwrap().version();
    let mut options = Options::new(release(from), release(to));
    (options.deprecations, options.defaults) = (flags & 1 == 1, (flags & 2 == 2).then_some(true));
    let run = |options: &Options| {
        migrate(text, options).inspect_err(|error| assert!(!error.to_string().contains("bug"), "{error}"))
    };
    let Ok(mut report) = run(&options) else { return };
    if flags & 4 == 4 {
        options.accept =
            report.findings.iter().filter(|finding| finding.fix.is_some()).map(|finding| finding.id.clone()).collect();
        let Ok(accepted) = run(&options) else { return };
        report = accepted;
    }
    // The query that shows a finding can always be followed.
    for query in report.findings.iter().filter_map(|finding| finding.query.as_deref()).take(2) {
        if let Ok(routes) = compare_routes(text, &options, query) {
            assert!([routes.before, routes.after].iter().all(|route| route.outcomes[0].when.is_none()));
        }
    }
    let output = report.output.unwrap();
    assert_eq!(corefile_syntax::apply(text, &report.edits).as_ref(), Ok(&output));
    if report.verdict == Verdict::Starts && report.form == Form::Corefile {
        // Text with no plugin left may be taken for prose, which is refused whatever CoreDNS makes of it.
        let errors = check(&output, &Options::on(&options.to))
            .unwrap()
            .findings
            .into_iter()
            .filter(|finding| finding.severity == Severity::Error);
        assert_eq!(
            errors.map(|finding| finding.kind).find(|code| ![Code::NotACorefile, Code::NoCorefile].contains(code)),
            None
        );
    }
});
