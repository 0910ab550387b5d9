//! `corefile image`.

use std::io::{self, Write};

use corefile_migrate::image::{self, ImageReport};
use corefile_migrate::markup::printable;

use crate::args::{self, PlainFormat};
use crate::format::{json, text};
use crate::output::Streams;
use crate::status::{Status, wrong_call};

pub fn inspect(args: &args::Image, streams: &mut Streams) -> io::Result<Status> {
    let report = match image::inspect(&args.reference, args.to.as_deref()) {
        Ok(report) => report,
        Err(error) => return wrong_call(&error.to_string(), streams),
    };
    match args.format {
        PlainFormat::Json => json::line(&report, &mut streams.out)?,
        PlainFormat::Text => {
            facts(&report, &mut streams.out)?;
            let pen = text::Pen::new();
            report.findings.iter().try_for_each(|finding| pen.draw(finding, None, None, &mut streams.err))?;
        }
    }
    Ok(Status::of(report.has_errors(), &report.findings, args.deny_warnings))
}

fn facts(report: &ImageReport, out: &mut impl Write) -> io::Result<()> {
    let rows = [
        ("release", Some(report.release.as_deref().unwrap_or("unknown"))),
        ("vendor", report.vendor),
        ("registry", report.registry.as_deref()),
        ("repository", report.repository.as_deref()),
        ("tag", report.tag.as_deref()),
        ("digest", report.digest.as_deref()),
        ("official", report.official_digest.map(|official| if official { "yes" } else { "not known to be" })),
        ("target", report.target.as_deref()),
        ("pinned", report.pinned.as_deref()),
    ];
    for (name, value) in rows {
        if let Some(value) = value {
            writeln!(out, "{name:<12}{}", printable(value))?;
        }
    }
    Ok(())
}
