//! Small parts that several panels use.

use std::ops::Range;
use std::rc::Rc;

use corefile_migrate::{Finding, Severity};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::app::App;
use crate::action::Action;
use crate::analysis::is_applied;
use crate::controls::Control;
use crate::later::Loading;
use crate::summary;
use crate::text::{clip, code_spans};

/// A message may quote a word of any length from the file.
const MAX_MESSAGE_BYTES: usize = 2000;

/// A sentence of the engine's, with what stands between backticks set as code.
pub fn message(text: &str) -> Html {
    let shown = clip(text, MAX_MESSAGE_BYTES);
    let part = |(is_code, part): (bool, &str)| {
        if is_code {
            html! { <code>{part}</code> }
        } else {
            part.into()
        }
    };
    code_spans(shown).map(part).chain((shown.len() < text.len()).then(|| "…".into())).collect()
}

pub fn paragraph(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{message(text)}</p> }
}

pub fn heading(text: &str) -> Html {
    html! { <h3>{text}</h3> }
}

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="button" {onclick}>{label}</button> }
}

/// A button that looks like a link.
pub fn text_button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="link" {onclick}>{label}</button> }
}

/// `about` is the id of the text that says what is being switched.
pub fn switch(label: &str, about: Option<String>, on: bool, disabled: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="switch" role="switch" aria-checked={flag(on)} aria-describedby={about}
            {disabled} {onclick}>
            <span class="track" />{label}
        </button>
    }
}

/// `options` are pairs of a value and its label.
pub fn select(label: &str, chosen: &str, options: &[(&str, &str)], disabled: bool, pick: Callback<String>) -> Html {
    let onchange = pick.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        <label class="field">
            <span>{label}</span>
            // Once the user has picked, `selected` no longer moves the selection, so the key redraws the option.
            <select {onchange} {disabled}>
                for &(value, text) in options {
                    <option key={format!("{value} {}", value == chosen)} value={value.to_owned()}
                        selected={value == chosen}>{text}</option>
                }
            </select>
        </label>
    }
}

/// A labelled line of text.
pub fn text_field(label: &str, value: &str, placeholder: &str, disabled: bool, take: Callback<String>) -> Html {
    html! {
        <label class="field long">
            <span>{label}</span>
            <input type="text" autocomplete="off" autocapitalize="off" spellcheck="false" {disabled}
                placeholder={placeholder.to_owned()} value={value.to_owned()}
                oninput={take.reform(|event: InputEvent| typed(&event))} />
        </label>
    }
}

pub fn typed(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// The value of an ARIA state.
pub fn flag(on: bool) -> &'static str {
    if on { "true" } else { "false" }
}

pub fn badge(finding: &Finding) -> Html {
    let tone = match finding.severity {
        Severity::Error => "fails",
        Severity::Warning => "unknown",
        Severity::Info if is_applied(finding) => "starts",
        Severity::Info => "neutral",
    };
    label(tone, summary::label(finding))
}

pub fn label(tone: &'static str, text: &str) -> Html {
    html! { <span class={classes!("badge", tone)}>{text}</span> }
}

pub fn source_link(link: Option<&'static str>) -> Html {
    link.map(|href| outside_link(href, "Source")).unwrap_or_default()
}

pub fn outside_link(href: &str, text: &str) -> Html {
    html! { <a href={href.to_owned()} target="_blank" rel="noreferrer">{text}</a> }
}

/// Findings that have no place in the editor and no fix.
pub fn remarks<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Html {
    let remark = |finding: &Finding| {
        html! { <li>{badge(finding)}<p>{message(&finding.message)}{" "}{source_link(finding.link)}</p></li> }
    };
    html! { <ul class="remarks">{for findings.into_iter().map(remark)}</ul> }
}

/// Text to be used elsewhere, with a button that copies it.
pub fn copyable(app: &App, what: &str, text: &str) -> Html {
    let (owned, shown) = (text.to_owned(), clip(text, 6000));
    html! {
        <div class="copyable">
            <pre>{shown}{if shown.len() < text.len() { "\n… (Copy takes all of it)" } else { "" }}</pre>
            {copy_button(app, "Copy", what, Rc::new(move || owned.clone()))}
        </div>
    }
}

/// `what` completes the label for screen readers, and tells the buttons apart. `text` is called only on a click.
pub fn copy_button(app: &App, label: &str, what: &str, text: Rc<dyn Fn() -> String>) -> Html {
    let answer = app.state.copied.as_ref().filter(|(copied, _)| copied == what).map(|(_, has_worked)| *has_worked);
    let onclick = {
        let (app, what) = (app.clone(), what.to_owned());
        move |_| {
            let (copying, store, what) = (JsFuture::from(app.host().copy(&text())), app.store.clone(), what.clone());
            spawn_local(async move { store.dispatch(Action::Copied(Some((what, copying.await.is_ok())))) });
        }
    };
    let onblur = answer.map(|_| app.takes(|_| Action::Copied(None)).reform(|_| String::new()));
    let shown = answer.map_or(label, |has_worked| if has_worked { "Copied" } else { "Copy failed" });
    html! {
        <button type="button" class="button copy" aria-live="polite" disabled={app.state.stale} {onclick} {onblur}>
            {shown}{unseen(what)}
        </button>
    }
}

/// The end of a label, for screen readers alone.
pub fn unseen(text: &str) -> Html {
    html! { <span class="unseen">{" "}{text}</span> }
}

/// A button that opens and closes something.
pub fn opener(app: &App, class: &'static str, control: Control, label: Html) -> Html {
    html! { <button type="button" {class} aria-expanded={flag(app.is_on(control))} onclick={app.toggles(control)}>{label}</button> }
}

/// A part whose body is neither computed nor drawn until it is unfolded.
pub fn fold(app: &App, control: Control, title: &str, hint: &str, body: &dyn Fn() -> Html) -> Html {
    html! {
        <div class="fold">
            {opener(app, "fold-title", control, html! { <>{title}{" "}<small>{hint}</small></> })}
            if app.is_on(control) {
                <div class="fold-body">{body()}</div>
            }
        </div>
    }
}

/// What `draw` gives once the second wasm file is there, to which the build moves its code.
pub fn when_loaded(app: &App, draw: impl FnOnce() -> Html) -> Html {
    match app.state.later() {
        Some(later) => later.run(draw),
        None => loading(app, "Loading…"),
    }
}

/// Asks for the second wasm file, and stands in for what needs it.
pub fn loading(app: &App, meanwhile: &str) -> Html {
    if app.state.loading != Loading::Failed {
        app.store.load_later();
        return paragraph("foot", meanwhile);
    }
    html! {
        <div class="row foot" role="alert">
            <p>{"A part of the page could not be loaded. Check the connection, or reload: your work is kept."}</p>
            {button("Try again", app.sends(Action::LoadAgain))}
        </div>
    }
}

/// The part of a long list that is drawn, and the buttons that lead to the rest.
pub fn paged(app: &App, control: Control, page: usize, total: usize, size: usize) -> (Range<usize>, Html) {
    let page = page.min(total.saturating_sub(1) / size);
    let shown = page * size..total.min((page + 1) * size);
    let turn = |label: &str, to: usize, is_last: bool| {
        html! { <button type="button" class="button" disabled={is_last} onclick={app.sends(Action::Set(control, to))}>{label}</button> }
    };
    let buttons = html! {
        if total > size {
            <div class="pager">
                {turn("Previous", page.saturating_sub(1), page == 0)}
                {format!("{} to {} of {total}", shown.start + 1, shown.end)}
                {turn("Next", page + 1, shown.end == total)}
            </div>
        }
    };
    (shown, buttons)
}
