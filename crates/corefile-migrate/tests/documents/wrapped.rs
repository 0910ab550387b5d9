//! Migrating a wrapped Corefile equals wrapping the migrated one, for generated Corefiles in every form.

use corefile_migrate::{Options, Report, migrate};
use fastrand::Rng;
use granit_parser::{Event, Parser};

const DIRECTIVES: &[&str] = &[
    "errors",
    "health",
    "ready",
    "log stdout",
    "cache 30",
    "cache {\n        success 100\n        keepttl\n    }",
    "proxy . 192.0.2.1 192.0.2.2",
    "proxy corp.example 192.0.2.3 {\n        policy first\n        protocol dns force_tcp\n    }",
    "proxy lab.example 192.0.2.4 {\n        protocol grpc insecure\n    }",
    "forward . /etc/resolv.conf {\n        max_concurrent 1000\n    }",
    "kubernetes cluster.local in-addr.arpa {\n        pods insecure\n        upstream\n        resyncperiod 5m\n    }",
    "kubernetes cluster.local {\n        upstream\n    }",
    "file db.example example.org {\n        transfer to *\n    }",
    "template IN A example.org {\n        match ^a\\.b\n        answer \"{{ .Name }} 60 IN A 192.0.2.9\"\n    }",
    "hosts {\n        # Zürich's \"office\" 🌍\n        192.0.2.7 a.example\n        fallthrough\n    }",
];

const MOVES: &[(&str, &str)] = &[("1.2.6", "1.14.7"), ("1.3.1", "1.7.0"), ("1.14.7", "1.3.1"), ("1.1.3", "1.8.4")];

pub struct Wrapper {
    name: &'static str,
    pub wrap: fn(&str) -> String,
    same: Same,
}

enum Same {
    Bytes,
    /// Where the lines of a long string fold is left to whoever wrote it.
    Values,
    /// New lines take the indentation that the engine sees.
    Words,
    /// The wrapping is a flaw, which the migration removes.
    AsBare,
}

pub const WRAPPERS: &[Wrapper] = &[
    Wrapper { name: "literal", wrap: |text| config_map("|", text), same: Same::Bytes },
    Wrapper { name: "stripped", wrap: |text| config_map("|- # note", text), same: Same::Bytes },
    Wrapper { name: "kept", wrap: |text| config_map("|+2", text), same: Same::Bytes },
    Wrapper { name: "folded", wrap: |text| config_map(">", &folded(text)), same: Same::Values },
    Wrapper {
        name: "crlf",
        wrap: |text| format!("\u{feff}{}", config_map("|", text).replace('\n', "\r\n")),
        same: Same::Bytes,
    },
    Wrapper {
        name: "indented",
        wrap: |text| indent(&format!("---\n{}", config_map("|", text)), "\t"),
        same: Same::Bytes,
    },
    Wrapper {
        name: "unterminated",
        wrap: |text| format!("data:\n  Corefile: |\n{}", indent(text.trim_end(), "    ")),
        same: Same::Bytes,
    },
    Wrapper {
        name: "documents",
        wrap: |text| format!("a: 1\n---\n{}---\nb: 2\n", config_map("|", text)),
        same: Same::Bytes,
    },
    Wrapper {
        name: "list",
        wrap: |text| format!("kind: List\nitems:\n-\n{}", indent(&config_map("|", text), "  ")),
        same: Same::Bytes,
    },
    Wrapper {
        name: "json",
        wrap: |text| format!("{{\n  \"data\": {{\"Corefile\": {}}}\n}}\n", json(text)),
        same: Same::Bytes,
    },
    Wrapper {
        name: "kubectl",
        wrap: |text| format!("data:\n  Corefile: {}\nkind: ConfigMap\n", kubectl(text)),
        same: Same::Values,
    },
    Wrapper {
        name: "node-local",
        wrap: |text| config_map("|", text).replace("Corefile", "Corefile.base"),
        same: Same::Bytes,
    },
    Wrapper {
        name: "eks",
        wrap: |text| format!("{{\"replicaCount\": 2, \"corefile\": {}}}", json(text)),
        same: Same::Bytes,
    },
    Wrapper {
        name: "eks-string",
        wrap: |text| format!("configurationValues: {}\n", json(&format!("{{\"corefile\": {}}}", json(text)))),
        same: Same::Bytes,
    },
    Wrapper {
        name: "kops",
        wrap: |text| format!("spec:\n  kubeDNS:\n    externalCoreFile: |\n{}", indent(text, "      ")),
        same: Same::Bytes,
    },
    Wrapper {
        name: "describe",
        wrap: |text| {
            format!("Name:  coredns\n\nData\n====\nCorefile:\n----\n{text}\n\nBinaryData\n====\n\nEvents:  <none>\n")
        },
        same: Same::Bytes,
    },
    Wrapper {
        name: "template",
        wrap: |text| format!("{{{{- if .On }}}}\n{}{{{{- end }}}}\n", config_map("|", text)),
        same: Same::Bytes,
    },
    Wrapper { name: "helm", wrap: helm, same: Same::Words },
    Wrapper { name: "helm-crlf", wrap: |text| helm(text).trim_end().replace('\n', "\r\n"), same: Same::Words },
    Wrapper { name: "helm-json", wrap: |text| helm_values(text).to_string(), same: Same::Words },
    Wrapper {
        name: "rke2",
        wrap: |text| format!("spec:\n  valuesContent: |-\n{}", indent(&helm(text), "    ")),
        same: Same::Words,
    },
    Wrapper { name: "fence", wrap: |text| format!("```corefile\n{text}```\n"), same: Same::AsBare },
    Wrapper { name: "prompt", wrap: |text| format!("me@node:~$ cat Corefile\n{text}me@node:~$ "), same: Same::AsBare },
];

#[test]
fn migrating_the_wrapped_file_equals_wrapping_the_migrated_one() {
    let rounds = std::env::var("COREFILE_ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    let mut changed = 0;
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let text = corefile(&mut random);
        let (from, to) = MOVES[random.usize(..MOVES.len())];
        let mut options = Options::new(from, to);
        (options.deprecations, options.defaults) = (random.bool(), Some(random.bool()));
        let bare = migrate(&text, &options).unwrap();
        let migrated = bare.output.as_deref().unwrap();
        changed += u64::from(migrated != text);
        for Wrapper { name, wrap, same } in WRAPPERS {
            let input = wrap(&text);
            let context = format!("seed {seed}, {name}, {from} to {to}:\n{input}");
            let report = migrate(&input, &options).unwrap_or_else(|error| panic!("{context}\n{error}"));
            let (output, expected) = (report.output.as_deref().unwrap(), wrap(migrated));
            match same {
                Same::Bytes => assert_eq!(output, expected, "{context}"),
                Same::Values => assert_eq!(values(output), values(&expected), "{context}"),
                Same::Words => assert_eq!(words(output), words(&expected), "{context}"),
                Same::AsBare => assert_eq!(output, migrated, "{context}"),
            }
            assert_eq!(report.verdict, bare.verdict, "{context}");
            if matches!(same, Same::Bytes) {
                assert_eq!(pointed_at(&report, &input), pointed_at(&bare, &text), "{context}");
            }
        }
    }
    assert!(changed > rounds / 2, "only {changed} Corefiles were changed");
}

pub fn corefile(random: &mut Rng) -> String {
    let keys = [".:53", "example.org:53", "tls://a.example tls://b.example:853"];
    let block = |keys: &&str| {
        let mut directives = random.choose_multiple(DIRECTIVES, 5);
        random.shuffle(&mut directives);
        directives.truncate(random.usize(1..=5));
        format!(
            "{keys} {{\n{}}}\n",
            directives.iter().map(|directive| format!("    {directive}\n")).collect::<String>()
        )
    };
    let blocks: Vec<String> = keys.iter().map(block).collect();
    blocks[..random.usize(1..=3)].concat()
}

/// Each finding's code, and the letters at its line and column.
fn pointed_at(report: &Report, text: &str) -> Vec<(&'static str, String)> {
    let letters = |line: u32, column: u32| {
        let line = text.trim_start_matches('\u{feff}').lines().nth(line as usize - 1).unwrap();
        line.chars().skip(column as usize - 1).take_while(char::is_ascii_alphabetic).collect()
    };
    report.findings.iter().filter(|it| it.span.is_some()).map(|it| (it.code, letters(it.line, it.column))).collect()
}

/// The scalars as the YAML parser itself reads them.
fn values(yaml: &str) -> Vec<String> {
    let scalar = |event| if let Event::Scalar { value, .. } = event { Some(value.into_owned()) } else { None };
    Parser::new_from_str(yaml).filter_map(|event| scalar(event.unwrap().0)).collect()
}

/// The words of Helm values, in order, without the names of the fields, whose order is free.
fn words(yaml: &str) -> Vec<String> {
    let split = |value: &String| match value.starts_with("servers:") {
        true => words(value),
        false => value.split_whitespace().map(String::from).collect(),
    };
    let mut words: Vec<String> = values(yaml).iter().flat_map(split).collect();
    if yaml.starts_with('{') {
        words.sort();
    }
    words
}

fn indent(text: &str, margin: &str) -> String {
    text.split_inclusive('\n').map(|line| if line == "\n" { line.into() } else { format!("{margin}{line}") }).collect()
}

fn config_map(header: &str, text: &str) -> String {
    format!("kind: ConfigMap # stays\ndata:\n  Corefile: {header}\n{}  other: proxy\n", indent(text, "    "))
}

fn json(text: &str) -> String {
    serde_json::to_string(text).unwrap()
}

/// A line end between two lines at the margin must be doubled.
fn folded(text: &str) -> String {
    let mut after_flush_line = false;
    let line = |line: &str| {
        let doubled =
            line != "\n" && std::mem::replace(&mut after_flush_line, !line.starts_with(' ')) && after_flush_line;
        format!("{}{line}", if doubled { "\n" } else { "" })
    };
    text.split_inclusive('\n').map(line).collect()
}

/// Folds at a space once a line is long, and escapes a space that follows the fold.
fn kubectl(text: &str) -> String {
    let (mut folded, mut column) = (String::new(), 0);
    let string: Vec<char> = json(text).chars().collect();
    for (index, &c) in string.iter().enumerate() {
        column += 1;
        if c == ' ' && column > 30 && string[index - 1] != ' ' {
            folded.push_str(if string[index + 1] == ' ' { "\n    \\" } else { "\n    " });
            column = 0;
        } else {
            folded.push(c);
        }
    }
    folded
}

/// Reads a generated Corefile by its indentation, apart from the code under test.
fn helm_values(text: &str) -> serde_json::Value {
    let mut servers: Vec<serde_json::Value> = Vec::new();
    for line in text.lines().filter(|line| !["", "}", "    }"].contains(line)) {
        let words = line.trim().trim_end_matches(" {");
        if !line.starts_with(' ') {
            let (zones, port) = words.rsplit_once(':').unwrap_or((words, "53"));
            let zone = |key: &str| match key.split_once("://") {
                Some((scheme, zone)) => serde_json::json!({"zone": zone, "scheme": format!("{scheme}://")}),
                None => serde_json::json!({"zone": key}),
            };
            let zones: Vec<_> = zones.split(' ').map(zone).collect();
            servers.push(serde_json::json!({"zones": zones, "port": port.parse::<u16>().unwrap(), "plugins": []}));
            continue;
        }
        let plugins = servers.last_mut().unwrap()["plugins"].as_array_mut().unwrap();
        match (line.starts_with("     "), words.split_once(' ')) {
            (true, _) => {
                let block = &mut plugins.last_mut().unwrap()["configBlock"];
                *block = format!("{}{}\n", block.as_str().unwrap_or_default(), line.trim()).into();
            }
            (false, Some((name, parameters))) => {
                plugins.push(serde_json::json!({"name": name, "parameters": parameters}))
            }
            (false, None) => plugins.push(serde_json::json!({"name": words})),
        }
    }
    serde_json::json!({"servers": servers})
}

fn helm(text: &str) -> String {
    let mut yaml = String::from("servers:\n");
    let field = |prefix: &str, value: &serde_json::Value| {
        value.as_str().map(|text| format!("{prefix}{text}\n")).unwrap_or_default()
    };
    for server in helm_values(text)["servers"].as_array().unwrap() {
        yaml += "- zones:\n";
        for zone in server["zones"].as_array().unwrap() {
            yaml += &(field("  - zone: ", &zone["zone"]) + &field("    scheme: ", &zone["scheme"]));
        }
        let plugins = server["plugins"].as_array().unwrap();
        yaml += &format!("  port: {}\n  plugins:{}\n", server["port"], if plugins.is_empty() { " []" } else { "" });
        for plugin in plugins {
            yaml += &(field("  - name: ", &plugin["name"]) + &field("    parameters: ", &plugin["parameters"]));
            if let Some(block) = plugin["configBlock"].as_str() {
                yaml += &format!("    configBlock: |-\n{}", indent(block, "      "));
            }
        }
    }
    yaml
}
