//! The ways to take the result away.

use corefile_migrate::{Encoding, Verdict};
use yew::prelude::*;

use super::app::App;
use super::share::ShareLink;
use super::waiting::when_loaded;
use super::widgets::{button, copy_button, flag};
use crate::analysis::Analysis;
use crate::export;
use crate::later::Later;
use crate::state::State;

#[derive(PartialEq, Properties)]
pub struct ActionsProps {
    pub app: App,
    pub document: usize,
}

#[component]
pub fn Actions(ActionsProps { app, document }: &ActionsProps) -> Html {
    let drawer = use_state(|| "");
    let Some(analysis) = app.state.analysis() else { return Html::default() };
    let document = &analysis.documents[*document];
    let output = document.diff.new.text.clone();
    let download = {
        let (app, output, name) = (app.clone(), output.clone(), document.name.clone());
        let encoding = if document.file.is_none() { app.state.work.encoding } else { Encoding::default() };
        move |_| app.host().download(&name, &encoding.encode(&output))
    };
    let opener = |name: &'static str| {
        let (drawer, is_open) = (drawer.clone(), *drawer == name);
        let onclick = move |_| drawer.set(if is_open { "" } else { name });
        html! { <button type="button" class="button" aria-expanded={flag(is_open)} {onclick}>{name}</button> }
    };
    let copy = if analysis.report.verdict == Verdict::Fails { "Copy anyway" } else { "Copy" };
    html! {
        <>
            <div class="actions">
                <span class="primary">{copy_button(app, copy, "the migrated file", move || output.to_string())}</span>
                {button("Download", download.into())}
                if !app.host().embedded() {
                    {opener("Export")}{opener("Share")}
                }
            </div>
            if *drawer == "Export" {
                {when_loaded(app, exports)}
            } else if *drawer == "Share" {
                {when_loaded(app, |app, later| html! { <ShareLink app={app.clone()} {later} /> })}
            }
        </>
    }
}

fn exports(app: &App, later: Later) -> Html {
    let markdown = |state: &State, analysis: &Analysis| export::markdown(analysis, state.target_image().as_deref());
    html! {
        <div class="drawer">
            {export(app, "patch", "coredns-migration.patch", move |_, analysis| later.run(|| export::patch(analysis)))}
            {export(app, "Markdown report", "coredns-migration.md", move |state, analysis| {
                later.run(|| markdown(state, analysis))
            })}
        </div>
    }
}

fn export(
    app: &App,
    what: &'static str,
    file: &'static str,
    write: impl Fn(&State, &Analysis) -> String + Copy + 'static,
) -> Html {
    let state = app.state.clone();
    let text = move || state.analysis().map(|analysis| write(&state, analysis)).unwrap_or_default();
    let onclick = {
        let (app, text) = (app.clone(), text.clone());
        move |_| app.host().download(file, text().as_bytes())
    };
    html! {
        <div class="row">
            <span>{"As a "}{what}</span>
            {copy_button(app, "Copy", &format!("the {what}"), text)}
            <button type="button" class="button" {onclick}>
                {"Download"}<span class="unseen">{" the "}{what}</span>
            </button>
        </div>
    }
}
