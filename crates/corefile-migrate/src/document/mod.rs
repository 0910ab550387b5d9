//! Finds the Corefiles in what was pasted, hands them to the engine, and splices the result back.
//!
//! `read` takes the text apart into `layers`, `report` puts the engine's outcome back together.

mod beside;
mod build;
mod content;
mod encoding;
mod findings;
mod helm;
mod holders;
mod imports;
mod layers;
mod map;
mod paste;
mod read;
mod recognise;
mod report;
mod syntax;
mod tags;
mod template;
mod text;
mod workload;
mod wrapper;
#[cfg(test)]
mod write_back;
pub(crate) mod yaml;

pub use encoding::{Encoding, decode};
use findings::{Consent, Files};
use imports::{Resolver, tidy};
use read::Reading;
use workload::NamedImage;

use crate::engine::{self, Build, Job, Migration, Place, Role, Source};
use crate::error::Error;
use crate::options::Options;
use crate::report::Report;
use crate::version::{ReadVersion, read_version};

/// Larger input is refused. The further files together have the same limit again.
pub const MAX_INPUT_BYTES: usize = 10 << 20;

/// Repairs `text` for `options.to`, changing only the bytes that must change.
pub fn migrate(text: &str, options: &Options) -> Result<Report, Error> {
    run(Files { document: text, options }, Task::Migrate)
}

/// Says whether `options.to` starts with `text` as it is.
pub fn check(text: &str, options: &Options) -> Result<Report, Error> {
    run(Files { document: text, options }, Task::Check)
}

/// The image reference that a document gives its CoreDNS container, if it has one.
pub fn image_in(text: &str) -> Option<String> {
    let options = Options::default();
    let consent = Consent::new(Files { document: text, options: &options }, Task::Migrate);
    let reading = Reading::new(&consent).ok()?;
    let mut images = workload::images(&reading.layers).into_iter().map(|image| image.reference);
    images.find(|reference| reference.contains([':', '/']))
}

/// The bare text of a document's first Corefile.
#[allow(dead_code)]
pub(crate) fn corefile_in(text: &str) -> Option<String> {
    let options = Options::default();
    let consent = Consent::new(Files { document: text, options: &options }, Task::Migrate);
    let Reading { layers, parts, .. } = Reading::new(&consent).ok()?;
    let layer = parts.iter().find(|part| part.role == Role::Corefile)?.layer;
    Some(layers.unmask(layer, layers.text(layer)).unwrap_or_else(|| layers.text(layer).into()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Migrate,
    Check,
}

/// What was asked, once it is read.
struct Call<'a> {
    task: Task,
    files: Files<'a>,
    from: Option<ReadVersion>,
    to: ReadVersion,
    consent: &'a Consent<'a>,
}

fn run(files: Files, task: Task) -> Result<Report, Error> {
    let options = files.options;
    let further: usize = options.files.iter().map(|file| file.text.len()).sum();
    if files.document.len().max(further) > MAX_INPUT_BYTES {
        return Err(Error::new("The input is larger than the limit of 10 MiB."));
    }
    let given = options.from.as_deref().filter(|from| task == Task::Migrate && !from.trim().is_empty());
    let given = given.map(read_version).transpose().map_err(|error| error.in_argument("from"))?;
    let to = read_version(if options.to.is_empty() { "latest" } else { &options.to });
    let to = to.map_err(|error| error.in_argument("to"))?;

    let consent = Consent::new(files, task);
    let mut reading = Reading::new(&consent)?;
    let (layers, parts) = (&reading.layers, &reading.parts);
    let images = workload::images(layers);
    let from = match given {
        None if task == Task::Migrate && parts.iter().any(|part| part.role != Role::Other) => {
            Some(source_release(&images)?)
        }
        given => given,
    };
    let call = Call { task, files, from, to, consent: &consent };

    let path =
        |part: &read::Part| tidy(files.name(layers.file(part.layer)).or(options.name.as_deref()).unwrap_or_default());
    let folders = options.folders.iter().map(|folder| tidy(folder)).collect();
    let resolver = Resolver::new(parts, parts.iter().map(path).collect(), folders, options.exact_paths);
    let choice = |code: &str, place: &Place| {
        if !consent.has_choices() {
            return None;
        }
        let layer = parts[place.source].layer;
        consent.choice(layers.file(layer), layers.pasted(layer, place.span.clone()).start, code)
    };
    let migration = call.from.as_ref().map(|from| Migration {
        from: from.release,
        deprecations: options.deprecations,
        defaults: options.defaults,
        choice: &choice,
        probes_ready: beside::probes_ready(layers),
    });
    let builds = build::of_parts(parts, layers, &images, options);
    let source = |(part, build): (&read::Part, &Build)| {
        let &read::Part { role, conditional, templated, .. } = part;
        Source { text: layers.text(part.layer), role, conditional, templated, build: build.clone() }
    };
    let outcome = engine::run(&Job {
        sources: &parts.iter().zip(&builds).map(source).collect::<Vec<_>>(),
        resolve: &|importer, pattern| resolver.resolve(importer, pattern),
        to: call.to.release,
        migration,
    })?;
    let imported = resolver.imported();
    if task == Task::Migrate {
        reading.remarks.extend(build::missing_node_local(parts, &builds, call.to.release));
    }
    report::assemble(&call, reading, outcome, &imported)
}

fn source_release(images: &[NamedImage]) -> Result<ReadVersion, Error> {
    let mut versions = images.iter().filter_map(NamedImage::version);
    let why = match versions.next() {
        Some(first) => match versions.find(|other| other.release != first.release) {
            Some(other) => format!(" The document's images are of both {} and {}.", first.release, other.release),
            None => return Ok(first),
        },
        None => images
            .first()
            .map(|image| format!(" The image `{}` does not tell it.", image.reference))
            .unwrap_or_default(),
    };
    Err(Error::new(format!("from: give the release that runs this file today.{why}")))
}
