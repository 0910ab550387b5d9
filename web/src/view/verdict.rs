//! Will it start, and with which image.

use corefile_migrate::Verdict;
use yew::prelude::*;

use super::app::App;
use super::widgets::{copyable, message, text_button};
use crate::analysis::Outcome;
use crate::state::{Action, Pane};
use crate::summary;
use crate::work::is_reference;

pub fn view(app: &App) -> Html {
    let (tone, headline, detail) = match &*app.state.outcome {
        Outcome::Empty if app.host().embedded() => {
            ("neutral", "There is no Corefile to migrate".into(), "Put one inside the `<corefile-migrate>` tag.".into())
        }
        Outcome::Empty => {
            let hint = "A ConfigMap, Helm values or `kubectl` output will do too. Or drop a file, or load an example.";
            ("neutral", "Paste a Corefile to begin".into(), hint.into())
        }
        Outcome::Refused(why) => ("fails", "This cannot be checked yet".to_owned(), why.clone()),
        Outcome::Done(analysis) => {
            let report = &analysis.report;
            (tone(report.verdict), summary::headline(report), summary::advice(report))
        }
    };
    let report = app.state.report();
    html! {
        <section class={classes!("verdict", tone)} aria-label="Verdict">
            <span class="sign" aria-hidden="true" />
            <div class="words">
                <div role="status">
                    <h2>{headline}</h2>
                    <p>{message(&detail)}</p>
                </div>
                if let Some(finding) = report.and_then(summary::obstacle) {
                    <p class="obstacle">
                        if let Some(place) = summary::place(finding) {
                            {text_button(&place, app.sends(Action::Focus(finding.id.clone(), Pane::Editor)))}{": "}
                        }
                        {message(&finding.message)}
                    </p>
                }
            </div>
            if report.is_some() {
                {image(app)}
            }
        </section>
    }
}

fn image(app: &App) -> Html {
    let is_official = app.state.own_image().is_none() && !is_reference(&app.state.work.to);
    let reference = match (app.state.target_image(), app.state.external_plugin().filter(|_| is_official)) {
        (Some(reference), _) => copyable(app, "the image", &reference),
        (None, Some(plugin)) => html! { <p>{message(&format!("None has `{plugin}`. Use a build that does."))}</p> },
        (None, None) if app.shows("image") => html! { <p>{"It cannot be named here: see Image, below."}</p> },
        (None, None) => return Html::default(),
    };
    html! { <div class="target-image"><span>{if is_official { "Official image" } else { "Image" }}</span>{reference}</div> }
}

/// The CSS class that colours a verdict.
pub fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Starts => "starts",
        Verdict::Unknown => "unknown",
        Verdict::Fails => "fails",
    }
}
