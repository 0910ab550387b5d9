//! Leaves out the findings whose codes the user does not want to hear of.

use crate::catalog::Code;
use crate::error::Error;
use crate::finding::{Finding, Severity};
use crate::options::Options;

pub struct Ignored(Vec<Code>);

impl Ignored {
    /// A misspelt code is an error: it would silence nothing, and no one would notice.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let codes = options.ignore.iter().map(|name| Code::parse(name));
        codes.collect::<Result<_, _>>().map(Self).map_err(|error| error.in_argument("ignore"))
    }

    /// An error always stays. So does what explains an edit or the verdict, but as a note.
    pub fn silence(&self, findings: &mut Vec<Finding>) {
        findings.retain_mut(|finding| {
            if finding.severity == Severity::Error || !self.0.contains(&finding.kind) {
                return true;
            }
            finding.severity = Severity::Info;
            finding.causes_verdict || finding.fix.as_ref().is_some_and(|fix| fix.applied)
        });
    }
}
