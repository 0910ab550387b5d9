//! Plans, from the cases in cluster/plans.toml.

use std::collections::BTreeMap;
use std::process::Command;

use corefile_migrate::File;
use corefile_migrate::cluster::{PlanOptions, kubernetes_versions, plan, platforms, read_kubernetes, releases};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    files: BTreeMap<String, String>,
    case: Vec<Case>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct Case {
    name: String,
    file: String,
    /// Replacements to make in the file.
    edits: Vec<(String, String)>,
    /// How many comment lines to put before it.
    padding: usize,
    /// Further files, by name.
    imports: BTreeMap<String, String>,
    platform: String,
    kubernetes: Option<(String, String)>,
    from: Option<String>,
    to: String,
    image: Option<String>,
    cluster_api: Option<String>,
    accept: Vec<String>,
    skip: Vec<String>,
    /// Values in the JSON, by pointer.
    is: BTreeMap<String, Value>,
    steps: Option<String>,
    /// Codes of findings.
    finds: Vec<String>,
    /// Text in the Markdown, or in the error.
    says: Vec<String>,
    /// Neither a code nor text.
    never: Vec<String>,
    fails: bool,
}

fn cases() -> Cases {
    toml::from_str(include_str!("cluster/plans.toml")).unwrap()
}

fn options(case: &Case) -> PlanOptions {
    let mut options = PlanOptions::default();
    (options.from_kubernetes, options.to_kubernetes) = case.kubernetes.clone().unzip();
    (options.migration.from, options.migration.to) = (case.from.clone(), case.to.clone());
    (options.platform, options.image, options.cluster_api) =
        (case.platform.clone(), case.image.clone(), case.cluster_api.clone());
    (options.migration.accept, options.migration.skip) = (case.accept.clone(), case.skip.clone());
    options.migration.files = case.imports.iter().map(|(name, text)| File::new(name, text)).collect();
    options
}

fn mismatches(case: &Case, file: &str) -> Vec<String> {
    let text = case.edits.iter().fold(file.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{}: the file lacks {old}", case.name);
        text.replace(old, new)
    });
    let text = "# padding\n".repeat(case.padding) + &text;
    let (value, page) = match plan(&text, &options(case)) {
        Ok(plan) => (json!(plan), plan.markdown),
        Err(error) => (Value::Null, error.to_string()),
    };
    let list =
        |key, field| value[key].as_array().into_iter().flatten().map(move |item: &Value| item[field].as_str().unwrap());
    let (steps, codes) =
        (list("steps", "id").collect::<Vec<_>>().join(" "), list("findings", "code").collect::<Vec<_>>());
    let mut mismatches = Vec::new();
    let mut expect =
        |holds: bool, mismatch: String| mismatches.extend((!holds).then(|| format!("{}: {mismatch}", case.name)));
    expect(value.is_null() == case.fails, page.clone());
    expect(case.steps.as_ref().is_none_or(|wanted| *wanted == steps), format!("the steps are {steps}"));
    for (pointer, wanted) in &case.is {
        let found = value.pointer(&format!("/{pointer}"));
        expect(found == Some(wanted), format!("{pointer} is {found:?}"));
    }
    for code in &case.finds {
        expect(codes.contains(&code.as_str()), format!("{code} is not among {codes:?}"));
    }
    for text in &case.says {
        expect(page.contains(text), format!("it does not say {text}"));
    }
    for text in &case.never {
        expect(!page.contains(text) && !codes.contains(&text.as_str()), format!("it has {text}"));
    }
    mismatches
}

#[test]
fn plans_are_as_the_cases_say() {
    let Cases { files, case } = cases();
    let mismatches: Vec<String> = case.iter().flat_map(|case| mismatches(case, &files[&case.file])).collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

fn shell(arguments: &[&str], script: &str) -> String {
    let output = Command::new("sh").args(arguments).arg(script).output().unwrap();
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A line that needs an unknown value is dropped, so a placeholder that is never set would leave a broken command.
#[test]
fn every_platform_has_a_whole_runbook() {
    let files = cases().files;
    for platform in platforms() {
        for (file, from, to) in
            [("1.13", "1.13", "1.34"), ("1.29", "1.29", "1.30"), ("none", "1.29", "1.33"), ("routes", "1.33", "1.90")]
        {
            let case =
                Case { platform: platform.name.into(), kubernetes: Some((from.into(), to.into())), ..Case::default() };
            // node-local-dns has no `kubernetes` plugin.
            let file = if platform.name == "node-local-dns" { "cache" } else { file };
            let plan = plan(&files[file], &options(&case)).unwrap();
            let place = |id| plan.steps.iter().position(|step| step.id == id).unwrap_or_else(|| panic!("no {id}"));
            assert!(place("backup") < place("verify") && place("rollback") == plan.steps.len() - 1);
            for step in &plan.steps {
                assert!(!step.title.is_empty() && !step.text.is_empty(), "{}: {}", platform.name, step.id);
            }
            let commands: Vec<&str> = plan.steps.iter().flat_map(|step| &step.commands).map(String::as_str).collect();
            shell(&["-n", "-c"], &commands.join("\n"));
        }
    }
}

#[test]
fn the_users_text_stays_text_in_a_command() {
    let comments = [
        "it's $(echo ran) `echo ran` \"x\" \\ !! @kubectl@",
        "EOF\n# ```\n# '; echo ran; '",
        "a\tb \u{1b}[2J \u{2028}",
    ];
    for comment in comments {
        let text = format!(". {{\n    # {comment}\n    proxy . 192.0.2.1\n}}\n").replace('\u{2028}', "\u{feff}");
        let case =
            Case { platform: "kubernetes".into(), from: Some("1.3.1".into()), to: "1.8.4".into(), ..Case::default() };
        let plan = plan(&text, &options(&case)).unwrap();
        let command = &plan.steps.iter().find(|step| step.id == "corefile").unwrap().commands[0];
        assert!(!command.contains(|c: char| c.is_control() && c != '\n'), "{command:?}");
        let patch = shell(&["-c"], &format!("kubectl() {{ for last; do :; done; printf %s \"$last\"; }}\n{command}"));
        let mut scalars = granit_parser::Parser::new_from_str(&patch).filter_map(|event| match event.unwrap().0 {
            granit_parser::Event::Scalar { value, .. } => Some(value.to_string()),
            _ => None,
        });
        assert_eq!(scalars.nth(2).unwrap(), text.replace("proxy", "forward"));
        assert_eq!(scalars.next(), None);
    }
}

#[test]
fn kubernetes_versions_select_kubeadms_release() {
    let read = |text| read_kubernetes(text).map(|version| version.coredns.version()).ok();
    let texts =
        ["1.29", "1.30.4", "v1.30.5", "1.30", "1.31.0", "v1.31.2+k3s1", "1.33.x", "1.10", "2.30", "1.30.1.1", "1"];
    let wanted = ["1.11.1", "1.11.1", "1.11.3", "1.11.3", "1.11.1", "1.11.3", "1.12.0", "", "", "", ""];
    assert_eq!(texts.map(|text| read(text).unwrap_or_default()), wanted);
    assert!(read_kubernetes("1.33").unwrap().known && !read_kubernetes("v1.90.2").unwrap().known);
    for version in kubernetes_versions() {
        assert_eq!(read_kubernetes(version.version).unwrap().label, version.label);
    }
    let shipped_by = releases().into_iter().find(|release| release.version.version() == "1.11.1").unwrap().kubernetes;
    assert_eq!(shipped_by, ["1.29", "1.30.0 to 1.30.4", "1.31.0"]);
}
