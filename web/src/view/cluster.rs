//! What the platform's own upgrade will do to the Corefile, and the steps to take around it.

use std::rc::Rc;

use corefile_migrate::Severity;
use corefile_migrate::cluster::{Fate, Preflight, Step, platforms};
use yew::prelude::*;

use super::app::App;
use super::image;
use super::widgets::{copy_button, copyable, heading, label, message, paragraph, remarks, select};
use crate::action::Change;
use crate::analysis::Planned;
use crate::controls::Control;

pub fn view(app: &App) -> Html {
    let platforms = platforms();
    let mut options = vec![("", "Tell from the document")];
    options.extend(platforms.iter().map(|platform| (platform.name, platform.title)));
    let title = |name: &str| platforms.iter().find(|known| known.name == name).map_or("", |known| known.title);
    let pick = app.takes(|platform| Change::Platform(platform).into());
    html! {
        <div class="stack">
            <div class="fields">
                {select("Platform", &app.state.work.platform, &options, app.host().readonly(), pick)}
                if !app.is_on(Control::Image) {
                    {image::field(app)}
                }
            </div>
            {match app.state.plan.as_deref() {
                Some(Ok(planned)) => plan(app, planned, title(planned.plan.platform)),
                Some(Err(error)) => paragraph("caution", &error.to_string()),
                None => Html::default(),
            }}
        </div>
    }
}

pub fn preflight(check: &Preflight) -> Html {
    html! {
        <li>
            {if check.passes { label("starts", "Passes") } else { label("fails", "Fails") }}
            <p><b>{check.name}</b>{": "}{message(&check.message)}</p>
        </li>
    }
}

fn plan(app: &App, Planned { plan, own }: &Planned, platform: &str) -> Html {
    let are_warnings_listed = app.state.is_for_cluster() && app.shows("findings");
    let unlisted = own.iter().filter(|it| !it.folded && (it.severity == Severity::Info || !are_warnings_listed));
    let markdown = plan.markdown.clone();
    let tone = if matches!(plan.corefile, Fate::Overwritten | Fate::Blocked) { "caution" } else { "" };
    html! {
        <>
            {heading(&format!("What an upgrade will do: {platform}"))}
            {paragraph(tone, plan.corefile.advice())}
            <ul class="remarks" aria-label="Preflight checks">{for plan.preflight.iter().map(preflight)}</ul>
            {remarks(unlisted.take(50))}
            if !plan.hops.is_empty() {
                {heading("On the way")}
                for hop in &plan.hops {
                    <p>{hop.summary()}</p>
                    if !hop.findings.is_empty() {
                        {remarks(hop.findings.iter().take(50))}
                    }
                }
            }
            if !plan.settings.is_empty() {
                {heading("Settings")}
                <dl>
                    for setting in &plan.settings {
                        <div><dt><code>{&*setting.name}</code></dt><dd><code>{&*setting.value}</code></dd></div>
                    }
                </dl>
            }
            <div class="row">
                {heading("Runbook")}
                {copy_button(app, "Copy as Markdown", "the runbook", Rc::new(move || markdown.clone()))}
            </div>
            <ol class="runbook" aria-label="Runbook">{for plan.steps.iter().map(|each| step(app, each))}</ol>
        </>
    }
}

fn step(app: &App, step: &Step) -> Html {
    html! {
        <li class="stack">
            <h4>{message(&step.title)}</h4>
            <p>{message(&step.text)}</p>
            if let Some(yaml) = &step.yaml {
                {copyable(app, &format!("the YAML of: {}", step.title), yaml)}
            }
            if !step.commands.is_empty() {
                {copyable(app, &format!("the commands of: {}", step.title), &step.commands.join("\n"))}
            }
        </li>
    }
}
