//! Collects findings in terms of the given files, and the edits of the fixes that are applied.

use corefile_syntax::Edit;

use crate::catalog::{Code, Grade, MASK_START};
use crate::document::consent::{Consent, Task};
use crate::document::finding::finding_at;
use crate::document::fix::TextFix;
use crate::document::index::{FileId, LayerId};
use crate::document::layers::Layers;
use crate::document::read::GivenFile;
use crate::finding::{Finding, Fix, Located, Severity};
use crate::release::Releases;
use crate::verdict::{Compatibility, Order};

pub struct Draft<'a> {
    pub consent: Consent<'a>,
    pub layers: Layers<'a>,
    pub findings: Vec<Located<FileId>>,
    pub overruling: Overruling,
}

/// What holds on every release, whatever the engine says.
#[derive(Clone, Copy, Default)]
pub struct Overruling {
    pub input_fails: bool,
    pub output_fails: bool,
    pub unsure: bool,
}

impl Draft<'_> {
    /// Adds a finding that the engine made in the text of `layer`.
    pub fn add_from_engine(&mut self, layer: LayerId, mut finding: Finding) {
        if self.layers.is_masked(layer) {
            let texts = [Some(&mut finding.message), finding.plugin.as_mut(), finding.option.as_mut()];
            for text in texts.into_iter().flatten().filter(|text| text.contains(MASK_START)) {
                *text = self.layers.unmask(layer, text).unwrap_or_default().into();
            }
        }
        self.place(layer, finding);
    }

    /// Adds a finding about the document, which holds on every release.
    pub fn add(&mut self, Located { at, finding }: Located<LayerId>) {
        if finding.severity == Severity::Error {
            (self.overruling.input_fails, self.overruling.output_fails) = (true, true);
        }
        self.overruling.unsure |= finding.kind.is_doubt();
        self.place(at, finding);
    }

    /// Reports the fix, and makes its edits if it is applied.
    pub fn apply(&mut self, TextFix { mut reason, edits, grade, applied, is_required, .. }: TextFix) {
        self.overruling.input_fails |= is_required;
        if is_required && !applied {
            reason.finding.severity = Severity::Error;
        }
        if self.consent.task == Task::Migrate && !edits.is_empty() {
            let spans = edits.iter().map(|edit| edit.span.clone()).collect();
            reason.finding.fix = Some(Fix { grade, applied, spans, differs_on_source: false });
        }
        if applied {
            self.layers.edit(reason.at, edits);
        }
        self.add(reason);
    }

    /// This fix edits no text: `Encoding::encode` writes the bytes, and keeps UTF-16 only after a byte order mark.
    pub fn utf16(&mut self, file: &GivenFile) {
        let applied = self.consent.applies(file.id, 0, Code::Utf16, file.may_reencode);
        let (severity, effect) = match file.bare {
            Some(_) if applied => (Severity::Warning, "CoreDNS cannot read that, so the output is UTF-8."),
            Some(_) => (Severity::Error, "CoreDNS cannot read that. Save it as UTF-8."),
            None => (Severity::Info, "More programs can read it as UTF-8."),
        };
        let message = format!("The file is UTF-16, as `>` writes it in Windows PowerShell. {effect}");
        let mut finding = finding_at(Code::Utf16, severity, 0..0, message);
        if self.consent.task == Task::Migrate {
            finding.fix = Some(Fix { grade: Grade::Safe, applied, spans: Vec::new(), differs_on_source: false });
        }
        self.overruling.input_fails |= file.bare.is_some();
        self.add(Located { at: file.layer, finding });
        // An empty edit still lists a further file as changed.
        let needs_mark = !applied && !self.layers.text(file.layer).starts_with('\u{feff}');
        self.layers.edit(file.layer, vec![Edit::insert(0, if needs_mark { "\u{feff}" } else { "" })]);
    }

    fn place(&mut self, layer: LayerId, mut finding: Finding) {
        for span in finding.span.iter_mut().chain(finding.fix.iter_mut().flat_map(|fix| &mut fix.spans)) {
            *span = self.layers.pasted(layer, span.clone());
        }
        self.findings.push(Located { at: self.layers.file(layer), finding });
    }
}

impl Overruling {
    pub fn input(self, engine: Compatibility) -> Compatibility {
        self.overrule(engine, self.input_fails)
    }

    pub fn output(self, engine: Compatibility) -> Compatibility {
        self.overrule(engine, self.output_fails)
    }

    /// The engine sees the text repaired, so it cannot know that the file as it is starts nowhere.
    pub fn order(self, engine: Order) -> Order {
        match engine {
            Order::ImageOnly if self.input_fails => Order::BeforeImage,
            Order::AfterImage if self.input_fails => Order::WithImage,
            _ => engine,
        }
    }

    fn overrule(self, engine: Compatibility, fails: bool) -> Compatibility {
        Compatibility::new(
            if fails { Releases::ALL } else { engine.fails() },
            if self.unsure { Releases::ALL } else { engine.unknown },
        )
    }
}
