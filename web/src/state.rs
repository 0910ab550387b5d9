//! The one state of a playground, and the reducer that changes it.

use std::rc::Rc;

use corefile_migrate::cluster::{Plan, PlanOptions};
use corefile_migrate::{
    Code, Encoding, Error, File, Finding, Grade, Release, Report, Topic, cluster, decode, image, image_in, migrate,
    read_target, read_version,
};

use crate::analysis::{Analysis, Group, Outcome, is_applied};
use crate::examples::Example;
use crate::share;
use crate::work::{Choice, Work, is_reference};

#[derive(Clone, Default)]
pub struct State {
    pub work: Rc<Work>,
    pub outcome: Rc<Outcome>,
    /// The editor holds newer text than `work`: large documents are read only when typing pauses.
    pub stale: bool,
    /// The finding that is marked in the list, the editor and the diff.
    pub focus: Option<Rc<Focus>>,
    /// Why a link or a file could not be opened.
    pub notice: Option<String>,
    /// The groups of findings whose fixes were just switched, so that none jumps away under the pointer.
    pub pinned: Vec<(String, Group)>,
    /// The example whose source release is still in use. A pasted document's own image takes its place.
    example: Option<&'static Example>,
    document_image: Option<String>,
    /// What the last example, file or link took the place of. Undoing in the editor brings all of it back.
    replaced: Option<(Rc<Work>, Option<&'static Example>)>,
}

pub struct Focus {
    pub id: String,
    pub show_in: Pane,
}

/// Where to take the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    /// Leave the keyboard and the page's scroll position alone.
    Stay,
    Editor,
    Findings,
    Diff,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    From,
    To,
}

#[derive(Clone)]
pub enum Action {
    Typing,
    Edit(Rc<str>),
    Load(&'static Example),
    Clear,
    /// Names and bytes of files that were opened or dropped.
    Open(Vec<(String, Vec<u8>)>),
    RemoveFile(String),
    /// A share link, unpacked.
    Follow(String),
    Pick(Side, String),
    PickKubernetes(Side, String),
    /// The image that runs today.
    Image(String),
    Platform(String),
    Swap,
    Deprecations(bool),
    Defaults(bool),
    Choose(String, bool),
    Focus(String, Pane),
    Notice(Option<String>),
}

impl State {
    pub fn new(work: Work) -> Self {
        let mut state = Self::default();
        state.recompute(work, true);
        state
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        self.outcome.analysis()
    }

    pub fn report(&self) -> Option<&Report> {
        self.analysis().map(|analysis| &analysis.report)
    }

    /// The release that a picker stands for, if it can be told.
    pub fn release(&self, side: Side) -> Option<Release> {
        match (side, self.work.from.trim(), self.work.to.trim()) {
            (Side::From, "", _) => self.report()?.from,
            (Side::To, _, "") => Some(Release::LATEST),
            (Side::From, typed, _) => read_version(typed).ok().map(|read| read.release),
            (Side::To, _, typed) => read_target(typed).ok().map(|read| read.release),
        }
    }

    /// The image for the target: in the user's own registry and style if they gave theirs, else the official one.
    pub fn target_image(&self) -> Option<String> {
        let to = self.release(Side::To)?;
        match self.own_image() {
            _ if is_reference(&self.work.to) => Some(self.work.to.trim().into()),
            None if self.external_plugin().is_some() => None,
            None => image::official(to).images.into_iter().next().map(|image| image.reference),
            Some(own) => image::inspect(own, Some(to.version())).ok()?.target,
        }
    }

    /// A plugin in the text that no official image has.
    pub fn external_plugin(&self) -> Option<&str> {
        self.report()?.findings.iter().find(|finding| finding.kind == Code::ExternalPlugin)?.plugin.as_deref()
    }

    /// The image that runs today, as the user or else the document gives it.
    pub fn own_image(&self) -> Option<&str> {
        Some(self.work.image.trim()).filter(|image| !image.is_empty()).or(self.document_image.as_deref())
    }

    pub fn plan(&self) -> Result<Plan, Error> {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let mut options = PlanOptions::default();
        options.platform = self.work.platform.clone();
        options.from_kubernetes = given(&self.work.from_kubernetes);
        options.to_kubernetes = given(&self.work.to_kubernetes);
        options.image = given(&self.work.image);
        options.migration = self.work.options();
        cluster::plan(&self.work.text, &options)
    }

    /// Left alone, the engine adds new defaults where kubeadm would, so the report tells how the switch stands.
    pub fn adds_defaults(&self) -> bool {
        let is_added = |finding: &Finding| finding.topic == Topic::Default && is_applied(finding);
        self.work.defaults.unwrap_or_else(|| self.report().is_some_and(|report| report.findings.iter().any(is_added)))
    }

    /// Whether the user's own text is being migrated from a release that only an example chose.
    pub fn has_examples_release(&self) -> bool {
        let is_replaced = |example: &Example| *self.work.text != *example.text && !self.work.from.is_empty();
        self.report().is_some() && self.example.is_some_and(is_replaced)
    }

    pub fn is_focused(&self, id: &str) -> bool {
        self.focus.as_ref().is_some_and(|focus| focus.id == id)
    }

    #[must_use]
    pub fn apply(mut self, action: Action) -> Self {
        match action {
            Action::Typing => self.stale = true,
            Action::Focus(id, show_in) => self.focus = Some(Rc::new(Focus { id, show_in })),
            Action::Notice(notice) => self.notice = notice,
            action => {
                let mut work = Work::clone(&self.work);
                let before = (!matches!(action, Action::Edit(_))).then(|| (self.work.clone(), self.example));
                self.notice = self.change(&mut work, action).err();
                if self.notice.is_none() {
                    let is_new_text = !Rc::ptr_eq(&work.text, &self.work.text);
                    self.replaced = before.filter(|_| is_new_text).or(self.replaced);
                    self.recompute(work, is_new_text);
                }
            }
        }
        self
    }

    fn change(&mut self, work: &mut Work, action: Action) -> Result<(), String> {
        if !matches!(action, Action::Choose(..)) {
            self.pinned.clear();
        }
        match action {
            Action::Edit(text) => {
                self.stale = false;
                if let Some((undone, example)) = self.replaced.take_if(|(old, _)| !text.is_empty() && old.text == text)
                {
                    self.replaced = Some((self.work.clone(), self.example));
                    (*work, self.example) = (Work::clone(&undone), example);
                }
                work.edit(text);
            }
            Action::Load(example) => {
                *work = example.work();
                self.example = Some(example);
            }
            Action::Clear => work.replace(None, "", Encoding::default()),
            Action::Open(files) => self.open(work, files)?,
            Action::RemoveFile(name) => work.files.retain(|file| file.name != name),
            Action::Follow(link) => {
                *work = share::decode(&link).map_err(|error| error.to_string())?;
                self.example = None;
            }
            Action::Pick(side, typed) => self.pick(work, side, typed),
            Action::PickKubernetes(side, version) => {
                if let Ok(kubernetes) = cluster::read_kubernetes(&version)
                    && kubernetes.known
                {
                    self.pick(work, side, kubernetes.coredns.version().into());
                }
                *if side == Side::From { &mut work.from_kubernetes } else { &mut work.to_kubernetes } = version;
            }
            Action::Image(image) => {
                let read = read_version(&image).ok().filter(|_| is_reference(&image));
                if read.is_some_and(|read| Some(read.release) != self.release(Side::From)) {
                    self.pick(work, Side::From, image.clone());
                }
                work.image = image;
            }
            Action::Platform(platform) => work.platform = platform,
            Action::Swap => {
                work.image.clear();
                let from = self.release(Side::From).filter(|_| work.from.is_empty());
                let from = from.map_or(work.from.clone(), |release| release.version().into());
                let to = if work.to.is_empty() { Release::LATEST.version().into() } else { work.to.clone() };
                (work.from, work.to) = (to, from);
                std::mem::swap(&mut work.from_kubernetes, &mut work.to_kubernetes);
                work.choices.clear();
                self.example = None;
            }
            Action::Deprecations(on) => {
                work.deprecations = on;
                self.forget_optional_choices(work);
            }
            Action::Defaults(on) => {
                work.defaults = Some(on);
                self.forget_optional_choices(work);
            }
            Action::Choose(id, apply) => {
                let group = self.analysis().and_then(|analysis| analysis.finding(&id)).map(Group::of);
                self.pinned.extend(group.map(|group| (id.clone(), group)));
                work.choices.retain(|choice| choice.id != id);
                work.choices.push(Choice::new(id, apply));
            }
            Action::Typing | Action::Focus(..) | Action::Notice(_) => {}
        }
        Ok(())
    }

    fn pick(&mut self, work: &mut Work, side: Side, typed: String) {
        match side {
            Side::From => {
                if is_reference(&typed) {
                    work.image = typed.trim().into();
                }
                (work.from, work.from_kubernetes, self.example) = (typed, String::new(), None);
            }
            Side::To => (work.to, work.to_kubernetes) = (typed, String::new()),
        }
    }

    /// Files that answer the document's imports join it. Otherwise one of them becomes the document.
    fn open(&self, work: &mut Work, files: Vec<(String, Vec<u8>)>) -> Result<(), String> {
        let mut opened = Vec::new();
        for (name, bytes) in files {
            let (text, encoding) = decode(bytes).map_err(|error| format!("{name} was not opened. {error}"))?;
            opened.push((File::new(name, text), encoding));
        }
        let mut joined = work.clone();
        joined.files.retain(|file| opened.iter().all(|(new, _)| new.name != file.name));
        let replaces_one = joined.files.len() < work.files.len();
        joined.files.extend(opened.iter().map(|(file, _)| file.clone()));
        let answers_one = |before: &Report| {
            let after = migrate(&joined.text, &joined.options());
            after.is_ok_and(|after| before.missing_imports.iter().any(|one| !after.missing_imports.contains(one)))
        };
        let named_corefile = opened.iter().position(|(file, _)| file.name.starts_with("Corefile"));
        if named_corefile.is_none() && (replaces_one || self.report().is_some_and(answers_one)) {
            *work = joined;
        } else if !opened.is_empty() {
            let is_manifest = |file: &File| [".yaml", ".yml", ".json"].iter().any(|end| file.name.ends_with(end));
            let main = named_corefile.or_else(|| opened.iter().position(|(file, _)| is_manifest(file)));
            let (main, encoding) = opened.remove(main.unwrap_or(0));
            work.replace(Some(main.name), &main.text, encoding);
            work.files = opened.into_iter().map(|(file, _)| file).collect();
        }
        Ok(())
    }

    fn recompute(&mut self, mut work: Work, is_new_text: bool) {
        if is_new_text {
            self.document_image = work.text.contains("image").then(|| image_in(&work.text)).flatten();
        }
        if let Some(example) = self.example {
            work.from = if self.document_image.is_some() { "" } else { example.from }.into();
        }
        let mut outcome = Outcome::of(&mut work);
        if let (Some(example), Outcome::Refused(_), "") = (self.example, &outcome, &*work.from) {
            work.from = example.from.into();
            outcome = Outcome::of(&mut work);
        }
        self.outcome = outcome.into();
        self.work = work.into();
        self.focus = None;
    }

    fn forget_optional_choices(&self, work: &mut Work) {
        let grade = |id: &str| Some(self.analysis()?.finding(id)?.fix.as_ref()?.grade);
        work.choices.retain(|choice| grade(&choice.id) != Some(Grade::Optional));
    }
}
