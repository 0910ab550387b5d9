//! The bar with the two pickers, and the switches for the fixes that are not needed to start.

use corefile_migrate::cluster::{ReleaseOrigin, kubernetes_versions};
use yew::prelude::*;

use super::app::App;
use super::picker::Picker;
use super::widgets::{flag, paragraph, select, switch};
use crate::action::{Action, Change, Side};
use crate::change::adds_defaults;
use crate::controls::Control;
use crate::examples::EXAMPLES;

pub fn view(app: &App) -> Html {
    let (state, work) = (&app.state, &app.state.work);
    let has_kubernetes = !work.from_kubernetes.is_empty() || !work.to_kubernetes.is_empty();
    let by_kubernetes = state.controls.get(Control::ByKubernetes).map_or(has_kubernetes, |value| value > 0);
    let is_assumed = state.analysis().is_some_and(|analysis| analysis.settled.from_origin == ReleaseOrigin::Assumed);
    html! {
        <section class="releases" aria-label="Releases">
            <div class="pair">
                <Picker app={app.clone()} side={Side::From} />
                <button type="button" class="button swap" aria-label="Swap the releases" title="Swap the releases"
                    disabled={app.host().readonly()} onclick={app.sends(Change::Swap.into())}>
                    <svg viewBox="0 0 16 16" aria-hidden="true"><path d="M2 5h11l-3-3M14 11H3l3 3" /></svg>
                </button>
                <Picker app={app.clone()} side={Side::To} />
            </div>
            if !app.host().embedded() || app.shows("cluster") {
                <button type="button" class="link" aria-expanded={flag(by_kubernetes)}
                    onclick={app.sends(Action::Set(Control::ByKubernetes, usize::from(!by_kubernetes)))}>
                    {"Pick by Kubernetes version"}
                </button>
            }
            if by_kubernetes {
                <div class="pair">
                    {kubernetes(app, Side::From, "From Kubernetes", &work.from_kubernetes)}
                    {kubernetes(app, Side::To, "To Kubernetes", &work.to_kubernetes)}
                </div>
            }
            if app.shows("findings") {
                {switches(app)}
            }
            if is_assumed && EXAMPLES.iter().all(|example| *work.text != *example.text) {
                {paragraph("hint", "From is still the example’s. Pick the release that you run.")}
            }
        </section>
    }
}

pub fn switches(app: &App) -> Html {
    let (deprecations, defaults) = (app.state.work.deprecations, adds_defaults(&app.state.work, &app.state.outcome));
    let readonly = app.host().readonly();
    html! {
        <div class="switches">
            {switch("Rewrite deprecations", None, deprecations, readonly, app.sends(Change::Deprecations(!deprecations).into()))}
            {switch("Add new defaults", None, defaults, readonly, app.sends(Change::Defaults(!defaults).into()))}
        </div>
    }
}

fn kubernetes(app: &App, side: Side, label: &str, chosen: &str) -> Html {
    let versions = kubernetes_versions();
    let mut options = vec![("", "Not set")];
    options.extend(versions.iter().rev().map(|kubernetes| (kubernetes.version, kubernetes.label)));
    let pick = app.takes(move |version| Change::PickKubernetes(side, version).into());
    select(label, chosen, &options, app.host().readonly(), pick)
}
