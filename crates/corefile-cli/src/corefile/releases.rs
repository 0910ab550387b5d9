//! `corefile releases`.

use std::io::{self, Write};

use corefile_migrate::cluster;

use crate::args::PlainFormat;
use crate::format::json;

pub fn list(format: PlainFormat, out: &mut impl Write) -> io::Result<()> {
    let releases = cluster::releases();
    if let PlainFormat::Json = format {
        return json::line(&releases, out);
    }
    for release in releases {
        write!(out, "{:<8}{}", release.version, release.date)?;
        if !release.kubernetes.is_empty() {
            write!(out, "  Kubernetes {}", release.kubernetes.join(", "))?;
        }
        if let (Some(why), Some(instead)) = (release.avoid, release.instead) {
            write!(out, "  Use {instead} instead: {why}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
