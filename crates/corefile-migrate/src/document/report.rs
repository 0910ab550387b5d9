//! Puts the engine's outcome and this module's own findings together, in terms of the pasted files.

use std::collections::BTreeSet;
use std::ops::Range;

use corefile_syntax::Edit;
use rustc_hash::FxHashMap;

use super::beside::{self, Advice, Situation};
use super::findings::Findings;
use super::layers::Layers;
use super::read::{Flaw, Part, Reading, Remark};
use super::{Call, Task, content};
use crate::engine::{MASK_START, Note, Outcome, Place, Role};
use crate::error::Error;
use crate::release::Releases;
use crate::report::{
    ChangedFile, Compatibility, Finding, Fix, Form, Grade, MissingImport, Order, Report, SCHEMA, Severity, Verdict,
};
use crate::version::ReadVersion;

pub fn assemble(call: &Call, mut reading: Reading, mut outcome: Outcome, imported: &[bool]) -> Result<Report, Error> {
    let doubts = [content::doubt(&reading, &outcome), content::unrendered(&reading, &outcome, imported)];
    reading.remarks.extend(doubts.into_iter().flatten());
    let Reading { layers, files, parts, flaws, remarks, form, conf, incomplete, .. } = reading;
    let is_read = |part: usize| parts[part].is_read(imported[part]);
    // A text that cannot be read comes back as it is.
    let may_edit = remarks.iter().all(|remark| remark.finding.severity != Severity::Error);
    if !may_edit {
        outcome = Outcome::default();
    }
    let answered = beside::answered(&layers);
    outcome.notes.retain(|note| !answered.contains(&note.finding.code));
    let findings = pasted(outcome.notes, &parts, &layers);
    let unsure = incomplete || (0..parts.len()).any(|part| is_read(part) && parts[part].template.is_some());
    let mut draft = Draft { call, layers, findings, input_fails: false, output_fails: false, unsure };
    for remark in call.from.iter().chain([&call.to]).filter_map(ReadVersion::remark) {
        draft.findings.add(0, None, remark);
    }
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
        if call.files.encoding(draft.layers.file(layer)).is_utf16() {
            draft.utf16(layer, part.is_some());
        }
    }
    for (_, part) in parts.iter().enumerate().filter(|&(index, part)| part.folder.is_none() && !is_read(index)) {
        let finding =
            Finding::unplaced("file-not-imported", Severity::Info, "No `import` names this file, so it was not read.");
        draft.add(part.layer, 0..0, finding);
    }
    let (from, to) = (call.from.as_ref().map(|from| from.release), call.to.release);
    let imported = imported_keys(&parts, imported);
    let situation = Situation {
        from,
        to,
        plugins: &outcome.plugins,
        lowest_port: outcome.lowest_port,
        listeners: &outcome.listeners,
        imported,
    };
    if may_edit {
        beside::advise(&draft.layers, &situation).into_iter().for_each(|advice| draft.advice(advice));
    }

    let Draft { layers, findings, input_fails, output_fails, unsure, .. } = draft;
    layers.trees().try_for_each(|(_, tree, _)| tree.within_budget())?;
    let missing = |(source, pattern): (usize, String)| {
        let layer = parts[source].layer;
        MissingImport {
            pattern: layers.unmask(layer, &pattern).unwrap_or(pattern),
            file: call.files.name(layers.file(layer)).map(String::from),
        }
    };
    let output_releases = adjust(outcome.output, output_fails, unsure);
    let verdict = output_releases.verdict(to);
    let mut report = Report {
        schema: SCHEMA,
        form: form.unwrap_or(Form::Other),
        from,
        to,
        verdict,
        output: None,
        findings: findings.finish(call.files),
        order: outcome.order.filter(|_| verdict != Verdict::Fails).map(|order| after_repair(order, input_fails)),
        input_releases: adjust(outcome.input, input_fails, unsure),
        output_releases,
        files: Vec::new(),
        missing_imports: outcome.missing_imports.into_iter().map(missing).collect(),
        imports: outcome.file_imports.into_iter().map(missing).collect(),
        edits: Vec::new(),
    };
    if call.task == Task::Migrate {
        let changed = if may_edit { layers.finish(&conf)? } else { Vec::new() };
        for (file, edits, output) in changed.into_iter().rev() {
            match call.files.name(file) {
                Some(name) => report.files.push(ChangedFile { name: name.into(), output }),
                None => (report.edits, report.output) = (edits, Some(output)),
            }
        }
        report.output.get_or_insert_with(|| call.files.document.into());
    }
    Ok(report)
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
fn pasted(notes: Vec<Note>, parts: &[Part], layers: &Layers) -> Findings {
    let layer = |place: &Place| parts[place.source].layer;
    let file = |place: Option<&Place>| place.map_or(0, |place| layers.file(layer(place)));
    let span = |place: Place| layers.pasted(layer(&place), place.span);
    let files = notes.iter().map(|note| file(note.place.as_ref())).collect();
    let finding = |Note { mut finding, place, changes }| {
        if let Some(layer) = place.as_ref().map(layer).filter(|&layer| layers.is_masked(layer)) {
            let texts = [Some(&mut finding.message), finding.plugin.as_mut(), finding.option.as_mut()];
            for text in texts.into_iter().flatten().filter(|text| text.contains(MASK_START)) {
                *text = layers.unmask(layer, text).unwrap_or_default().into();
            }
        }
        if let Some(fix) = &mut finding.fix {
            let own = file(place.as_ref());
            fix.spans = changes.into_iter().filter(|change| file(Some(change)) == own).map(span).collect();
        }
        Finding { span: place.map(span), ..finding }
    };
    Findings::new(notes.into_iter().map(finding).collect(), files)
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
    call: &'a Call<'a>,
    layers: Layers<'a>,
    findings: Findings,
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
        self.findings.add(self.layers.file(layer), Some(self.layers.pasted(layer, span)), finding);
    }

    fn flaw(&mut self, Flaw { layer, repair, grade, applied, part }: Flaw) {
        let span = repair.edits[0].span.clone();
        let severity = if part.is_some() && !applied { Severity::Error } else { Severity::Warning };
        self.input_fails |= part.is_some();
        let finding = Finding::unplaced(repair.code, severity, repair.cause);
        self.offer(Advice { finding, layer, span, edits: repair.edits }, grade, applied);
    }

    /// The bytes are written by [`super::Encoding::encode`], which keeps UTF-16 only after a byte order mark.
    fn utf16(&mut self, layer: usize, is_bare: bool) {
        let applied = self.is_applied(layer, &(0..0), "utf-16", true);
        let (severity, effect) = match is_bare {
            true if applied => (Severity::Warning, "CoreDNS cannot read that, so the output is UTF-8."),
            true => (Severity::Error, "CoreDNS cannot read that: it has to be UTF-8."),
            false => (Severity::Info, "More programs can read it as UTF-8."),
        };
        let message = format!("The file is UTF-16, as `>` writes it in Windows PowerShell. {effect}");
        self.input_fails |= is_bare;
        let fix = (self.call.task == Task::Migrate).then_some(Fix { grade: Grade::Safe, applied, spans: Vec::new() });
        self.add(layer, 0..0, Finding { fix, ..Finding::unplaced("utf-16", severity, message) });
        // An empty edit still lists a further file as changed.
        let keeps = !applied && !self.layers.text(layer).starts_with('\u{feff}');
        self.layers.edit(layer, vec![Edit::insert(0, if keeps { "\u{feff}" } else { "" })]);
    }

    /// Changes outside the Corefile are made only when accepted.
    fn advice(&mut self, advice: Advice) {
        self.unsure |= advice.finding.code == beside::NOT_MOUNTED;
        let applied = self.is_applied(advice.layer, &advice.span, advice.finding.code, false);
        self.offer(advice, Grade::Optional, applied);
    }

    fn offer(&mut self, Advice { mut finding, layer, span, edits }: Advice, grade: Grade, applied: bool) {
        if self.call.task == Task::Migrate && !edits.is_empty() {
            let spans = edits.iter().map(|edit| self.layers.pasted(layer, edit.span.clone())).collect();
            finding.fix = Some(Fix { grade, applied, spans });
            self.layers.edit(layer, if applied { edits } else { Vec::new() });
        }
        self.add(layer, span, finding);
    }

    fn is_applied(&self, layer: usize, span: &Range<usize>, code: &str, by_default: bool) -> bool {
        self.call.consent.applies(
            self.layers.file(layer),
            self.layers.pasted(layer, span.clone()).start,
            code,
            by_default,
        )
    }
}
