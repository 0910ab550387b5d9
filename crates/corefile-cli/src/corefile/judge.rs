//! Runs the engine on one file, with what it imports from disk.

use std::path::{Path, PathBuf};

use corefile_migrate::{Error, Options, Report, check};

use crate::entry::{Failure, Judged};
use crate::imports::Loader;
use crate::input::{self, Input};

pub type Engine = fn(&str, &Options) -> Result<Report, Error>;

/// Calls the engine until no further imported file is found on disk.
pub fn judge(engine: Engine, options: Options, path: &Path, no_imports: bool) -> Result<Judged, Failure> {
    let input = Input::read(path).map_err(|why| Failure { why, imports: Vec::new() })?;
    let mut options = for_input(options, &input);
    let mut loader = Loader::new(path);
    let why = loop {
        let report = match engine(&input.text, &options) {
            Ok(report) => report,
            Err(error) => break error.to_string(),
        };
        let found_more = !no_imports && loader.load(&report.imports, &mut options);
        if let Some(why) = loader.error {
            break why;
        }
        if !found_more {
            return Ok(Judged { input, report, imports: loader.files, options });
        }
    };
    Err(Failure { why, imports: if no_imports { Vec::new() } else { imports_despite_errors(&input) } })
}

fn for_input(mut options: Options, input: &Input) -> Options {
    (options.encoding, options.exact_paths) = (input.encoding, true);
    options.name = (!input::is_stdin(&input.path)).then(|| input::name(&input.path));
    options
}

/// The real paths of all that a document can be seen to import. It takes a check, which needs no source release.
fn imports_despite_errors(input: &Input) -> Vec<PathBuf> {
    let mut options = for_input(Options::default(), input);
    let mut loader = Loader::new(&input.path);
    while let Ok(report) = check(&input.text, &options) {
        if !loader.load(&report.imports, &mut options) {
            break;
        }
    }
    loader.files.into_values().map(|file| file.real_path).chain(loader.unread).collect()
}
