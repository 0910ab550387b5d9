//! Documents that are too large, too deep or mangled get an answer, never a panic or a broken output.

use corefile_migrate::{MAX_INPUT_BYTES, Options, Verdict, check, migrate};

use crate::wrapped::corefile;
use crate::wrappers::WRAPPERS;

const CONFIG_MAP: &str = "data:\n  Corefile: |\n    . {\n        log\n    }\n";

fn refusal(text: &str) -> String {
    check(text, &Options::default()).unwrap_err().to_string()
}

#[test]
fn oversize_input_is_refused() {
    assert!(refusal(&"#".repeat(MAX_INPUT_BYTES + 1)).contains("limit of 10 MiB"));
}

#[test]
fn deep_yaml_is_refused() {
    assert!(refusal(&format!("a: {}", "[".repeat(100_000))).contains("limit of 64"));
    assert!(refusal(&"- ".repeat(100_000)).contains("limit of 64"));
}

#[test]
fn aliases_beside_the_corefile_are_not_expanded() {
    let level = |n: usize| format!("a{}: &a{} [*a{n}, *a{n}, *a{n}]\n", n + 1, n + 1);
    let text = format!("a0: &a0 x\n{}{CONFIG_MAP}", (0..60).map(level).collect::<String>());
    assert_eq!(check(&text, &Options::default()).unwrap().verdict, Verdict::Starts);
}

#[test]
fn aliases_that_multiply_the_corefile_are_refused() {
    let values = |block: &str| {
        let (plugins, servers) = (vec!["*p"; 2000].join(","), vec!["*s"; 2000].join(","));
        format!("p: &p {{name: log, configBlock: \"{block}\"}}\ns: &s {{plugins: [{plugins}]}}\nservers: [{servers}]\n")
    };
    assert!(refusal(&values("")).contains("aliases expand past the limit"));
    assert!(refusal(&values(&"x".repeat(100_000))).contains("aliases expand past the limit"));
}

#[test]
fn a_mapping_that_merges_itself_is_refused() {
    assert!(refusal(&format!("a: &a {{<<: *a}}\n{CONFIG_MAP}")).contains("aliases expand past the limit"));
}

#[test]
fn mangled_documents_get_an_answer() {
    const NOISE: &[&str] = &[
        "\n",
        "\r",
        " ",
        "\t",
        "\"",
        "'",
        "\\",
        "#",
        "{",
        "}",
        "{{ x }}",
        "{{ if x }}",
        "\n{% end %}\n",
        "${",
        "$A_B",
        "é",
        "“",
        "\u{e000}",
        "\u{feff}",
        "\u{a0}",
        "```\n",
        "$ ",
        "- ",
        ": ",
        "|",
        ">",
        "&a ",
        "*a",
        "[",
        "]",
        "\n---\n",
        "\nimport *\n",
    ];
    let rounds = std::env::var("COREFILE_ROUNDS").map_or(40, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        for wrapper in WRAPPERS {
            let mut text = (wrapper.wrap)(&corefile(&mut random));
            for _ in 0..random.usize(1..4) {
                let places: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
                let start = random.usize(..places.len());
                let end = places[(start + random.usize(..3).pow(3)).min(places.len() - 1)];
                text.replace_range(places[start]..end, NOISE[random.usize(..NOISE.len())]);
            }
            let answer = std::panic::catch_unwind(|| migrate(&text, &Options::new("1.2.6", "latest")));
            let Ok(report) = answer.unwrap_or_else(|_| panic!("seed {seed} panics: {text:?}")) else { continue };
            let is_broken = |text: &str| {
                check(text, &Options::default()).is_ok_and(|it| it.findings.iter().any(|it| it.code == "yaml-syntax"))
            };
            let output = report.output.unwrap();
            assert!(output == text || !is_broken(&output), "seed {seed} breaks {text:?}");
            let mut spans = report.findings.iter().filter_map(|finding| finding.span.clone());
            assert!(spans.all(|span| text.get(span).is_some()), "seed {seed} points outside {text:?}");
        }
    }
}

#[test]
fn what_is_too_deep_or_too_long_to_read_makes_the_verdict_unknown() {
    let nest = |inner: String, _| format!("values: |\n  {}\n", inner.replace('\n', "\n  "));
    let nested = (0..6).fold(CONFIG_MAP.to_owned(), nest) + "---\n" + CONFIG_MAP;
    let long_tag = format!(". {{\n  log {{{{ {} }}}}\n}}\n", "x".repeat(5000));
    let open_tags = format!(". {{\n  log {}\n  log ${{NAME}}\n}}\n", "$(a ".repeat(300));
    for (text, code) in
        [(nested, "check-incomplete"), (long_tag, "template-unreadable"), (open_tags, "template-unreadable")]
    {
        let report = check(&text, &Options::default()).unwrap();
        assert_eq!(report.verdict, Verdict::Unknown, "{text}");
        assert!(report.findings.iter().any(|finding| finding.code == code), "{text}");
    }
}

#[test]
fn a_key_that_is_not_mounted_is_found_among_many() {
    let times = |text: &dyn Fn(usize) -> String| (0..100).map(text).collect::<String>();
    let text = format!(
        "metadata: {{name: dns}}\ndata:\n  Corefile: |\n    import *.zone\n{}---\n\
         containers: [{{name: coredns}}]\nvolumes:\n{}- configMap:\n    name: dns\n    items:\n{}",
        times(&|index| format!("  {index:03}.zone: z{index}\n")) + "  last.zone: z\n",
        times(&|index| format!("- configMap: {{name: other{index}}}\n")),
        times(&|index| format!("    - key: {index:03}.zone\n")),
    );
    let report = check(&text, &Options::default()).unwrap();
    assert!(report.findings.iter().any(|it| it.code == "import-not-mounted" && it.message.contains("`last.zone`")));
}
