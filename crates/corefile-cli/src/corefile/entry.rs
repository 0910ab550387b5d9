//! What came of each file that the command line names.

use corefile_migrate::{Finding, Options, Report};

use crate::imports::Imports;
use crate::input::{self, Input};

/// One FILE of the command line, and what came of it.
pub struct Entry {
    pub name: String,
    pub result: Result<Judged, String>,
}

pub struct Judged {
    pub input: Input,
    pub report: Report,
    pub imports: Imports,
    /// What the engine was last called with, imports included.
    pub options: Options,
}

impl Judged {
    /// The file that a finding points into.
    pub fn source(&self, finding: &Finding) -> &Input {
        finding.file.as_ref().and_then(|name| self.imports.get(name)).unwrap_or(&self.input)
    }

    /// The name of the file that a finding points into.
    pub fn source_name(&self, finding: &Finding) -> String {
        finding.file.clone().unwrap_or_else(|| input::name(&self.input.path))
    }

    /// The document and all that it imports.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        [&self.input].into_iter().chain(self.imports.values())
    }

    /// Each file whose bytes the migration changes, with its new text.
    pub fn changes(&self) -> impl Iterator<Item = (&Input, &str)> {
        let document = self.report.output.as_deref().map(|output| (&self.input, output));
        let imported = self.report.files.iter().filter_map(|new| Some((self.imports.get(&new.name)?, &*new.output)));
        document.into_iter().chain(imported).filter(|(old, new)| old.is_changed_by(new))
    }
}
