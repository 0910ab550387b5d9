//! A searchable list of releases that also takes a pasted image reference.

use corefile_migrate::cluster::{ReleaseInfo, ReleaseOrigin, releases};
use corefile_migrate::read_version;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::app::App;
use super::widgets::{flag, message, typed};
use crate::action::{Change, Side};
use crate::state::State;

#[derive(PartialEq, Properties)]
pub struct PickerProps {
    pub app: App,
    pub side: Side,
}

/// The list while it is open.
#[derive(Clone, PartialEq)]
struct Search {
    /// What has been typed since it opened.
    query: Option<String>,
    active: Option<usize>,
}

#[component]
pub fn Picker(PickerProps { app, side }: &PickerProps) -> Html {
    let (side, release) = (*side, app.state.release(*side));
    let (id, label) = if side == Side::From { ("from", "From CoreDNS") } else { ("to", "To CoreDNS") };
    let (value, placeholder) = shown(&app.state, side);
    let search = use_state(|| None::<Search>);
    let query = search.as_ref().and_then(|search| search.query.clone());
    let matches = if search.is_some() { matching(query.as_deref().unwrap_or_default()) } else { Vec::new() };
    let current = matches.iter().position(|info| Some(info.version) == release).filter(|_| query.is_none());
    let active = search.as_ref().and_then(|search| search.active).or(current);

    let list = use_node_ref();
    use_effect_with(active, {
        let (app, list) = (app.clone(), list.clone());
        move |_| {
            if let Some(option) = list.cast::<Element>().and_then(|list| list.query_selector(".active").ok()?) {
                app.host().scroll_to(&option, false);
            }
        }
    });

    let close = Callback::from({
        let (search, store) = (search.clone(), app.store.clone());
        move |picked: Option<String>| {
            search.set(None);
            if let Some(picked) = picked {
                store.dispatch(Change::Pick(side, picked).into());
            }
        }
    });
    let onclick = {
        let search = search.clone();
        move |event: MouseEvent| {
            if search.is_none() {
                event.target_unchecked_into::<HtmlInputElement>().select();
                search.set(Some(Search { query: None, active: None }));
            }
        }
    };
    let oninput = {
        let (search, store) = (search.clone(), app.store.clone());
        move |event: InputEvent| {
            let text = typed(&event);
            let is_release = read_version(&text).is_ok();
            // A whole version takes effect at once. Anything else is a search until the field is left.
            search.set(
                (!is_release || matching(&text).len() > 1).then(|| Search { query: Some(text.clone()), active: None }),
            );
            if is_release {
                store.dispatch(Change::Pick(side, text).into());
            }
        }
    };
    let onkeydown = {
        let (search, close, query) = (search.clone(), close.clone(), query.clone());
        let versions: Vec<_> = matches.iter().map(|info| info.version.version()).collect();
        move |event: KeyboardEvent| {
            let last = versions.len().saturating_sub(1);
            let go = |active| search.set(Some(Search { query: query.clone(), active }));
            match event.key().as_str() {
                "ArrowDown" | "ArrowUp" if search.is_none() => go(None),
                "ArrowDown" => go(Some(active.map_or(0, |index| last.min(index + 1)))),
                "ArrowUp" => go(Some(active.map_or(last, |index| index.saturating_sub(1)))),
                "Tab" if search.is_none() => return,
                "Enter" | "Tab" => {
                    let is_partial =
                        query.as_deref().is_some_and(|query| !query.is_empty() && read_version(query).is_err());
                    let listed = active.or(is_partial.then_some(0)).and_then(|index| versions.get(index));
                    close.emit(listed.map(|&version| version.to_owned()).or(query.clone()));
                }
                "Escape" => close.emit(None),
                _ => return,
            }
            if event.key() != "Tab" {
                event.prevent_default();
            }
        }
    };
    let onblur = {
        let query = query.clone();
        close.reform(move |_| query.clone())
    };

    let option = |(index, info): (usize, &ReleaseInfo)| {
        let version = info.version.version();
        html! {
            <li id={format!("{id}-{index}")} role="option" class={(active == Some(index)).then_some("active")}
                aria-selected={flag(Some(info.version) == release)}
                onclick={close.reform(move |_| Some(version.into()))}>
                <b>{version}</b>{" "}<time>{info.date}</time>{" "}
                if !info.kubernetes.is_empty() {
                    <small>{"Kubernetes "}{info.kubernetes.join(", ")}</small>
                }
                if let Some(why) = info.avoid {
                    <small class="avoid">{"Avoid: "}{message(why)}</small>
                }
            </li>
        }
    };
    let is_open = !matches.is_empty();
    html! {
        <div class="picker">
            <label class="field">
                <span>{label}</span>
                <input type="text" role="combobox" autocomplete="off" autocapitalize="off" spellcheck="false"
                    aria-autocomplete="list" aria-expanded={flag(is_open)} aria-controls={format!("{id}-list")}
                    aria-activedescendant={active.filter(|_| is_open).map(|index| format!("{id}-{index}"))}
                    aria-invalid={flag(release.is_none() && app.state.report().is_none())}
                    disabled={app.host().readonly()} value={query.unwrap_or_else(|| value.into())} {placeholder}
                    {onclick} {oninput} {onkeydown} {onblur} />
            </label>
            // The field keeps the keyboard while the list is clicked.
            <ul id={format!("{id}-list")} role="listbox" aria-label={format!("Releases to migrate {id}")} tabindex="-1"
                hidden={!is_open} ref={list} onmousedown={|event: MouseEvent| event.prevent_default()}>
                {for matches.iter().enumerate().map(option)}
            </ul>
        </div>
    }
}

/// The field's text, and what it says while that is empty.
fn shown(state: &State, side: Side) -> (&str, String) {
    let (work, origin) = (&state.work, state.settled().map(|settled| settled.from_origin));
    let told_by =
        |teller: &str| state.release(side).map_or_else(String::new, |release| format!("{release}, from {teller}"));
    match (side, origin) {
        (Side::From, Some(ReleaseOrigin::Image)) => ("", told_by("the image")),
        (Side::From, Some(ReleaseOrigin::Document)) => ("", told_by("the document")),
        (Side::From, Some(ReleaseOrigin::Kubernetes)) => ("", told_by("Kubernetes")),
        (Side::From, _) => (&work.from, "Version or image".into()),
        (Side::To, _) if work.to_kubernetes.is_empty() => (&work.to, "Latest".into()),
        (Side::To, _) => (&work.to, told_by("Kubernetes")),
    }
}

/// Newest first: the releases whose version, date or Kubernetes version starts with `query`.
fn matching(query: &str) -> Vec<ReleaseInfo> {
    let query = query.trim().trim_start_matches('v');
    let fits = |info: &ReleaseInfo| {
        [info.version.version(), info.date].iter().chain(&info.kubernetes).any(|text| text.starts_with(query))
    };
    let (by_version, others): (Vec<_>, Vec<_>) =
        releases().into_iter().rev().filter(fits).partition(|info| info.version.version().starts_with(query));
    by_version.into_iter().chain(others).collect()
}
