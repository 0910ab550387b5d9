//! Holds back a part of the page until the code that it needs has been loaded.

use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::app::App;
use super::widgets::button;
use crate::later::Later;

const FAILURE: &str = "This part of the page could not be loaded. Check the connection, or reload: your work is kept.";

pub fn when_loaded(app: &App, draw: impl Fn(&App, Later) -> Html + 'static) -> Html {
    let draw = Callback::from(move |(app, later)| draw(&app, later));
    html! { <Waiting app={app.clone()} {draw} /> }
}

#[derive(PartialEq, Properties)]
struct WaitingProps {
    app: App,
    draw: Callback<(App, Later), Html>,
}

#[component]
fn Waiting(WaitingProps { app, draw }: &WaitingProps) -> Html {
    let has_failed = use_state(|| false);
    if let Some(later) = app.host().later() {
        return draw.emit((app.clone(), later));
    }
    if *has_failed {
        let again = move |_| has_failed.set(false);
        return html! { <div class="row" role="alert"><p>{FAILURE}</p>{button("Try again", again.into())}</div> };
    }
    let loading = JsFuture::from(app.host().load_later());
    spawn_local(async move { has_failed.set(loading.await.is_err()) });
    html! { <p>{"Loading…"}</p> }
}
