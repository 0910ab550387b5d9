//! Picks the fixes that could wait until the image has changed, so that what is left may work on both releases.

use rustc_hash::FxHashSet;

use crate::catalog::{Code, Grade};
use crate::finding::Located;
use crate::model::SourceId;

/// Lines, each by its source and its offset in the given text.
pub type Lines = FxHashSet<(SourceId, usize)>;

/// The optional fixes, and those that the target starts without and that do not suit the source. `differing` are the
/// fixes with which the source answers differently: if the target needs one of those, waiting cannot help.
pub fn deferrable(
    findings: &[Located<SourceId>],
    refused_by_target: &Lines,
    refused_by_source: &Lines,
    differing: &[Code],
) -> Vec<Code> {
    let mut codes = Vec::new();
    for Located { at, finding } in findings {
        let (Some(fix), Some(span)) = (finding.fix.as_ref().filter(|fix| fix.applied), &finding.span) else { continue };
        let (line, differs) = ((*at, span.start), differing.contains(&finding.kind));
        let is_optional = fix.grade == Grade::Optional;
        let is_needed = !is_optional && refused_by_target.contains(&line);
        if is_needed && differs {
            return Vec::new();
        }
        let can_wait = is_optional || !is_needed && (differs || refused_by_source.contains(&line));
        if can_wait && !codes.contains(&finding.kind) {
            codes.push(finding.kind);
        }
    }
    codes
}
