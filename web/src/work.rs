//! What the user has entered: all that a link or a reload must bring back.

use std::rc::Rc;

use corefile_migrate::{Code, Encoding, File, Finding, Options, Report};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Work {
    pub text: Rc<str>,
    /// The file that the text was opened from.
    pub name: Option<String>,
    pub encoding: Encoding,
    /// Further files, for the text's imports.
    pub files: Vec<File>,
    /// As typed: a version or an image reference. Empty leaves it to the document's own image.
    pub from: String,
    pub to: String,
    pub deprecations: bool,
    pub defaults: Option<bool>,
    pub choices: Vec<Choice>,
    /// The image that runs today.
    pub image: String,
    pub platform: String,
    pub from_kubernetes: String,
    pub to_kubernetes: String,
}

/// A fix that the user has switched on or off.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub id: String,
    pub apply: bool,
    /// The finding's code and first byte. An id holds a line number, so it cannot outlast typing above it.
    anchor: Option<(Code, usize)>,
}

impl Work {
    pub fn options(&self) -> Options {
        let ids = |apply| {
            let chosen = self.choices.iter().filter(|choice| choice.apply == apply && !choice.id.is_empty());
            chosen.map(|choice| choice.id.clone()).collect()
        };
        let mut options = Options::on(self.to.trim());
        options.from = Some(self.from.trim().to_owned()).filter(|from| !from.is_empty());
        options.deprecations = self.deprecations;
        options.defaults = self.defaults;
        options.accept = ids(true);
        options.skip = ids(false);
        options.name = self.name.clone();
        options.image = Some(self.image.trim().to_owned()).filter(|image| !image.is_empty());
        options.files = self.files.clone();
        options.encoding = self.encoding;
        options
    }

    /// Takes the edited text, and moves the choices along with what they are about.
    pub(crate) fn edit(&mut self, text: Rc<str>) {
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        self.choices.retain_mut(|choice| match &mut choice.anchor {
            Some((_, offset)) if *offset >= old.len() - tail => {
                *offset = *offset + new.len() - old.len();
                true
            }
            Some((_, offset)) => *offset < head,
            None => true,
        });
        // Mostly new text is another document, to which what was known of the last does not apply.
        if (head + tail) * 2 < new.len().min(old.len()) {
            (self.name, self.encoding, self.platform) = Default::default();
        }
        self.text = text;
    }

    pub(crate) fn replace(&mut self, name: Option<String>, text: &str, encoding: Encoding) {
        (self.name, self.text, self.encoding) = (name, text.into(), encoding);
        (self.files, self.choices, self.platform) = Default::default();
    }

    /// Gives each choice the id that its finding has in `report`. Returns whether any id changed.
    pub(crate) fn follow(&mut self, report: &Report) -> bool {
        let mut changed = false;
        for choice in &mut self.choices {
            let same_id = report.findings.iter().find(|finding| finding.id == choice.id);
            choice.anchor = choice.anchor.or(same_id.and_then(anchor));
            let moved = || report.findings.iter().find(|finding| anchor(finding) == choice.anchor);
            let found =
                same_id.filter(|finding| anchor(finding) == choice.anchor).or_else(|| choice.anchor.and(moved()));
            // While its finding is gone, a choice sleeps: its old id could select another.
            let id = found.filter(|finding| finding.fix.is_some()).map_or("", |finding| &finding.id);
            changed |= id != choice.id;
            choice.id = id.into();
        }
        changed
    }
}

impl Choice {
    pub fn new(id: impl Into<String>, apply: bool) -> Self {
        Self { id: id.into(), apply, anchor: None }
    }
}

fn anchor(finding: &Finding) -> Option<(Code, usize)> {
    Some((finding.kind, finding.span.as_ref().filter(|_| finding.file.is_none())?.start))
}

/// Whether a picker's text is an image reference rather than a bare version.
pub fn is_reference(text: &str) -> bool {
    text.contains(['/', ':', '@'])
}
