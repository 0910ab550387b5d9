//! Keeps docs/architecture.md true.

use std::fs;
use std::path::{Path, PathBuf};

use corefile_layers::{Crate, name};

#[test]
fn no_two_modules_of_a_crate_use_each_other() {
    let roots = ["crates", "web", "tests"].iter().flat_map(|folder| crate_roots(&repository().join(folder)));
    let roots: Vec<PathBuf> = roots.collect();
    assert!(roots.iter().any(|root| root.ends_with("corefile-migrate/build/main.rs")), "{roots:?}");
    let cycles_of = |root: &PathBuf| {
        Crate::read(root).cycles().into_iter().map(|step| format!("{}: {step}", root.display())).collect::<Vec<_>>()
    };
    let cycles: Vec<String> = roots.iter().flat_map(cycles_of).collect();
    assert!(cycles.is_empty(), "these uses are part of a cycle:\n{}", cycles.join("\n"));
}

#[test]
fn each_layer_of_the_engine_uses_only_those_above_it_in_the_manual() {
    let layers = documented_layers();
    let row = |module: &String| {
        layers.iter().position(|names| names.contains(module)).unwrap_or_else(|| panic!("`{module}` is in no layer"))
    };
    let mut wrong = Vec::new();
    for (user, used) in Crate::read(&repository().join("crates/corefile-migrate/src/lib.rs")).uses() {
        if let (Some(user_layer), Some(used_layer)) = (user.first(), used.first())
            && row(used_layer) > row(user_layer)
        {
            wrong.push(format!("{} -> {}", name(&user), name(&used)));
        }
    }
    assert!(wrong.is_empty(), "these use a later layer:\n{}", wrong.join("\n"));
}

#[test]
fn cycles_are_found_however_they_are_written() {
    let cases: [(&str, &[&str]); 7] = [
        ("mod a { use crate::b::B; } mod b {}", &[]),
        ("mod a { use crate::b::B; } mod b { use super::a::A; }", &["a -> b", "b -> a"]),
        ("mod a { use crate::{b::{self, B}, X}; } mod b { fn f() { m!(crate::a::A) } }", &["a -> b", "b -> a"]),
        ("pub use a::A; mod a { use crate::X; }", &["crate -> a", "a -> crate"]),
        ("pub use a::A; mod a { pub(crate) struct A; use std::fmt; }", &[]),
        (
            "mod a { use crate::b::B; } mod b { use crate::c::C; } mod c { use crate::a::A; }",
            &["a -> b", "b -> c", "c -> a"],
        ),
        (
            "mod a { mod x { use crate::b::y::Y; } } mod b { mod y {} mod z { use crate::a::A; } }",
            &["a::x -> b::y", "b::z -> a"],
        ),
    ];
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sample.rs");
    for (code, expected) in cases {
        fs::write(&root, code).unwrap();
        assert_eq!(Crate::read(&root).cycles(), expected, "{code}");
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn crate_roots(path: &Path) -> Vec<PathBuf> {
    match path.file_name().unwrap().to_str().unwrap() {
        "lib.rs" | "main.rs" => vec![path.into()],
        "target" | "node_modules" => Vec::new(),
        _ if path.is_dir() => {
            fs::read_dir(path).unwrap().flat_map(|entry| crate_roots(&entry.unwrap().path())).collect()
        }
        _ => Vec::new(),
    }
}

/// The modules that each row of the table of layers names in its first cell.
fn documented_layers() -> Vec<Vec<String>> {
    let manual = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let section = manual.split("\n## ").find(|section| section.starts_with("Layers")).unwrap();
    let first_cells = section.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    first_cells.map(|cell| cell.split('`').skip(1).step_by(2).map(String::from).collect()).collect()
}
