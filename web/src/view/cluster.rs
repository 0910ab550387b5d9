//! What the platform's own upgrade will do to the Corefile, and the steps to take around it.

use corefile_migrate::Finding;
use corefile_migrate::cluster::{Fate, Plan, Step, platforms};
use corefile_syntax::Order;
use yew::prelude::*;

use super::app::{App, LaterProps};
use super::image;
use super::same::Same;
use super::widgets::{copy_button, copyable, message, remarks, select};
use crate::state::Action;

#[component]
pub(super) fn Cluster(LaterProps { app, later }: &LaterProps) -> Html {
    let plan = use_memo(Same(app.state.work.clone()), |_| later.run(|| app.state.plan()));
    let platforms = platforms();
    let mut options = vec![("", "Tell from the document")];
    options.extend(platforms.iter().map(|platform| (platform.name, platform.title)));
    let title = |name: &str| platforms.iter().find(|known| known.name == name).map_or("", |known| known.title);
    let pick = app.dispatch.reform(Action::Platform);
    html! {
        <div class="stack">
            <div class="fields">
                {select("Platform", &app.state.work.platform, &options, app.host().readonly(), pick)}
                {image::field(app)}
            </div>
            {match &*plan {
                Ok(plan) => later.run(|| view(app, plan, title(plan.platform))),
                Err(error) => html! { <p class="caution">{message(&error.to_string())}</p> },
            }}
        </div>
    }
}

fn view(app: &App, plan: &Plan, platform: &str) -> Html {
    let listed = app.state.analysis().filter(|_| app.shows("findings"));
    let mut listed: Vec<&str> =
        listed.iter().flat_map(|analysis| &analysis.report.findings).map(|finding| &*finding.id).collect();
    listed.order();
    let is_new = |finding: &&Finding| !finding.folded && listed.binary_search(&&*finding.id).is_err();
    let markdown = plan.markdown.clone();
    let tone = if matches!(plan.corefile, Fate::Overwritten | Fate::Blocked) { "caution" } else { "" };
    html! {
        <>
            <h3>{"What an upgrade will do: "}{platform}</h3>
            <p class={tone}>{message(plan.corefile.advice())}</p>
            <ul class="remarks" aria-label="Preflight checks">
                for check in &plan.preflight {
                    <li>
                        <span class={if check.passes { "badge starts" } else { "badge fails" }}>
                            {if check.passes { "Passes" } else { "Fails" }}
                        </span>
                        <p><b>{check.name}</b>{": "}{message(&check.message)}</p>
                    </li>
                }
            </ul>
            {remarks(plan.findings.iter().filter(is_new).take(50))}
            if !plan.hops.is_empty() {
                <h3>{"On the way"}</h3>
                for hop in &plan.hops {
                    <p>{hop.summary()}</p>
                    if !hop.findings.is_empty() {
                        {remarks(hop.findings.iter().take(50))}
                    }
                }
            }
            if !plan.settings.is_empty() {
                <h3>{"Settings"}</h3>
                <dl>
                    for setting in &plan.settings {
                        <div><dt><code>{&*setting.name}</code></dt><dd><code>{&*setting.value}</code></dd></div>
                    }
                </dl>
            }
            <div class="row">
                <h3>{"Runbook"}</h3>
                {copy_button(app, "Copy as Markdown", "the runbook", move || markdown.clone())}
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
