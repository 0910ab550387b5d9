//! Input at a limit is answered, and input past one is refused by name.

use corefile_migrate::{File, MAX_INPUT_BYTES, Options, Report, Severity, Topic, Verdict, check, migrate};

/// Runs on a stack as small as a browser gives.
fn run(text: String) -> Result<Report, String> {
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    let run = move || migrate(&text, &Options::new("1.3.1", "1.14.7")).map_err(|error| error.to_string());
    thread.spawn(run).unwrap().join().unwrap()
}

fn snippets(levels: usize, imports: usize) -> String {
    let level = |n: usize| format!("(s{n}) {{\n{}}}\n", format!("import s{}\n", n - 1).repeat(imports));
    format!("(s0) {{\nlog\n}}\n{}. {{\nimport s{levels}\n}}\n", (1..=levels).map(level).collect::<String>())
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let hosts = "127.0.0.1 a b c d e f g h i j k l m n o p q r s t u v w x y z ".repeat(1000);
    let users: String = (1..200).map(|port| format!(".:{port} {{\nimport big\n}}\n")).collect();
    for (text, limit) in [
        ("#".repeat(MAX_INPUT_BYTES + 1), "10 MiB"),
        (". {\n".repeat(100_000), "limit of 64"),
        (snippets(40, 2), "100000 directives"),
        (snippets(100, 1), "64 levels"),
        (format!("(big) {{\nhosts {{\n{hosts}\n}}\n}}\n{users}"), "2000000 words"),
        (format!("(big) {{\nfile {}\n}}\n{users}", "x".repeat(100_000)), "16 MiB"),
    ] {
        let error = run(text).map(|report| report.verdict).unwrap_err();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn input_within_the_limits_is_answered() {
    assert_eq!(run(snippets(60, 1)).unwrap().verdict, Verdict::Starts);

    let one_line =
        run(format!(". {{\nproxy . 127.0.0.1 {{\nexcept {}\n}}\n}}\n", "a.example ".repeat(100_000))).unwrap();
    assert_eq!(one_line.verdict, Verdict::Starts);

    let deep = |open: &str, close: &str| format!("{}1{}", open.repeat(100_000), close.repeat(100_000));
    let view = run(format!(". {{\nview a {{\nexpr {}\n}}\n}}\n", deep("(", ")"))).unwrap();
    assert_eq!(view.input_releases.verdict(view.to), Verdict::Unknown);
    let template = run(format!(". {{\ntemplate IN A {{\nanswer \"{{{{ {} }}}}\"\n}}\n}}\n", deep("(", ")"))).unwrap();
    assert_eq!(template.verdict, Verdict::Unknown);

    let errors = run(format!(". {{\ncache {{\n{}}}\n}}\n", "nonsense\n".repeat(50_000))).unwrap();
    assert_eq!(errors.findings.iter().filter(|finding| finding.code == "unknown-option").count(), 50_000);
}

#[test]
fn fixes_that_would_write_too_much_are_refused() {
    let keys: String = (0..10_000).map(|index| format!("{}.{}.0.0/17 ", index / 256, index % 256)).collect();
    let error = migrate(&format!("{keys}{{\nwhoami\n}}\n"), &Options::new("1.14.7", "1.8.0")).unwrap_err();
    assert!(error.to_string().contains("limit of 16 MiB"), "{error}");
}

/// Each fault stands last among many innocent items.
#[test]
fn a_fault_is_found_however_much_stands_before_it() {
    let times = |text: &dyn Fn(usize) -> String| (0..300).map(text).collect::<String>();
    let address = |index: usize| format!("127.1.{}.{}", index / 256, index % 256);
    let addresses = times(&|index| address(index) + " ");
    let looping = |port: usize, to: usize| format!(".:{port} {{\nloop\nforward . 127.0.0.1:{to}\n}}\n");
    let relay = |index: usize| format!(".:{} {{\nforward . 127.0.0.1:{}\n}}\n", 1000 + index, 1001 + index);
    let bound = times(&|index| format!("a{index}.example:8080 {{\nbind {}\n}}\n", address(index)));
    for (text, release, code) in [
        (format!("a {{\nbind {addresses}::1\n}}\na {{\nbind ::1\n}}\n"), "1.8.4", "duplicate-zone"),
        (format!("a {{\nbind {addresses}{}\n}}\n", address(299)), "1.8.4", "address-repeated"),
        (times(&|index| format!(".:{} ", 1000 + index)) + &looping(53, 53), "1.8.4", "forwards-to-itself"),
        (times(&|index| looping(1000 + index, 9)) + &looping(53, 54) + &looping(54, 53), "1.8.4", "forwards-to-itself"),
        (looping(53, 1000) + &times(&relay) + ".:1300 {\nforward . 127.0.0.1\n}\n", "1.8.4", "forwards-to-itself"),
        (format!("{bound}tls://b.example:8080 {{\nbind {}\n}}\n", address(299)), "1.6.2", "schemes-share-port"),
        (
            times(&|index| format!("10.{}.0.0/{} ", index % 256, 17 - index / 256)) + "99.0.10.in-addr.arpa {\n}",
            "1.8.4",
            "duplicate-zone",
        ),
    ] {
        let report = check(&text, &Options::on(release)).unwrap();
        let errors: Vec<_> =
            report.findings.iter().filter(|it| it.severity == Severity::Error).map(|it| it.code).collect();
        assert!(errors.contains(&code), "{code} is not among {errors:?}: {text}");
    }
}

#[test]
fn comparisons_that_are_left_out_make_the_verdict_unknown() {
    let words = |word: &dyn Fn(usize) -> String| (0..1000).map(word).collect::<Vec<_>>().join(" ");
    let (keys, addresses) = (words(&|index| format!("z{index}")), words(&|index| format!("::1:{index}")));
    let report = check(&format!("{keys} {{\nbind {addresses}\n}}\n"), &Options::on("1.8.4")).unwrap();
    assert_eq!((report.verdict, report.findings[0].code), (Verdict::Unknown, "check-incomplete"));
}

#[test]
fn routes_that_are_left_out_get_a_note_and_no_false_warning() {
    let rule = |index: usize| format!("rewrite name regex ^(a|b)\\.z{index}\\. www.example\n");
    let text = format!(". {{\n{}whoami\n}}\n", (0..2000).map(rule).collect::<String>());
    let report = migrate(&text, &Options::new("1.12.1", "1.14.7")).unwrap();
    let about_routes = report.findings.iter().filter(|finding| finding.topic == Topic::Route);
    assert_eq!(about_routes.map(|finding| finding.code).collect::<Vec<_>>(), ["routes-incomplete"]);
    assert_eq!(report.verdict, Verdict::Starts);
}

#[test]
fn routes_are_followed_to_the_last_of_10_000_blocks() {
    let blocks: String = (0..10_000).map(|index| format!("z{index} {{\ncache\nproxy . 127.0.0.2\n}}\n")).collect();
    let report = run(blocks + "last {\nhosts\nproxy . 127.0.0.2\n}\n").unwrap();
    let about_routes = report.findings.iter().filter(|finding| finding.topic == Topic::Route);
    assert_eq!(about_routes.map(|finding| finding.code).collect::<Vec<_>>(), ["fallthrough-missing", "route-changed"]);
}

#[test]
fn many_accepted_fixes_of_one_plugin_settle() {
    let forwards: String = (0..100).map(|index| format!("forward z{index}.org 127.0.0.2\n")).collect();
    let (text, mut options) = (format!(". {{\nkubernetes org\n{forwards}}}\n"), Options::new("1.14.7", "1.14.7"));
    options.accept = (3..103).map(|line| format!("plugin-unreached:{line}:1")).collect();
    let report = migrate(&text, &options).unwrap();
    assert_eq!((report.verdict, report.output.unwrap().matches(".org").count()), (Verdict::Starts, 200));
}

#[test]
fn warnings_that_quote_a_long_word_are_bounded() {
    let blocks: String = (0..4000).map(|index| format!("z{index} {{\nforward . 127.0.0.2\n}}\n")).collect();
    let text = format!(". {{\nbind {{${}}}\nwhoami\n}}\n{blocks}", "A".repeat(40_000));
    let findings = check(&text, &Options::on("1.14.7")).unwrap().findings;
    assert!(findings.iter().map(|finding| finding.message.len()).sum::<usize>() < text.len());
    assert!(findings.iter().any(|finding| finding.code == "routes-incomplete"));
}

#[test]
fn more_imports_of_files_than_coredns_follows_fail() {
    let mut options = Options::on("1.13.0");
    options.files = vec![File::new("a", "# nothing\n")];
    let report = check(&("import a\n".repeat(100_001) + ". {\nwhoami\n}\n"), &options).unwrap();
    assert_eq!((report.verdict, report.findings[0].code), (Verdict::Fails, "too-many-file-imports"));
}
