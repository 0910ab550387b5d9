//! `corefile explain`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use corefile_migrate::{Code, ExplainedCode, Explanation, Topic, markup};

use crate::args::{self, ProseFormat};
use crate::format::json;
use crate::output::Streams;
use crate::status::{Status, wrong_call};

const REFERENCE_OPENING: &str = "\
# Findings

Every finding has a code, and every code has a topic. Scripts can rely on codes, while messages may be reworded.
`corefile explain CODE` prints one entry of this page, and takes a finding's id too.

This page is the output of `corefile explain --format markdown`. Its text comes from `crates/corefile-migrate/catalog/codes`.
";

pub fn run(args: &args::Explain, streams: &mut Streams) -> io::Result<Status> {
    match args.code.as_deref().map(corefile_migrate::explain) {
        None => all(args.format, &mut streams.out)?,
        Some(Ok(explanation)) => one(&explanation, args.format, &mut streams.out)?,
        Some(Err(error)) => return wrong_call(&format!("{error} `corefile explain` lists them all."), streams),
    }
    Ok(Status::Passes)
}

fn all(format: ProseFormat, out: &mut impl Write) -> io::Result<()> {
    match format {
        ProseFormat::Text => list(out),
        ProseFormat::Json => json::line(&corefile_migrate::explain_all(), out),
        ProseFormat::Markdown => reference(out),
    }
}

fn one(explanation: &Explanation, format: ProseFormat, out: &mut impl Write) -> io::Result<()> {
    let [code] = &explanation.codes;
    match format {
        ProseFormat::Text => text_entry(code, out),
        ProseFormat::Json => json::line(explanation, out),
        ProseFormat::Markdown => markdown_entry(code, out),
    }
}

fn by_topic() -> BTreeMap<Topic, Vec<ExplainedCode>> {
    let mut topics = BTreeMap::<_, Vec<_>>::new();
    for &code in Code::ALL {
        topics.entry(code.topic()).or_default().push(code.into());
    }
    topics
}

/// A line for each code, so that `grep` can search it.
fn list(out: &mut impl Write) -> io::Result<()> {
    let width = Code::ALL.iter().map(|code| code.name().len()).max().unwrap_or(0);
    for ExplainedCode { code, topic, summary, .. } in by_topic().values().flatten() {
        writeln!(out, "{code:<width$}  {:<11}  {summary}", topic.name())?;
    }
    Ok(())
}

fn text_entry(code: &ExplainedCode, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{} (topic: {})\n\n{}", code.code, code.topic.name(), code.summary)?;
    if let Some(explanation) = code.explanation {
        writeln!(out, "\n{}", explanation.trim_end())?;
    }
    if let Some(example) = code.example {
        writeln!(out, "\nExample:\n")?;
        example.lines().try_for_each(|line| writeln!(out, "    {line}"))?;
    }
    Ok(())
}

/// The whole of docs/findings.md.
fn reference(out: &mut impl Write) -> io::Result<()> {
    let topics = by_topic();
    writeln!(out, "{REFERENCE_OPENING}\n| Topic | About |\n|---|---|")?;
    for topic in topics.keys() {
        writeln!(out, "| [`{0}`](#{0}) | {1} |", topic.name(), topic.summary())?;
    }
    for (topic, codes) in &topics {
        writeln!(out, "\n## {}\n\n{}", topic.name(), topic.summary())?;
        for code in codes {
            writeln!(out)?;
            markdown_entry(code, out)?;
        }
    }
    Ok(())
}

fn markdown_entry(code: &ExplainedCode, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "### `{}`\n\n{}", code.code, markup::inline(code.summary))?;
    for paragraph in code.explanation.unwrap_or_default().split_terminator("\n\n") {
        writeln!(out, "\n{}", markup::inline(&paragraph.trim().replace('\n', " ")))?;
    }
    if let Some(example) = code.example {
        writeln!(out, "\n{}", markup::fenced("text", example))?;
    }
    Ok(())
}
