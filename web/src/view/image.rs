//! Which image to run: the official ones, and the one in the user's own registry.

use corefile_migrate::{Release, Severity, image};
use yew::prelude::*;

use super::app::App;
use super::widgets::{copyable, heading, paragraph, remarks, text_field};
use crate::action::Change;

pub fn view(app: &App) -> Html {
    let Some(settled) = app.state.settled() else { return field(app) };
    let official = image::official(settled.to);
    let are_warnings_listed = app.state.report().is_some() && app.shows("findings");
    html! {
        <div class="stack">
            {field(app)}
            {remarks(settled.findings.iter().filter(|finding| finding.severity != Severity::Info && !are_warnings_listed))}
            if let Some(running) = &settled.running {
                {own(app, running, settled.to)}
            }
            {heading(&format!("Official images of {}", settled.to))}
            {for official.images.iter().map(|image| references(app, Some(&image.reference), image.pinned.as_deref()))}
            {remarks(&official.findings)}
        </div>
    }
}

pub fn field(app: &App) -> Html {
    let found = app.state.settled().and_then(|settled| settled.running.as_deref());
    let (placeholder, take) =
        (found.unwrap_or("A reference, with its tag or digest"), app.takes(|it| Change::Image(it).into()));
    text_field("The image you run today", &app.state.work.image, placeholder, app.host().readonly(), take)
}

fn own(app: &App, running: &str, to: Release) -> Html {
    let Ok(report) = image::inspect(running, Some(to.version())) else { return Html::default() };
    html! {
        <>
            if let Some(release) = &report.release {
                {paragraph("", &format!("That image holds CoreDNS {release}."))}
            }
            {remarks(report.findings.iter().filter(|finding| finding.severity == Severity::Error))}
            if report.target.is_some() {
                {heading(&format!("{to} in the same style"))}
            }
            {references(app, report.target.as_deref(), report.pinned.as_deref())}
        </>
    }
}

fn references(app: &App, by_tag: Option<&str>, pinned: Option<&str>) -> Html {
    by_tag.into_iter().chain(pinned).map(|reference| copyable(app, reference, reference)).collect()
}
