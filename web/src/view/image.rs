//! Which image to run: the official ones, and the one in the user's own registry.

use corefile_migrate::{Release, image};
use yew::prelude::*;

use super::app::{App, Props};
use super::widgets::{copyable, message, remarks, typed};
use crate::state::{Action, Side};

#[component]
pub(super) fn Image(Props { app }: &Props) -> Html {
    let Some(to) = app.state.release(Side::To) else { return html! { <p>{"Pick the target release above."}</p> } };
    let official = image::official(to);
    html! {
        <div class="stack">
            {field(app)}
            if let Some(reference) = app.state.own_image() {
                {own(reference, app, to)}
            }
            <h3>{"Official images of "}{to.version()}</h3>
            {for official.images.iter().map(|image| references(app, Some(&image.reference), image.pinned.as_deref()))}
            {remarks(&official.findings)}
        </div>
    }
}

pub fn field(app: &App) -> Html {
    html! {
        <label class="field long">
            <span>{"The image you run today"}</span>
            <input type="text" autocomplete="off" autocapitalize="off" spellcheck="false"
                placeholder={app.state.own_image().unwrap_or("A reference, with its tag or digest").to_owned()}
                value={app.state.work.image.clone()}
                disabled={app.host().readonly()}
                oninput={app.dispatch.reform(|event: InputEvent| Action::Image(typed(&event)))} />
        </label>
    }
}

fn own(reference: &str, app: &App, to: Release) -> Html {
    match image::inspect(reference, Some(to.version())) {
        Err(error) => html! { <p class="caution">{message(&error.to_string())}</p> },
        Ok(report) => html! {
            <>
                if let Some(release) = &report.release {
                    <p>{"That image holds CoreDNS "}{release}{"."}</p>
                }
                {remarks(report.findings.iter().filter(|it| app.state.report().is_none() || !image::is_container_change(it)))}
                if report.target.is_some() {
                    <h3>{to.version()}{" in the same style"}</h3>
                }
                {references(app, report.target.as_deref(), report.pinned.as_deref())}
            </>
        },
    }
}

fn references(app: &App, by_tag: Option<&str>, pinned: Option<&str>) -> Html {
    by_tag.into_iter().chain(pinned).map(|reference| copyable(app, reference, reference)).collect()
}
