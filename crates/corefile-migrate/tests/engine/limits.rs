//! Input at a limit is answered, and input past one is refused by name.

use corefile_migrate::{MAX_INPUT_BYTES, Options, Report, Verdict, migrate};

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
    assert_eq!(template.verdict, Verdict::Fails);

    let errors = run(format!(". {{\ncache {{\n{}}}\n}}\n", "nonsense\n".repeat(50_000))).unwrap();
    assert_eq!(errors.findings.iter().filter(|finding| finding.code == "unknown-option").count(), 50_000);
}
