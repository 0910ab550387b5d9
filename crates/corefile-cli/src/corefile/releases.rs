//! `corefile releases`.

use std::io::{self, Write};

use corefile_migrate::{Releases, SCHEMA};
use serde_json::json;

use crate::args::PlainFormat;

pub fn list(format: PlainFormat, out: &mut impl Write) -> io::Result<()> {
    match format {
        PlainFormat::Json => {
            let rows = Releases::ALL.iter().map(|release| json!({ "version": release, "date": release.date() }));
            crate::format::json::line(&json!({ "schema": SCHEMA, "releases": rows.collect::<Vec<_>>() }), out)
        }
        PlainFormat::Text => Releases::ALL.iter().try_for_each(|release| match release.avoid() {
            Some((why, instead)) => writeln!(out, "{release:<8}{}  Use {instead} instead. {why}", release.date()),
            None => writeln!(out, "{release:<8}{}", release.date()),
        }),
    }
}
