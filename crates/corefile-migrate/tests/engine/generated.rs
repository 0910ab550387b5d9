//! Seeded shuffles of the cases' own lines, and releases to move them between.

use corefile_migrate::{Options, Release, Releases};
use corefile_syntax::{Item, parse};
use fastrand::Rng;

use crate::cases;

/// How many files a test tries.
pub fn seeds() -> u64 {
    std::env::var("COREFILE_SEEDS").map_or(1500, |count| count.parse().unwrap())
}

/// Every directive in the cases, with those that make rewrites meet each other weighted up.
pub fn stanzas() -> Vec<String> {
    let mut stanzas = Vec::new();
    for case in cases::all().iter().filter(|case| !case.input.contains('\r')) {
        let tree = parse(&case.input);
        for item in &tree.items {
            let Item::Server(server) = item else { continue };
            let text = |range: &std::ops::Range<usize>| {
                &case.input[tree.words[range.start].span().start..tree.words[range.end - 1].span().end]
            };
            let wanted = server.directives.iter().map(text).filter(|text| !["bind 127.0.0.1", "whoami"].contains(text));
            stanzas.extend(wanted.flat_map(|text| vec![text.to_owned(); if case.from.is_some() { 3 } else { 1 }]));
        }
    }
    stanzas
}

pub fn corefile(rng: &mut Rng, stanzas: &[String]) -> String {
    let body = |rng: &mut Rng| {
        (0..rng.usize(1..5)).map(|_| format!("    {}\n", rng.choice(stanzas).unwrap())).collect::<String>()
    };
    let snippet = rng.u8(..4) == 0;
    let mut text = if snippet { format!("(shared) {{\n{}}}\n", body(rng)) } else { String::new() };
    for port in 53..53 + rng.u16(1..3) {
        let zone = rng.choice([".", ".", "example.org", "a.example", "Example.org", "127.0.0.0/23"]).unwrap();
        let import = if snippet && rng.bool() { "    import shared\n" } else { "" };
        text += &format!("{zone}:{port} {{\n{}{import}}}\n", body(rng));
    }
    let mut lines: Vec<String> = text.lines().map(Into::into).collect();
    for number in 0..rng.usize(..4) {
        let at = rng.usize(..lines.len());
        match rng.u8(..8) {
            0 => lines[at] = lines[at].rsplit_once(' ').map_or("", |cut| cut.0).into(),
            1 if at + 1 < lines.len() && !lines[at].contains('#') => {
                lines[at] = format!("{} {}", lines[at].clone(), lines.remove(at + 1).trim())
            }
            2..5 => lines.insert(at, format!("  # é note {number}")),
            _ => lines[at] += &format!(" # note {number}"),
        }
    }
    let newline = if rng.u8(..4) == 0 { "\r\n" } else { "\n" };
    let text = lines.join(newline) + if rng.bool() { newline } else { "" };
    if rng.bool() { text.replace("    ", "\t") } else { text }
}

pub fn options(rng: &mut Rng) -> Options {
    let releases: Vec<Release> = Releases::ALL.iter().collect();
    let mut options = Options::new(rng.choice(&releases).unwrap().version(), rng.choice(&releases).unwrap().version());
    options.deprecations = rng.bool();
    options.defaults = rng.choice([None, Some(true), Some(false)]).unwrap();
    options
}
