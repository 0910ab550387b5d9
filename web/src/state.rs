//! The one state of a playground, and the reducer that changes it.

use std::ops::Range;
use std::rc::Rc;

use corefile_migrate::cluster::Move;
use corefile_migrate::{Error, Query, Release, Report, Section, read_target, read_version};
use corefile_syntax::Position;

use crate::action::{Action, Change, Edit, Pane, Side};
use crate::analysis::{Analysis, Outcome, Planned};
use crate::blanking::{Blanked, blank};
use crate::choices::offset_of;
use crate::controls::{Control, Controls};
use crate::examples::EXAMPLES;
use crate::later::{Later, Loading};
use crate::trial::Trial;
use crate::undo::{Run, Undo};
use crate::work::{FileIndex, Work};
use crate::{change, sections};

#[derive(Clone, Default)]
pub struct State {
    pub work: Rc<Work>,
    pub outcome: Rc<Outcome>,
    /// What the platform will do. It is made only where it is needed, and while the user types it is that of the last pause.
    pub plan: Option<Rc<Result<Planned, Error>>>,
    pub undo: Undo,
    /// The editor holds newer text than `work`: large documents are read only when typing pauses.
    pub stale: bool,
    pub shown_file: FileIndex,
    pub focus: Option<Rc<Focus>>,
    pub controls: Controls,
    pub trial: Trial,
    pub history_filter: String,
    /// The work without its secrets, while the user is sharing it.
    pub blanked: Option<Rc<Blanked>>,
    /// The last link that was packed, and the work in it.
    pub link: Option<(Rc<Work>, Rc<str>)>,
    pub copied: Option<(String, bool)>,
    /// Why a link or a file could not be opened.
    pub notice: Option<String>,
    /// The sections of findings whose fixes were just switched, so that none jumps away under the pointer.
    pub pinned: Vec<(String, Section)>,
    pub loading: Loading,
}

/// What is marked in the report, the editor and the diff.
pub struct Focus {
    /// Empty where no finding is meant.
    pub id: String,
    /// In the file that the editor shows.
    pub span: Option<Range<usize>>,
    pub show_in: Pane,
}

impl State {
    pub fn new(work: Work) -> Self {
        Self { outcome: Outcome::of(&work).into(), work: work.into(), ..Self::default() }
    }

    #[must_use]
    pub fn apply(mut self, action: impl Into<Action>) -> Self {
        match action.into() {
            Action::Change(change) => self.change(change),
            Action::Undo => self.undo.back(&self.work).into_iter().for_each(|work| self.take_up(work, false)),
            Action::Redo => self.undo.forward(&self.work).into_iter().for_each(|work| self.take_up(work, false)),
            Action::Typing => self.stale = true,
            Action::Pause => self.plan = None,
            Action::ShowFile(file) => (self.shown_file, self.focus) = (file, None),
            Action::Focus(id, show_in) => self.focus_on(id, show_in),
            Action::GoToLine(file, line) => self.go_to_line(file, line),
            Action::Set(control, value) => self.controls.set(control, value),
            Action::TryName(name) => self.trial.type_name(name),
            Action::TryType(record_type) => self.trial.pick_type(record_type),
            Action::Try(query) => self.try_query(query),
            Action::FilterHistory(filter) => self.history_filter = filter,
            Action::Packed(work, link) => self.link = Some((work, link)),
            Action::Copied(answer) => self.copied = answer,
            Action::Notice(notice) => self.notice = notice,
            Action::Loaded(later) => self.loading = later.map_or(Loading::Failed, Loading::Done),
            Action::LoadAgain => self.loading = Loading::NotYet,
        }
        if let (None, Some(later)) = (&self.plan, self.later())
            && (self.is_for_cluster() || self.controls.is_on(Control::Platform))
        {
            self.plan = Some(later.run(|| Planned::new(&self.work, &self.outcome).into()));
        }
        if let (None, Some(later), true) = (&self.blanked, self.later(), self.controls.is_on(Control::Share)) {
            self.blanked = Some(later.run(|| blank(&self.work).into()));
        }
        self
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        self.outcome.analysis()
    }

    pub fn report(&self) -> Option<&Report> {
        self.analysis().map(|analysis| &analysis.report)
    }

    pub fn settled(&self) -> Option<&Move> {
        self.outcome.settled()
    }

    /// The release that a picker stands for, if it can be told.
    pub fn release(&self, side: Side) -> Option<Release> {
        match (side, self.settled()) {
            (Side::From, Some(settled)) => settled.from,
            (Side::To, Some(settled)) => Some(settled.to),
            (Side::From, None) => {
                read_version(&self.work.from).ok().filter(|read| read.asked.is_none()).map(|read| read.release)
            }
            (Side::To, None) if self.work.to.trim().is_empty() => Some(Release::LATEST),
            (Side::To, None) => {
                read_target(&self.work.to).ok().filter(|read| read.asked.is_none()).map(|read| read.release)
            }
        }
    }

    pub fn later(&self) -> Option<Later> {
        if let Loading::Done(later) = self.loading { Some(later) } else { None }
    }

    /// Whether what a platform does to the file belongs in the report.
    pub fn is_for_cluster(&self) -> bool {
        let Work { platform, from_kubernetes, to_kubernetes, .. } = &*self.work;
        let is_named = [platform, from_kubernetes, to_kubernetes].iter().any(|given| !given.is_empty());
        self.report().is_some_and(|report| is_named || report.is_for_cluster)
    }

    /// Whether the report is not whole until the later code has made a plan. A test holds that the opening one is.
    pub fn awaits_plan(&self) -> bool {
        self.plan.is_none() && self.is_for_cluster() && *self.work != EXAMPLES[0].work()
    }

    /// What a share link holds: the work without its secrets, unless the user keeps them.
    pub fn shared(&self) -> Option<&Rc<Work>> {
        let blanked = self.blanked.as_ref()?;
        Some(if self.controls.is_on(Control::KeepsSecrets) { &self.work } else { &blanked.work })
    }

    pub fn is_focused(&self, id: &str) -> bool {
        self.focus.as_ref().is_some_and(|focus| focus.id == id)
    }

    fn change(&mut self, change: Change) {
        let run = match &change {
            Change::Edit(_, Edit::First | Edit::Further) => Some(Run::Text),
            Change::Image(_) => Some(Run::Image),
            Change::Pick(side, _) => Some(Run::Release(*side)),
            _ => None,
        };
        let (mut pinned, mut shown_file) = (Vec::new(), self.shown_file);
        match &change {
            Change::Edit(_, kind) => {
                self.stale = false;
                if *kind == Edit::First {
                    self.undo.end_run();
                }
            }
            Change::Choose(id, _) => pinned = sections::pinned_with(self, id),
            Change::NewFile => shown_file = Some(self.work.files.len()),
            Change::Load(_) | Change::Follow(_) | Change::Open(_) | Change::RemoveFile(_) | Change::MakeMain(_) => {
                shown_file = None
            }
            _ => {}
        }
        let mut work = Work::clone(&self.work);
        match change::make(change, &mut work, self) {
            Err(why) => self.notice = Some(why),
            Ok(notice) if work == *self.work => self.notice = notice,
            Ok(notice) => {
                self.undo.record(self.work.clone(), run);
                self.take_up(work.into(), run == Some(Run::Text));
                (self.notice, self.pinned) = (notice, pinned);
                self.shown_file = shown_file.filter(|&index| index < self.work.files.len());
            }
        }
    }

    fn take_up(&mut self, work: Rc<Work>, is_typed: bool) {
        self.outcome = Outcome::of(&work).into();
        self.shown_file = self.shown_file.filter(|&index| index < work.files.len());
        (self.focus, self.copied, self.pinned, self.blanked) = Default::default();
        self.work = work;
        if !is_typed {
            self.plan = None;
        }
    }

    fn focus_on(&mut self, id: String, show_in: Pane) {
        let outcome = self.outcome.clone();
        let mut span = None;
        if let Some(analysis) = outcome.analysis()
            && let Some(finding) = analysis.finding(&id)
        {
            let file = analysis.file_index(finding.file.as_deref());
            if show_in == Pane::Editor {
                self.shown_file = file;
            }
            span = finding.span.clone().filter(|_| file == self.shown_file);
            let document = analysis.documents.iter().position(|document| document.file == file);
            self.controls.set(Control::Document, document.unwrap_or(0));
            self.controls.unset(Control::DiffPage);
            if show_in == Pane::Diff && self.controls.number(Control::View) == sections::WHOLE_FILE {
                self.controls.unset(Control::View);
            }
            for (control, value) in sections::controls_showing(self, finding) {
                self.controls.set(control, value);
            }
        }
        self.focus = Some(Rc::new(Focus { id, span, show_in }));
    }

    fn go_to_line(&mut self, file: FileIndex, line: u32) {
        let text = self.work.text_of(file);
        let span = offset_of(text, Position { line, column: 1 }).map(|start| {
            let line = text[start..].lines().next().unwrap_or_default();
            start + line.len() - line.trim_start().len()..start + line.len()
        });
        (self.shown_file, self.focus) = (file, Some(Rc::new(Focus { id: String::new(), span, show_in: Pane::Editor })));
    }

    fn try_query(&mut self, query: Rc<Query>) {
        self.trial = Trial::of(query);
        self.controls.set(Control::Trial, 1);
        self.focus = Some(Rc::new(Focus { id: String::new(), span: None, show_in: Pane::Trial }));
    }
}
