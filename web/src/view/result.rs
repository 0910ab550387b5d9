//! The migrated document: as a diff, or whole.

use yew::prelude::*;

use super::app::App;
use super::diff;
use super::editor::Editor;
use super::widgets::flag;
use crate::action::Action;
use crate::analysis::Analysis;
use crate::controls::Control;
use crate::text::rows::Layout;

const VIEWS: [&str; 3] = ["Diff", "Side by side", "Migrated file"];
/// Of the first two views.
const LAYOUTS: [Layout; 2] = [Layout::Unified, Layout::SideBySide];

pub fn view_tabs(app: &App) -> Html {
    tabs(app, "View", Control::View, &VIEWS, app.state.controls.number(Control::View))
}

pub fn view(app: &App, analysis: &Analysis) -> Html {
    let shown = shown_document(app, analysis);
    let (document, names) = (&analysis.documents[shown], analysis.documents.iter().map(|it| &*it.name));
    html! {
        <div class="result">
            if analysis.documents.len() > 1 {
                <div class="bar">{tabs(app, "File", Control::Document, &Vec::from_iter(names), shown)}</div>
            }
            if let Some(&layout) = LAYOUTS.get(app.state.controls.number(Control::View)) {
                {diff::view(app, analysis, document, layout)}
            } else {
                <Editor app={app.clone()} output={document.diff.new.text.clone()} />
            }
        </div>
    }
}

pub fn shown_document(app: &App, analysis: &Analysis) -> usize {
    app.state.controls.number(Control::Document).min(analysis.documents.len() - 1)
}

fn tabs(app: &App, group: &'static str, control: Control, labels: &[&str], current: usize) -> Html {
    html! {
        <div class="tabs" role="group" aria-label={group}>
            for (index, &label) in labels.iter().enumerate() {
                <button type="button" aria-pressed={flag(index == current)} onclick={app.sends(Action::Set(control, index))}>
                    {label}
                </button>
            }
        </div>
    }
}
