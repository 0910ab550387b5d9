//! Puts the engine's outcome and this module's own findings together, in terms of the pasted files.

use std::collections::BTreeSet;
use std::ops::Range;

use corefile_syntax::Edit;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ids;
use super::types::{ChangedFile, MissingImport, Report};
use crate::catalog::{Code, Grade, MASK_START};
use crate::document::beside::{self, Advice, Situation};
use crate::document::consent::{Consent, Task};
use crate::document::layers::Layers;
use crate::document::read::{Flaw, Part, Reading, Remark};
use crate::document::{Form, content};
use crate::engine::Outcome;
use crate::error::Error;
use crate::finding::{Finding, Fix, Located, SCHEMA, Severity};
use crate::image::version::ReadVersion;
use crate::model::{Import, ImportTarget, Resolved, Role, SourceId};
use crate::release::Releases;
use crate::verdict::{Compatibility, Order, Verdict};

/// The releases that were asked for.
pub struct Call {
    pub from: Option<ReadVersion>,
    pub to: ReadVersion,
}

pub fn assemble(
    call: &Call,
    mut reading: Reading,
    mut outcome: Outcome,
    imported: &[bool],
) -> Result<(Report, Resolved), Error> {
    let model = outcome.resolved.model();
    let doubts = [content::doubt(&reading, model), content::unrendered(&reading, &outcome.findings, imported)];
    reading.remarks.extend(doubts.into_iter().flatten());
    let Reading { consent, layers, files, parts, flaws, remarks, form, conf, incomplete, .. } = reading;
    let is_read = |part: usize| parts[part].is_read(imported[part]);
    // A text that cannot be read comes back as it is.
    let may_edit = remarks.iter().all(|remark| remark.finding.severity != Severity::Error);
    if !may_edit {
        (outcome.findings, outcome.general, outcome.edits) = Default::default();
    }
    let answered = beside::answered(&layers);
    outcome.findings.retain(|located| !answered.contains(&located.finding.kind));
    let mut findings = pasted(outcome.findings, &parts, &layers);
    let general = outcome.general.into_iter().chain(call.from.iter().chain([&call.to]).filter_map(ReadVersion::remark));
    findings.extend(general.map(|finding| Located { at: 0, finding }));
    let unsure = incomplete || (0..parts.len()).any(|part| is_read(part) && parts[part].template.is_some());
    let mut draft = Draft { consent: &consent, layers, findings, input_fails: false, output_fails: false, unsure };
    for Remark { finding, layer, span } in remarks {
        draft.add(layer, span, finding);
    }
    for (part, edits) in parts.iter().zip(outcome.edits) {
        draft.layers.edit(part.layer, edits);
    }
    for flaw in flaws.into_iter().filter(|flaw| may_edit && flaw.part.is_none_or(is_read)) {
        draft.flaw(flaw);
    }
    for (layer, part) in files.into_iter().filter(|(_, part)| may_edit && part.is_none_or(is_read)) {
        if consent.files.encoding(draft.layers.file(layer)).is_utf16() {
            draft.utf16(layer, part.is_some());
        }
    }
    for (_, part) in parts.iter().enumerate().filter(|&(index, part)| part.folder.is_none() && !is_read(index)) {
        let message = "No `import` names this file, so it was not read.";
        draft.add(part.layer, 0..0, Finding::unplaced(Code::FileNotImported, Severity::Info, message));
    }
    let (from, to) = (call.from.as_ref().map(|from| from.release), call.to.release);
    if may_edit {
        let situation = Situation::new(from, to, model, imported_keys(&parts, imported));
        beside::advise(&draft.layers, &situation).into_iter().for_each(|advice| draft.advice(advice));
    }

    let Draft { layers, mut findings, input_fails, output_fails, unsure, .. } = draft;
    layers.trees().try_for_each(|(_, tree, _)| tree.within_budget())?;
    let distinct = |wanted: fn(ImportTarget) -> bool| {
        let mut seen = FxHashSet::default();
        let patterns = model.imports.iter().filter(|import| may_edit && wanted(import.target)).map(Import::pattern);
        let distinct = patterns.filter(|word| seen.insert((word.file, &word.value))).map(|word| {
            let layer = parts[SourceId::of(word).index()].layer;
            MissingImport {
                pattern: layers.unmask(layer, &word.value).unwrap_or_else(|| word.value.to_string()),
                file: consent.files.name(layers.file(layer)).map(String::from),
            }
        });
        distinct.collect()
    };
    let output_releases = adjust(outcome.output, output_fails, unsure);
    let verdict = output_releases.verdict(to);
    for Located { finding, .. } in &mut findings {
        finding.causes_verdict = match verdict {
            Verdict::Fails => finding.severity == Severity::Error,
            Verdict::Unknown => finding.causes_verdict || finding.kind.is_doubt(),
            Verdict::Starts => false,
        };
    }
    let mut report = Report {
        schema: SCHEMA,
        form: form.unwrap_or(Form::Other),
        from,
        to,
        verdict,
        output: None,
        findings: ids::finish(findings, consent.files),
        order: if verdict == Verdict::Fails {
            None
        } else {
            outcome.order.map(|order| after_repair(order, input_fails))
        },
        input_releases: adjust(outcome.input, input_fails, unsure),
        output_releases,
        files: Vec::new(),
        missing_imports: distinct(|target| target == ImportTarget::NotSupplied),
        imports: distinct(|target| target != ImportTarget::Snippet),
        edits: Vec::new(),
    };
    if consent.task == Task::Migrate {
        let changed = if may_edit { layers.finish(&conf)? } else { Vec::new() };
        for (file, edits, output) in changed.into_iter().rev() {
            match consent.files.name(file) {
                Some(name) => report.files.push(ChangedFile { name: name.into(), output }),
                None => (report.edits, report.output) = (edits, Some(output)),
            }
        }
        report.output.get_or_insert_with(|| consent.files.document.into());
    }
    Ok((report, outcome.resolved))
}

fn imported_keys<'a>(parts: &'a [Part], imported: &[bool]) -> FxHashMap<&'a str, BTreeSet<&'a str>> {
    let mut keys = FxHashMap::<_, BTreeSet<_>>::default();
    for (part, _) in parts.iter().zip(imported).filter(|&(part, &imported)| imported && part.role != Role::Corefile) {
        if let Some(config_map) = &part.folder {
            keys.entry(&*config_map.name).or_default().insert(&*part.name);
        }
    }
    keys
}

/// The engine's findings, in terms of the pasted files.
fn pasted(findings: Vec<Located<SourceId>>, parts: &[Part], layers: &Layers) -> Vec<Located<usize>> {
    let carry = |Located { at, mut finding }: Located<SourceId>| {
        let layer = parts[at.index()].layer;
        if layers.is_masked(layer) {
            let texts = [Some(&mut finding.message), finding.plugin.as_mut(), finding.option.as_mut()];
            for text in texts.into_iter().flatten().filter(|text| text.contains(MASK_START)) {
                *text = layers.unmask(layer, text).unwrap_or_default().into();
            }
        }
        for span in finding.span.iter_mut().chain(finding.fix.iter_mut().flat_map(|fix| &mut fix.spans)) {
            *span = layers.pasted(layer, span.clone());
        }
        Located { at: layers.file(layer), finding }
    };
    findings.into_iter().map(carry).collect()
}

fn adjust(engine: Compatibility, fails: bool, unsure: bool) -> Compatibility {
    Compatibility::new(
        if fails { Releases::ALL } else { engine.fails() },
        if unsure { Releases::ALL } else { engine.unknown },
    )
}

/// The engine sees the text repaired, so it cannot know that the file as it is starts nowhere.
fn after_repair(order: Order, repaired: bool) -> Order {
    match order {
        Order::ImageOnly if repaired => Order::BeforeImage,
        Order::AfterImage if repaired => Order::WithImage,
        _ => order,
    }
}

struct Draft<'a> {
    consent: &'a Consent<'a>,
    layers: Layers<'a>,
    findings: Vec<Located<usize>>,
    /// These three hold on every release, whatever the engine says.
    input_fails: bool,
    output_fails: bool,
    unsure: bool,
}

impl Draft<'_> {
    /// Adds a finding of this module. An error stops every release.
    fn add(&mut self, layer: usize, span: Range<usize>, finding: Finding) {
        if finding.severity == Severity::Error {
            (self.input_fails, self.output_fails) = (true, true);
        }
        let finding = Finding { span: Some(self.layers.pasted(layer, span)), ..finding };
        self.findings.push(Located { at: self.layers.file(layer), finding });
    }

    fn flaw(&mut self, Flaw { layer, repair, grade, applied, part }: Flaw) {
        let span = repair.edits[0].span.clone();
        let severity = if part.is_some() && !applied { Severity::Error } else { Severity::Warning };
        self.input_fails |= part.is_some();
        let finding = Finding::unplaced(repair.code, severity, repair.cause);
        self.offer(Advice { finding, layer, span, edits: repair.edits }, grade, applied);
    }

    /// The bytes are written by [`crate::Encoding::encode`], which keeps UTF-16 only after a byte order mark.
    fn utf16(&mut self, layer: usize, is_bare: bool) {
        let applied = self.is_applied(layer, &(0..0), Code::Utf16, true);
        let (severity, effect) = match is_bare {
            true if applied => (Severity::Warning, "CoreDNS cannot read that, so the output is UTF-8."),
            true => (Severity::Error, "CoreDNS cannot read that: it has to be UTF-8."),
            false => (Severity::Info, "More programs can read it as UTF-8."),
        };
        let message = format!("The file is UTF-16, as `>` writes it in Windows PowerShell. {effect}");
        self.input_fails |= is_bare;
        let fix =
            (self.consent.task == Task::Migrate).then_some(Fix { grade: Grade::Safe, applied, spans: Vec::new() });
        self.add(layer, 0..0, Finding { fix, ..Finding::unplaced(Code::Utf16, severity, message) });
        // An empty edit still lists a further file as changed.
        let keeps = !applied && !self.layers.text(layer).starts_with('\u{feff}');
        self.layers.edit(layer, vec![Edit::insert(0, if keeps { "\u{feff}" } else { "" })]);
    }

    /// Changes outside the Corefile are made only when accepted.
    fn advice(&mut self, advice: Advice) {
        self.unsure |= advice.finding.kind.is_doubt();
        let applied = self.is_applied(advice.layer, &advice.span, advice.finding.kind, false);
        self.offer(advice, Grade::Optional, applied);
    }

    fn offer(&mut self, Advice { mut finding, layer, span, edits }: Advice, grade: Grade, applied: bool) {
        if self.consent.task == Task::Migrate && !edits.is_empty() {
            let spans = edits.iter().map(|edit| self.layers.pasted(layer, edit.span.clone())).collect();
            finding.fix = Some(Fix { grade, applied, spans });
            self.layers.edit(layer, if applied { edits } else { Vec::new() });
        }
        self.add(layer, span, finding);
    }

    fn is_applied(&self, layer: usize, span: &Range<usize>, code: Code, by_default: bool) -> bool {
        self.consent.applies(self.layers.file(layer), self.layers.pasted(layer, span.clone()).start, code, by_default)
    }
}
