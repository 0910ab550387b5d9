//! How each action changes the state.

use std::rc::Rc;

use corefile_migrate::Query;
use corefile_syntax::Position;

use crate::action::{Action, Change, Edit, Pane};
use crate::analysis::{Outcome, Planned};
use crate::blanking::blank;
use crate::choices::offset_of;
use crate::controls::Control;
use crate::later::Loading;
use crate::state::{Focus, State};
use crate::trial::Trial;
use crate::undo::{Run, Undo};
use crate::work::{FileIndex, Work};
use crate::{change, sections};

impl State {
    #[must_use]
    pub fn apply(mut self, action: impl Into<Action>) -> Self {
        match action.into() {
            Action::Change(change) => self.change(change),
            Action::Undo => self.undo.back(&self.work).into_iter().for_each(|work| self.go_back_to(work)),
            Action::Redo => self.undo.forward(&self.work).into_iter().for_each(|work| self.go_back_to(work)),
            Action::ForgetUndo => self.undo = Undo::default(),
            Action::Typing => self.stale = true,
            Action::Pause => self.catch_up(),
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
        if let Some(later) = self.later() {
            later.run(|| self.make_what_is_on_show());
        }
        self
    }

    fn make_what_is_on_show(&mut self) {
        if self.plan.is_none() && (self.is_for_cluster() || self.controls.is_on(Control::Platform)) {
            self.plan = Some(Planned::new(&self.work, &self.outcome).into());
        }
        if self.blanked.is_none() && self.controls.is_on(Control::Share) {
            self.blanked = Some(blank(&self.work).into());
        }
        if self.trial.result.is_none() && self.controls.is_on(Control::Trial) {
            self.trial.result = self.analysis().map(|analysis| self.trial.run(&self.work.text, analysis).into());
        }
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
        // Leave to share secrets was given for the last document.
        if matches!(
            change,
            Change::Edit(_, Edit::Replace) | Change::Load(_) | Change::Follow(_) | Change::Open(_) | Change::Clear
        ) {
            self.controls.unset(Control::KeepsSecrets);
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

    /// Shows the file that differs, so that no undo goes unseen.
    fn go_back_to(&mut self, work: Rc<Work>) {
        let further = (0..work.files.len().min(self.work.files.len())).map(Some);
        let changed = [None].into_iter().chain(further).find(|&file| work.text_of(file) != self.work.text_of(file));
        self.shown_file = changed.unwrap_or(self.shown_file);
        self.take_up(work, false);
    }

    fn take_up(&mut self, work: Rc<Work>, is_typed: bool) {
        self.outcome = Outcome::of(&work).into();
        self.shown_file = self.shown_file.filter(|&index| index < work.files.len());
        (self.focus, self.copied, self.pinned, self.blanked) = Default::default();
        self.work = work;
        self.lags = true;
        if !is_typed {
            self.catch_up();
        }
    }

    fn catch_up(&mut self) {
        if std::mem::take(&mut self.lags) {
            (self.plan, self.trial.result) = (None, None);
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
