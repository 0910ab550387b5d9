//! How to roll the upgrade out: the stages, the image, and the platform's commands.

use yew::prelude::*;

use super::app::App;
use super::widgets::{fold, message, when_loaded};
use super::{cluster, image};
use crate::controls::Control;

pub fn stages(app: &App) -> Option<Html> {
    let steps = app.state.report().filter(|_| app.shows("findings"))?.steps();
    (!steps.is_empty()).then(|| html! { <ol class="runbook stages" aria-label="Stages">{sentences(&steps)}</ol> })
}

pub fn details(app: &App) -> Option<Html> {
    let mut folds = Vec::new();
    if let Some(report) = app.state.report().filter(|report| app.shows("findings") && !report.assumes.is_empty()) {
        let list = || html! { <ul class="stack">{sentences(&report.assumes)}</ul> };
        folds.push(fold(app, Control::Assumptions, "Taken on trust", &report.assumes.len().to_string(), &list));
    }
    if app.shows("image") {
        let body = || when_loaded(app, || image::view(app));
        folds.push(fold(app, Control::Image, "Image", "Registries, digests and your own mirror", &body));
    }
    if app.shows("cluster") {
        let body = || when_loaded(app, || cluster::view(app));
        folds.push(fold(
            app,
            Control::Platform,
            "Cluster upgrade",
            "Your platform's commands, and the way back",
            &body,
        ));
    }
    (!folds.is_empty()).then(|| folds.into_iter().collect())
}

fn sentences(sentences: &[String]) -> Html {
    sentences.iter().map(|sentence| html! { <li><p>{message(sentence)}</p></li> }).collect()
}
