//! The bar with the two pickers.

use corefile_migrate::cluster::kubernetes_versions;
use yew::prelude::*;

use super::app::{App, Props};
use super::picker::Picker;
use super::widgets::{flag, select};
use crate::state::{Action, Side};

#[component]
pub(super) fn ReleaseBar(Props { app }: &Props) -> Html {
    let work = &app.state.work;
    let by_kubernetes = use_state(|| !work.from_kubernetes.is_empty() || !work.to_kubernetes.is_empty());
    let onclick = {
        let by_kubernetes = by_kubernetes.clone();
        move |_| by_kubernetes.set(!*by_kubernetes)
    };
    html! {
        <section class="releases" aria-label="Releases">
            <div class="pair">
                <Picker app={app.clone()} side={Side::From} />
                <button type="button" class="button swap" aria-label="Swap the releases" title="Swap the releases"
                    disabled={app.host().readonly()} onclick={app.sends(Action::Swap)}>
                    <svg viewBox="0 0 16 16" aria-hidden="true"><path d="M2 5h11l-3-3M14 11H3l3 3" /></svg>
                </button>
                <Picker app={app.clone()} side={Side::To} />
            </div>
            if !app.host().embedded() || app.shows("cluster") {
                <button type="button" class="link" aria-expanded={flag(*by_kubernetes)} {onclick}>
                    {"Pick by Kubernetes version"}
                </button>
            }
            if app.state.has_examples_release() && !*by_kubernetes {
                <p class="hint">{"From is still the example’s. Pick the release that you run."}</p>
            }
            if *by_kubernetes {
                <div class="pair">
                    {kubernetes(app, Side::From, "From Kubernetes", &work.from_kubernetes)}
                    {kubernetes(app, Side::To, "To Kubernetes", &work.to_kubernetes)}
                </div>
            }
        </section>
    }
}

fn kubernetes(app: &App, side: Side, label: &str, chosen: &str) -> Html {
    let versions = kubernetes_versions();
    let mut options = vec![("", "Not set")];
    options.extend(versions.iter().rev().map(|kubernetes| (kubernetes.version, kubernetes.label)));
    let pick = app.dispatch.reform(move |version| Action::PickKubernetes(side, version));
    select(label, chosen, &options, app.host().readonly(), pick)
}
