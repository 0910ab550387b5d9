//! The ways to take the result away.

use std::rc::Rc;

use corefile_migrate::Verdict;
use yew::prelude::*;

use super::app::App;
use super::result::shown_document;
use super::share;
use super::widgets::{button, copy_button, opener, paragraph, unseen, when_loaded};
use crate::controls::Control;
use crate::export;
use crate::files::base_name;
use crate::later::Later;
use crate::state::State;

pub fn view(app: &App) -> Html {
    let Some(analysis) = app.state.analysis().filter(|_| app.shows("output")) else { return Html::default() };
    let (work, document) = (&app.state.work, &analysis.documents[shown_document(app, analysis)]);
    let output = document.diff.new.text.clone();
    let download = {
        let (app, output, name) = (app.clone(), output.clone(), base_name(&document.name).to_owned());
        let encoding = document.file.map_or(work.encoding, |index| work.files[index].encoding);
        move |_| app.host().download(&name, &encoding.encode(&output))
    };
    let copy = if analysis.report.verdict == Verdict::Fails { "Copy anyway" } else { "Copy" };
    html! {
        <>
            <div class="actions">
                <span>{if analysis.documents.len() > 1 { &document.name } else { "File" }}</span>
                <div>
                    {copy_button(app, copy, "the migrated file", Rc::new(move || output.to_string()))}
                    {button("Download", download.into())}
                    if !app.host().embedded() {
                        {opener(app, "button", Control::Export, "Export".into())}
                        {opener(app, "button", Control::Share, "Share".into())}
                    }
                </div>
            </div>
            if app.is_on(Control::Export) {
                {when_loaded(app, || exports(app, analysis.has_changes()))}
            }
            if app.is_on(Control::Share) {
                {when_loaded(app, || share::drawer(app))}
            }
        </>
    }
}

fn exports(app: &App, has_changes: bool) -> Html {
    // A click handler is reached through a pointer, so the build does not see that it is later code.
    let patch = |later: Later, state: &State| later.run(|| state.analysis().map(export::patch));
    let markdown = |later: Later, state: &State| later.run(|| Some(export::markdown(state, state.analysis()?)));
    html! {
        <div class="drawer">
            if has_changes {
                {export(app, "patch", "coredns-migration.patch", patch)}
            } else {
                {paragraph("", "Nothing is changed, so there is no patch.")}
            }
            {export(app, "Markdown report", "coredns-migration.md", markdown)}
        </div>
    }
}

fn export(app: &App, what: &str, file: &'static str, write: fn(Later, &State) -> Option<String>) -> Html {
    let state = app.state.clone();
    let text = Rc::new(move || state.later().and_then(|later| write(later, &state)).unwrap_or_default());
    let onclick = {
        let (app, text) = (app.clone(), text.clone());
        move |_| app.host().download(file, text().as_bytes())
    };
    let object = format!("the {what}");
    html! {
        <div class="row">
            <span>{"As a "}{what}</span>
            {copy_button(app, "Copy", &object, text)}
            <button type="button" class="button" {onclick}>{"Download"}{unseen(&object)}</button>
        </div>
    }
}
