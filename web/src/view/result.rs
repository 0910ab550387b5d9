//! The pane with the migrated document: as a diff, or whole.

use yew::prelude::*;

use super::actions::Actions;
use super::app::{App, Props};
use super::diff::DiffTable;
use super::editor::Editor;
use super::widgets::{flag, use_until_focus};
use crate::state::Pane;
use crate::text::rows::Layout;

/// Each view's label, and its layout if it is a diff.
const VIEWS: [(&str, Option<Layout>); 3] =
    [("Diff", Some(Layout::Unified)), ("Side by side", Some(Layout::SideBySide)), ("Migrated file", None)];

#[component]
pub(super) fn ResultPane(Props { app }: &Props) -> Html {
    let last_diff = use_mut_ref(|| 0);
    let wants_diff = app.state.focus.as_ref().is_some_and(|focus| focus.show_in == Pane::Diff);
    let (view, set_view) = use_until_focus(app, wants_diff.then(|| *last_diff.borrow()));
    let (chosen, choose) = use_until_focus(app, focused_document(app));
    let layout = VIEWS[view].1;
    if layout.is_some() {
        last_diff.replace(view);
    }

    let Some(analysis) = app.state.analysis() else {
        return html! { <p class="card blank">{"The migrated file will appear here."}</p> };
    };
    let document = chosen.min(analysis.documents.len() - 1);
    let tab = |label: &str, index, current, set: &Callback<usize>| {
        let onclick = set.reform(move |_| index);
        html! { <button type="button" aria-pressed={flag(index == current)} {onclick}>{label}</button> }
    };
    let class = classes!("card", "result", (layout == Some(Layout::SideBySide)).then_some("wide"));
    html! {
        <section {class} aria-label="Result">
            <div class="bar">
                <div class="tabs" role="group" aria-label="View">
                    {for VIEWS.iter().enumerate().map(|(index, (label, _))| tab(label, index, view, &set_view))}
                </div>
                <Actions app={app.clone()} {document} />
            </div>
            if analysis.documents.len() > 1 {
                <div class="bar">
                    <div class="tabs" role="group" aria-label="File">
                        for (index, each) in analysis.documents.iter().enumerate() {
                            {tab(&each.name, index, document, &choose)}
                        }
                    </div>
                </div>
            }
            if let Some(layout) = layout {
                <DiffTable app={app.clone()} {document} {layout} />
            } else {
                <Editor app={app.clone()} output={analysis.documents[document].diff.new.text.clone()} />
            }
        </section>
    }
}

fn focused_document(app: &App) -> Option<usize> {
    let analysis = app.state.analysis()?;
    let finding = analysis.finding(&app.state.focus.as_ref()?.id)?;
    analysis.documents.iter().position(|document| document.file == finding.file)
}
