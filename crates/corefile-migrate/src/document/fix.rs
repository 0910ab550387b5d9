//! The fixes that are made outside the engine.

use corefile_syntax::Edit;

use super::consent::Consent;
use super::finding::warning;
use super::index::LayerId;
use super::layers::Layers;
use crate::catalog::{Code, Grade};
use crate::finding::{Finding, Located};
use crate::model::SourceId;

/// Edits to one layer: a repair of the text as pasted, or a change to what stands beside the Corefile.
pub struct TextFix {
    /// Why it is needed.
    pub reason: Located<LayerId>,
    pub edits: Vec<Edit>,
    pub grade: Grade,
    pub applied: bool,
    /// The part that it repairs. If nothing reads that part, the fix is dropped.
    pub part: Option<SourceId>,
    /// CoreDNS itself reads these bytes, and does not start without the fix.
    pub is_required: bool,
}

impl TextFix {
    pub fn offer(layer: LayerId, finding: Finding, edits: Vec<Edit>) -> Self {
        let reason = Located { at: layer, finding };
        Self { reason, edits, grade: Grade::Optional, applied: false, part: None, is_required: false }
    }

    /// Its finding stands at the first of `edits`, which must not be empty.
    pub fn repair(layer: LayerId, code: Code, message: &'static str, edits: Vec<Edit>) -> Self {
        Self { grade: Grade::Safe, ..Self::offer(layer, warning(code, edits[0].span.clone(), message), edits) }
    }

    /// Says which part CoreDNS would misread without it, if any.
    pub fn for_part(self, part: Option<SourceId>) -> Self {
        Self { part, is_required: part.is_some(), ..self }
    }

    /// Settles whether it is applied: as the user chose, or else as `by_default` says.
    pub fn decide(self, consent: &Consent, layers: &Layers, by_default: bool) -> Self {
        let Located { at, finding } = &self.reason;
        let offset = layers.pasted(*at, finding.span.clone().unwrap_or_default()).start;
        Self { applied: consent.applies(layers.file(*at), offset, finding.kind, by_default), ..self }
    }
}
