//! Holds the state, and lays the panels out.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::app::App;
use super::cluster::Cluster;
use super::findings::Findings;
use super::history::History;
use super::releases::ReleaseBar;
use super::result::ResultPane;
use super::same::Same;
use super::setup::Setup;
use super::waiting::when_loaded;
use super::widgets::{Fold, button, message};
use super::{image, input, share, strip, verdict};
use crate::host::to_js;
use crate::state::{Action, State};
use crate::work::Work;

/// The current work, and the way to change it, kept up to date by the root component.
pub type Live = Rc<RefCell<(Rc<Work>, Callback<Action>)>>;

#[derive(Properties)]
pub struct RootProps {
    pub setup: Rc<Setup>,
    pub start: State,
    pub live: Live,
}

impl PartialEq for RootProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.setup, &other.setup)
    }
}

#[component]
pub fn Root(RootProps { setup, start, live }: &RootProps) -> Html {
    let current = use_mut_ref(|| Rc::new(start.clone()));
    let redraw = use_force_update();
    let dispatch = use_callback((), {
        let current = current.clone();
        move |action, ()| {
            let next = State::clone(&current.borrow()).apply(action);
            *current.borrow_mut() = next.into();
            redraw.force_update();
        }
    });
    let app = App { state: current.borrow().clone(), setup: setup.clone(), dispatch };
    *live.borrow_mut() = (app.state.work.clone(), app.dispatch.clone());

    use_effect_with(Same(app.state.outcome.clone()), {
        let app = app.clone();
        move |_| {
            if let (Some(on_report), Some(report)) = (app.host().on_report(), app.state.report()) {
                _ = on_report.call1(&JsValue::NULL, &to_js(report));
            }
        }
    });

    let (ondragover, ondrop) = input::drop_handlers(&app);
    let panel = |name, draw: &dyn Fn() -> Html| if app.shows(name) { draw() } else { Html::default() };
    let fold = |title: &'static str, hint: &'static str, body: Html| html! { <Fold {title} {hint}>{body}</Fold> };
    html! {
        <div class={classes!("app", app.host().embedded().then_some("embedded"), app.state.stale.then_some("stale"))}
            {ondragover} {ondrop}>
            if let Some(notice) = &app.state.notice {
                <div class="notice" role="alert">
                    <p>{message(notice)}</p>
                    {button("Dismiss", app.sends(Action::Notice(None)))}
                </div>
            }
            {panel("pickers", &|| html! { <ReleaseBar app={app.clone()} /> })}
            // Without its panel, a verdict is still shown when there is no report: it says what is wrong.
            if app.shows("verdict") || app.state.report().is_none() {
                {verdict::view(&app)}
            }
            <div class="panes">
                <div class="column">
                    {panel("input", &|| input::view(&app))}
                    {panel("findings", &|| html! { <Findings app={app.clone()} /> })}
                </div>
                <div class="column">
                    {panel("output", &|| html! { <ResultPane app={app.clone()} /> })}
                    {panel("strip", &|| strip::view(&app))}
                </div>
            </div>
            <div class="folds">
                {panel("image", &|| fold("Image", "Registries, digests and your own mirror", html! {
                    <image::Image app={app.clone()} />
                }))}
                {panel("cluster", &|| fold("Cluster upgrade", "What your platform will do, and a runbook", when_loaded(&app, |app, later| {
                    html! { <Cluster app={app.clone()} {later} /> }
                })))}
                {panel("history", &|| fold("What changed between the releases", "By plugin", when_loaded(&app, |app, later| {
                    html! { <History app={app.clone()} {later} /> }
                })))}
            </div>
            if app.host().embedded() {
                <share::FullPageLink app={app.clone()} />
            }
        </div>
    }
}
