//! What each change makes of the work.

use std::rc::Rc;

use corefile_migrate::{Code, MissingImport, Release, Topic};

use crate::action::{Change, Edit, Side};
use crate::analysis::{Outcome, is_applied, with_names};
use crate::choices::{self, Choice};
use crate::state::State;
use crate::work::{Work, is_reference};
use crate::{files, share};

/// Gives a notice for the user, if there is one. After an error `work` must not be used.
pub(crate) fn make(change: Change, work: &mut Work, state: &State) -> Result<Option<String>, String> {
    match change {
        Change::Edit(text, kind) => edit(work, text, kind, state),
        Change::Load(example) => *work = example.work(),
        Change::Clear => {
            (work.text, work.files) = Default::default();
            work.forget_document();
        }
        Change::Open(given) => {
            let skipped = files::open(work, given, &imports(work))?;
            if !skipped.is_empty() {
                return Ok(Some(format!(
                    "Not opened, as it is not text in UTF-8 or UTF-16: `{}`.",
                    skipped.join("`, `")
                )));
            }
        }
        Change::NewFile => files::add(work, state.report().and_then(|report| report.missing_imports.first()))?,
        Change::RenameFile(file, path) => files::rename(work, file, &path)?,
        Change::RemoveFile(index) => {
            let removed = work.files.remove(index);
            work.choices.retain(|choice| !choice.is_in(Some(&removed.name)));
        }
        Change::MakeMain(index) => files::make_main(work, index),
        Change::Follow(link) => *work = share::decode(&link).map_err(|error| error.to_string())?,
        Change::Pick(side, typed) => pick(work, side, typed, String::new()),
        Change::PickKubernetes(side, version) => pick(work, side, String::new(), version),
        Change::Image(image) => {
            // Both name the image that runs today.
            if is_reference(&work.from) {
                work.from.clear();
            }
            work.image = image;
        }
        Change::Platform(platform) => (work.platform, work.platform_is_assumed) = (platform, false),
        Change::Swap => swap(work, state),
        Change::Deprecations(on) => {
            work.deprecations = on;
            withdraw_unless(on, Topic::Deprecation, work);
        }
        Change::Defaults(on) => {
            withdraw_unless(on, Topic::Default, work);
            // Left to the engine, they may be on already. Asking for them all would then add others.
            work.defaults = None;
            if !on || !adds_defaults(work, &Outcome::of(work)) {
                work.defaults = Some(on);
            }
        }
        Change::Choose(id, apply) => {
            let id = with_names(&id, state.analysis().map_or(&[], |analysis| analysis.files()), &work.files);
            work.choices.retain(|choice| choice.id != id);
            work.choices.push(Choice { id, apply });
        }
    }
    Ok(None)
}

/// Left alone, the engine adds new defaults where kubeadm would, so the report tells how the switch stands.
pub fn adds_defaults(work: &Work, outcome: &Outcome) -> bool {
    let mut findings = outcome.analysis().into_iter().flat_map(|analysis| &analysis.report.findings);
    work.defaults.unwrap_or_else(|| findings.any(|finding| finding.topic == Topic::Default && is_applied(finding)))
}

/// Whatever the releases, which may be ones that no report can be made for.
fn imports(work: &Work) -> Vec<MissingImport> {
    let latest = Work { from: Release::LATEST.version().into(), files: work.files.clone(), ..Work::default() };
    let outcome = Outcome::of(&Work { text: work.text.clone(), name: work.name.clone(), ..latest });
    outcome.analysis().map(|analysis| analysis.report.imports.clone()).unwrap_or_default()
}

fn edit(work: &mut Work, text: Rc<str>, kind: Edit, state: &State) {
    let (file, before) = (state.shown_file, &state.work);
    let (old, name) = (before.text_of(file), before.name_in_ids(file));
    if *text == *old {
        return;
    }
    let change = choices::Change::new(old, &text);
    let is_another = kind == Edit::Replace || change.is_mostly_new();
    if is_another && file.is_none() {
        work.forget_document();
    }
    work.choices.retain_mut(|choice| {
        if !choice.is_in(name) {
            return true;
        }
        let finding = state.analysis().and_then(|it| it.finding(&with_names(&choice.id, &before.files, it.files())));
        let is_consent = choice.apply;
        !is_another && choice.carry(old, &text, |offset| change.follow(offset, finding, is_consent))
    });
    work.set_text(file, text);
}

/// A side is given by a release or by a Kubernetes version, never by both.
fn pick(work: &mut Work, side: Side, typed: String, kubernetes: String) {
    match side {
        Side::From => {
            if is_reference(&typed) {
                work.image.clear();
            }
            (work.from, work.from_kubernetes, work.from_is_assumed) = (typed, kubernetes, false);
        }
        Side::To => (work.to, work.to_kubernetes) = (typed, kubernetes),
    }
}

fn swap(work: &mut Work, state: &State) {
    let version = |release: Option<Release>| release.map(|release| release.version().into());
    let from = version(state.release(Side::From)).filter(|_| work.from.is_empty() || work.from_is_assumed);
    let to = version(state.release(Side::To)).filter(|_| work.to.is_empty());
    (work.from, work.to) = (to.unwrap_or(work.to.clone()), from.unwrap_or(work.from.clone()));
    std::mem::swap(&mut work.from_kubernetes, &mut work.to_kubernetes);
    (work.from_is_assumed, work.image, work.choices) = Default::default();
}

/// Turning a switch off also turns off those of its own fixes that were accepted one by one.
fn withdraw_unless(on: bool, topic: Topic, work: &mut Work) {
    let is_own = |choice: &Choice| Code::named(choice.code()).is_some_and(|code| code.topic() == topic);
    work.choices.retain(|choice| on || !choice.apply || !is_own(choice));
}
