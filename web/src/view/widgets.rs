//! Small parts that several panels use.

use std::ops::Range;
use std::rc::Rc;

use corefile_migrate::{Finding, Severity};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::app::App;
use crate::analysis::is_applied;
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
    html! { <span class={classes!("badge", tone)}>{summary::label(finding)}</span> }
}

pub fn source_link(link: Option<&'static str>) -> Html {
    link.map(|href| html! { <a {href} target="_blank" rel="noreferrer">{"Source"}</a> }).unwrap_or_default()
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
            {copy_button(app, "Copy", what, move || owned.clone())}
        </div>
    }
}

/// `what` completes the label for screen readers. `text` is called only on a click.
pub fn copy_button(app: &App, label: &'static str, what: &str, text: impl Fn() -> String + 'static) -> Html {
    html! { <CopyButton app={app.clone()} {label} what={what.to_owned()} text={Callback::from(move |()| text())} /> }
}

#[derive(PartialEq, Properties)]
struct CopyProps {
    app: App,
    label: &'static str,
    what: String,
    text: Callback<(), String>,
}

#[component]
fn CopyButton(CopyProps { app, label, what, text }: &CopyProps) -> Html {
    // The answer holds only for the work that was copied.
    let answer = use_state(|| (std::rc::Weak::new(), ""));
    let onclick = {
        let (app, text, answer) = (app.clone(), text.clone(), answer.clone());
        move |_| {
            let copied = JsFuture::from(app.host().copy(&text.emit(())));
            let (work, answer) = (Rc::downgrade(&app.state.work), answer.clone());
            spawn_local(async move { answer.set((work, if copied.await.is_ok() { "Copied" } else { "Copy failed" })) });
        }
    };
    let onblur = {
        let answer = answer.clone();
        move |_| answer.set(Default::default())
    };
    let shown = if answer.0.as_ptr() == Rc::as_ptr(&app.state.work) { answer.1 } else { label };
    html! {
        <button type="button" class="button" aria-live="polite" disabled={app.state.stale} {onclick} {onblur}>
            {shown}<span class="unseen">{" "}{what}</span>
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub struct FoldProps {
    pub title: AttrValue,
    #[prop_or_default]
    pub hint: AttrValue,
    /// Unfolds it, for something inside that must be seen.
    #[prop_or_default]
    pub wanted: bool,
    pub children: Html,
}

/// A section whose body is neither computed nor drawn until it is unfolded.
#[component]
pub fn Fold(FoldProps { title, hint, wanted, children }: &FoldProps) -> Html {
    let unfolded = use_state(|| false);
    let open = *unfolded || *wanted;
    let onclick = move |_| unfolded.set(!open);
    html! {
        <section class="fold">
            <h2>
                <button type="button" aria-expanded={flag(open)} {onclick}>{title}{" "}<small>{hint}</small></button>
            </h2>
            if open {
                <div class="fold-body">{children.clone()}</div>
            }
        </section>
    }
}

/// The part of a long list that is drawn, and the buttons that lead to the rest.
pub fn paged(total: usize, size: usize, page: usize, turn: Callback<usize>) -> (Range<usize>, Html) {
    let page = page.min(total.saturating_sub(1) / size);
    let shown = page * size..total.min((page + 1) * size);
    let buttons = html! {
        if total > size {
            <div class="pager">
                <button type="button" class="button" disabled={page == 0} onclick={turn.reform(move |_| page - 1)}>
                    {"Previous"}
                </button>
                {format!("{} to {} of {total}", shown.start + 1, shown.end)}
                <button type="button" class="button" disabled={shown.end == total}
                    onclick={turn.reform(move |_| page + 1)}>
                    {"Next"}
                </button>
            </div>
        }
    };
    (shown, buttons)
}

/// Once a finding has been asked for and drawn, scrolls to the element inside `within` that is marked as current.
#[hook]
pub fn use_scroll_to_focus(app: &App, pane: crate::state::Pane) -> NodeRef {
    let within = use_node_ref();
    use_effect_with(app.focus_key(), {
        let (app, within) = (app.clone(), within.clone());
        move |focus| {
            let current =
                within.cast::<web_sys::Element>().and_then(|e| e.query_selector("[aria-current=true]").ok()?);
            if let (Some(focus), Some(current)) = (focus, current) {
                app.host().scroll_to(&current, focus.0.show_in == pane);
            }
        }
    });
    within
}

/// A setting of one component that a request for a finding overrides, until the user sets it again.
#[hook]
pub fn use_until_focus(app: &App, on_focus: Option<usize>) -> (usize, Callback<usize>) {
    let stored = use_mut_ref(|| (0, None));
    let redraw = use_force_update();
    let (value, seen) = &mut *stored.borrow_mut();
    if *seen != app.focus_key() {
        (*value, *seen) = (on_focus.unwrap_or(*value), app.focus_key());
    }
    let stored = stored.clone();
    let set = move |value| {
        stored.borrow_mut().0 = value;
        redraw.force_update();
    };
    (*value, set.into())
}
