//! Takes the pasted files apart, down to the bare texts that the engine reads.

use std::ops::Range;

use index_vec::IndexVec;

use super::consent::Consent;
use super::form::Form;
use super::helm;
use super::holders::{Held, LOOKED_FOR, holders, role_of};
use super::layers::{Layers, Link, held_text};
use super::limit::MAX_INPUT_BYTES;
use super::map::Derived;
use super::paste::{self, Repair, Search};
use super::syntax::{Syntax, described, here_documents, is_script, syntax_of};
use super::template::{Branches, Masked, mask};
use super::text::contains_any;
use super::workload::{self, ConfFiles};
use super::wrapper::{self, WRAPPERS};
use super::yaml::{Kind, Tree};
use crate::catalog::{Code, Grade, MASK_START};
use crate::error::Error;
use crate::finding::{Finding, Severity};
use crate::model::{Build, Role, Source, SourceId};

/// How deep documents may stand in the strings of other documents.
const MAX_DOCUMENT_DEPTH: usize = 4;

/// The endings of files that a template language reads, whether or not they have a tag yet.
const TEMPLATE_ENDINGS: &[&str] = &[".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".gotmpl"];

pub struct Reading<'a> {
    pub consent: Consent<'a>,
    pub layers: Layers<'a>,
    /// The layer of each file, and its part if it is bare.
    pub files: Vec<(usize, Option<usize>)>,
    pub parts: Vec<Part>,
    pub flaws: Vec<Flaw>,
    pub remarks: Vec<Remark>,
    pub form: Option<Form>,
    /// The files that containers pass to `-conf`.
    pub conf: ConfFiles,
    /// Some of the text could not be read, so no verdict on it is sure.
    pub incomplete: bool,
    /// The bytes of all Helm values once rendered.
    rendered: usize,
}

/// A text for the engine: a Corefile, or a file that one may import.
pub struct Part {
    pub layer: usize,
    pub role: Role,
    /// Its key, or the name of a bare file.
    pub name: String,
    /// None for a bare file.
    pub folder: Option<Folder>,
    pub conditional: bool,
    /// Its first template tag.
    pub template: Option<Range<usize>>,
    /// Its file is a template in a language that fills in `{{ }}`.
    pub templated: bool,
}

impl Part {
    pub fn is_read(&self, imported: bool) -> bool {
        imported || self.role != Role::Other
    }
}

/// The keys of one ConfigMap, which become files side by side.
#[derive(Clone, PartialEq, Eq)]
pub struct Folder {
    pub id: (usize, usize),
    pub name: String,
}

/// A repair of the text as pasted.
pub struct Flaw {
    pub layer: usize,
    pub repair: Repair,
    pub grade: Grade,
    pub applied: bool,
    /// The part that CoreDNS would misread for it; none if only another program reads these bytes.
    pub part: Option<usize>,
}

/// A finding at some bytes of a layer.
pub struct Remark {
    pub finding: Finding,
    pub layer: usize,
    pub span: Range<usize>,
}

/// The file that a text comes from.
#[derive(Clone, Copy)]
struct Origin<'a> {
    name: &'a str,
    role: Role,
    /// Whether a wrapper that holds nothing else may be taken off unasked.
    may_strip: bool,
}

impl<'a> Reading<'a> {
    pub fn new(consent: Consent<'a>) -> Result<Self, Error> {
        let (text, options) = (consent.files.document, consent.files.options);
        let further: usize = options.files.iter().map(|file| file.text.len()).sum();
        if text.len().max(further) > MAX_INPUT_BYTES {
            return Err(Error::new("The input is larger than the limit of 10 MiB."));
        }
        let (layers, files, parts, flaws, remarks, form, conf) = Default::default();
        let mut reading =
            Self { consent, layers, files, parts, flaws, remarks, form, conf, incomplete: false, rendered: 0 };
        let name = options.name.as_deref().unwrap_or_default();
        let role = if name.ends_with(".override") { Role::Directives } else { Role::Corefile };
        reading.file(0, name, text, role)?;
        let form = reading.form;
        for (index, file) in options.files.iter().enumerate().filter(|(_, file)| file.name != name) {
            reading.file(index + 1, &file.name, &file.text, Role::Other)?;
        }
        if reading.parts.iter().all(|part| part.role == Role::Other) && reading.remarks.is_empty() {
            let message = match is_script(text) {
                true => {
                    "This is a script, and no here-document in it holds a Corefile. Give the Corefile itself.".into()
                }
                false => format!("This is YAML or JSON, but it holds no Corefile. What was looked for: {LOOKED_FOR}."),
            };
            reading.remark(0, 0..0, Finding::unplaced(Code::NoCorefile, Severity::Error, message));
        }
        reading.form = form;
        Ok(reading)
    }

    /// The parts as the model takes them, each with the build that runs it.
    pub fn sources(&self, builds: &[Build]) -> IndexVec<SourceId, Source<'_>> {
        let source = |(part, build): (&Part, &Build)| {
            let &Part { layer, role, conditional, templated, .. } = part;
            Source { text: self.layers.text(layer), role, conditional, templated, build: build.clone() }
        };
        self.parts.iter().zip(builds).map(source).collect()
    }

    pub fn remark(&mut self, layer: usize, span: Range<usize>, finding: Finding) {
        self.remarks.push(Remark { finding, layer, span });
    }

    fn file(&mut self, file: usize, name: &str, text: &'a str, role: Role) -> Result<(), Error> {
        let (first_flaw, first_part) = (self.flaws.len(), self.parts.len());
        let outermost = self.layers.add_file(file, text);
        let layer = self.repair(outermost, &[paste::carriage_returns], None, true);
        let line_ends = first_flaw..self.flaws.len();
        self.unwrap(layer, WRAPPERS, &Origin { name, role, may_strip: !self.consent.in_place() })?;
        let bare = self.bare_part(first_part);
        for flaw in &mut self.flaws[line_ends] {
            flaw.part = bare;
            if bare.is_none() && self.consent.in_place() {
                flaw.applied = self.consent.applies(file, flaw.repair.edits[0].span.start, flaw.repair.code, false);
            }
        }
        self.files.push((outermost, bare));

        let has_tags = self.parts[first_part..].iter().any(|part| part.template.is_some())
            || self.layers.trees_from(outermost).any(|(_, tree, _)| tree.templated);
        let templated =
            has_tags && contains_any(text, &["{{", "{%"]) || TEMPLATE_ENDINGS.iter().any(|end| name.ends_with(end));
        self.parts[first_part..].iter_mut().for_each(|part| part.templated = templated);
        Ok(())
    }

    /// The first part from this one on that CoreDNS would read straight from the file.
    fn bare_part(&self, first: usize) -> Option<usize> {
        (first..self.parts.len()).find(|&part| self.parts[part].folder.is_none())
    }

    /// Reads what is left once the wrappers are off, or else each text inside them where it stands.
    fn unwrap(&mut self, layer: usize, searches: &[wrapper::Search], origin: &Origin) -> Result<(), Error> {
        let Some((search, inner_searches)) = searches.split_first() else { return self.document(layer, origin) };
        let Some(wrapper) = search(self.layers.text(layer)) else { return self.unwrap(layer, inner_searches, origin) };
        let first_part = self.parts.len();
        let applied = self.applies(layer, &wrapper.repair, wrapper.is_spare && origin.may_strip);
        let text = self.layers.text(layer);
        let insides: Vec<Derived> = match applied {
            true => vec![Derived::edited(text, &wrapper.repair.edits)],
            false => wrapper.contents.into_iter().map(|span| Derived::whole(text, span)).collect(),
        };
        for inside in insides {
            let inner = self.layers.add(layer, Link::Verbatim, inside);
            self.unwrap(inner, inner_searches, &Origin { may_strip: origin.may_strip && applied, ..*origin })?;
        }
        let grade = if wrapper.is_spare { Grade::Safe } else { Grade::Manual };
        self.flaws.push(Flaw { layer, repair: wrapper.repair, grade, applied, part: self.bare_part(first_part) });
        Ok(())
    }

    fn document(&mut self, layer: usize, origin: &Origin) -> Result<(), Error> {
        let syntax = syntax_of(self.layers.text(layer));
        match syntax {
            Syntax::Corefile => {
                self.form = Some(Form::Corefile);
                self.part(layer, origin.role, origin.name, None);
            }
            Syntax::Described | Syntax::HereDocuments => {
                let text = self.layers.text(layer).to_owned();
                let (keys, form) = match syntax {
                    Syntax::Described => (described(&text), Form::KubectlDescribe),
                    _ => (here_documents(&text), Form::HereDocument),
                };
                let known = self.parts.len();
                for key in keys {
                    let folder = Folder { id: (layer, 0), name: key.config_map.into() };
                    let inner = self.layers.add(layer, Link::Verbatim, Derived::whole(&text, key.value));
                    match syntax_of(self.layers.text(inner)) {
                        Syntax::Yaml if syntax == Syntax::HereDocuments => self.yaml(inner, 1)?,
                        _ => self.part(inner, role_of(key.key, key.config_map), key.key, Some(folder)),
                    }
                }
                if self.parts.len() > known {
                    self.form = Some(form);
                }
            }
            Syntax::Yaml => {
                let layer = self.repair(layer, paste::IN_YAML, None, !self.consent.in_place());
                self.yaml(layer, 0)?;
            }
        }
        Ok(())
    }

    fn yaml(&mut self, layer: usize, depth: usize) -> Result<(), Error> {
        let text = self.layers.text(layer);
        let tree = Tree::parse(text)?;
        workload::conf_files(&tree, text, &mut self.conf);
        let mut found = Vec::new();
        for holder in holders(&tree, text, &self.conf) {
            let derived = held_text(holder.node, holder.held);
            self.rendered += if holder.held == Held::Servers { derived.text.len() } else { 0 };
            if self.rendered > MAX_INPUT_BYTES {
                return Err(Error::new("The document's YAML aliases expand past the limit of 10 MiB."));
            }
            if !matches!(holder.held, Held::Text(Role::Other) | Held::Document) {
                self.form.get_or_insert(holder.form);
            }
            let written = &text[holder.node.span()];
            if holder.held == Held::Text(Role::Corefile) && holder.node.kind() == Kind::Plain && written.contains('\n')
            {
                let message = "Without `|` after the key, YAML joins these lines into one. Add it.";
                let finding = Finding::unplaced(Code::LinesJoined, Severity::Warning, message);
                self.remarks.push(Remark { finding, layer, span: holder.node.span() });
            }
            if holder.held == Held::Servers {
                self.remarks.extend(helm::doubts(holder.node).map(|(span, finding)| Remark { finding, layer, span }));
            }
            let folder = Folder { id: (layer, holder.folder.0), name: holder.folder.1.into() };
            found.push((holder.node.id, holder.held, derived, holder.key.to_owned(), folder));
        }
        tree.within_budget()?;
        for (offset, cause) in &tree.broken {
            self.remark(layer, *offset..*offset, broken(cause, tree.templated));
            self.incomplete = true;
        }
        let (usable, templated) = (tree.broken.is_empty() || tree.templated, tree.templated);
        self.layers.set_tree(layer, tree);
        for (index, (node, held, derived, key, folder)) in found.into_iter().enumerate().filter(|_| usable) {
            let is_empty = derived.text.is_empty();
            let inner = self.layers.add(layer, Link::Held { index, node, held }, derived);
            match held {
                Held::Document if depth < MAX_DOCUMENT_DEPTH => self.yaml(inner, depth + 1)?,
                Held::Document => {
                    let message = "This document stands too deep inside others, so it was neither checked nor changed. \
                                   Give it on its own.";
                    self.remark(inner, 0..0, Finding::unplaced(Code::CheckIncomplete, Severity::Warning, message));
                    self.incomplete = true;
                }
                Held::Servers => self.part(inner, Role::Corefile, &key, Some(folder)),
                Held::Text(role) => self.part(inner, role, &key, Some(folder)),
            }
            // A tag on the line of the key fills it.
            if let Some(part) = self.parts.last_mut().filter(|part| part.layer == inner && is_empty && templated) {
                part.template = Some(0..0);
            }
        }
        Ok(())
    }

    fn part(&mut self, layer: usize, role: Role, name: &str, folder: Option<Folder>) {
        let mut layer = self.repair(layer, paste::INSIDE, Some(self.parts.len()), true);
        let (mut conditional, mut template) = (false, None);
        if let Some(masked) = self.mask(layer, role != Role::Other) {
            let first = masked.derived.text.find(MASK_START).unwrap_or_default();
            (conditional, template) = (masked.conditional, Some(first..first + MASK_START.len_utf8()));
            layer = self.layers.add(layer, Link::Masked(masked.masks), masked.derived);
        }
        self.parts.push(Part { layer, role, name: name.into(), folder, conditional, template, templated: false });
    }

    /// Branches that each open a brace are sound once rendered, so what does not parse is no syntax error.
    fn mask(&mut self, layer: usize, is_read: bool) -> Option<Masked> {
        let text = self.layers.text(layer);
        let all = mask(text, Branches::All)?;
        if let Some(offset) = all.unread_from.filter(|_| is_read) {
            let message = "From here on the template's tags are too long, or too many are never closed, to be told from \
                           the Corefile, so it was neither checked nor changed. Render it and give the result.";
            self.remark(layer, offset..offset, Finding::unplaced(Code::TemplateUnreadable, Severity::Warning, message));
            return Some(Masked { derived: Derived::default(), ..all });
        }
        if !is_read || !all.conditional || balances(&all.derived.text) {
            return Some(all);
        }
        let span = all.masks[0].span.clone();
        let (masked, result) = match mask(text, Branches::First).filter(|first| balances(&first.derived.text)) {
            Some(first) => (first, "its `else` branches were"),
            None => (Masked { derived: Derived::default(), ..all }, "it was"),
        };
        let message = format!(
            "The braces of this template do not balance with all its branches read together, so {result} neither \
             checked nor changed. Render the template and give the result."
        );
        self.remark(layer, span, Finding::unplaced(Code::TemplateUnreadable, Severity::Warning, message));
        Some(masked)
    }

    /// The layer that is left after all repairs. The text is read repaired, and written so only if the fix is applied.
    fn repair(&mut self, mut layer: usize, searches: &[Search], part: Option<usize>, by_default: bool) -> usize {
        for search in searches {
            if let Some(repair) = search(self.layers.text(layer)) {
                let repaired = Derived::edited(self.layers.text(layer), &repair.edits);
                let applied = self.applies(layer, &repair, by_default);
                self.flaws.push(Flaw { layer, repair, grade: Grade::Safe, applied, part });
                layer = self.layers.add(layer, Link::Verbatim, repaired);
            }
        }
        layer
    }

    fn applies(&self, layer: usize, repair: &Repair, by_default: bool) -> bool {
        let offset = self.layers.pasted(layer, repair.edits[0].span.clone()).start;
        self.consent.applies(self.layers.file(layer), offset, repair.code, by_default)
    }
}

fn balances(text: &str) -> bool {
    let words = corefile_syntax::words(text, 0);
    let count = |brace: &str| words.iter().filter(|word| word.is(brace)).count();
    count("{") == count("}")
}

fn broken(cause: &str, templated: bool) -> Finding {
    if templated {
        let message = format!(
            "This document cannot be read before its template is rendered ({cause}), so it was neither checked nor \
             changed. If it holds a Corefile, render it and give the result."
        );
        return Finding::unplaced(Code::TemplateUnreadable, Severity::Warning, message);
    }
    let message =
        format!("This is not valid YAML or JSON: {cause}. Correct it here or just above, or give the Corefile alone.");
    Finding::unplaced(Code::YamlSyntax, Severity::Error, message)
}
