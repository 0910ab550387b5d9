//! The report as JSON: an object for one file, and for several a list of them, each with its `path`.

use std::io::{self, Write};

use corefile_migrate::{Report, SCHEMA};
use serde::Serialize;

use crate::entry::Entry;

pub fn write(entries: &[Entry], out: &mut impl Write) -> io::Result<()> {
    match entries {
        [entry] => line(&answer(entry), out),
        _ => line(
            &entries.iter().map(|entry| Named { path: &entry.name, answer: answer(entry) }).collect::<Vec<_>>(),
            out,
        ),
    }
}

pub fn line(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer<'a> {
    Report(&'a Report),
    Error { schema: u32, error: &'a str },
}

#[derive(Serialize)]
struct Named<'a> {
    path: &'a str,
    #[serde(flatten)]
    answer: Answer<'a>,
}

fn answer(entry: &Entry) -> Answer<'_> {
    match &entry.result {
        Ok(judged) => Answer::Report(&judged.report),
        Err(error) => Answer::Error { schema: SCHEMA, error },
    }
}
