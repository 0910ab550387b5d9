//! The findings under their headings, with a switch for each fix.

use corefile_migrate::Finding;
use yew::prelude::*;

use super::advisories::advisories;
use super::app::{App, Props};
use super::widgets::{
    Fold, badge, flag, message, paged, source_link, switch, text_button, use_scroll_to_focus, use_until_focus,
};
use crate::analysis::{Group, is_applied};
use crate::state::{Action, Pane};
use crate::summary;

const PAGE: usize = 25;

#[component]
pub(super) fn Findings(Props { app }: &Props) -> Html {
    let within = use_scroll_to_focus(app, Pane::Findings);
    let Some(analysis) = app.state.analysis() else { return Html::default() };
    let (deprecations, defaults) = (app.state.work.deprecations, app.state.adds_defaults());
    let readonly = app.host().readonly();
    let unfolded = analysis.report.findings.iter().filter(|finding| !finding.folded).count();
    html! {
        <section class="card findings" aria-label="Findings" ref={within}>
            <div class="bar">
                <h2>{summary::count(unfolded, "finding")}</h2>
                {switch("Rewrite deprecations", None, deprecations, readonly,
                    app.sends(Action::Deprecations(!deprecations)))}
                {switch("Add new defaults", None, defaults, readonly, app.sends(Action::Defaults(!defaults)))}
            </div>
            for group in Group::ALL {
                <List app={app.clone()} {group} />
            }
            {advisories(&analysis.report)}
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct ListProps {
    app: App,
    group: Group,
}

#[component]
fn List(ListProps { app, group }: &ListProps) -> Html {
    let findings = app.state.analysis().map(|analysis| analysis.group(*group, &app.state.pinned)).unwrap_or_default();
    let focused = findings.iter().position(|finding| app.state.is_focused(&finding.id));
    let (page, turn) = use_until_focus(app, focused.map(|index| index / PAGE));
    let (shown, pager) = paged(findings.len(), PAGE, page, turn);
    let list = html! { <><ul>{for shown.map(|index| item(app, *group, index, findings[index]))}</ul>{pager}</> };
    let number = findings.len().to_string();
    match group {
        _ if findings.is_empty() => Html::default(),
        Group::Notes | Group::Folded => {
            html! { <Fold title={group.title()} hint={number} wanted={focused.is_some()}>{list}</Fold> }
        }
        _ => html! { <><h3>{group.title()}{" "}<small>{number}</small></h3>{list}</> },
    }
}

fn item(app: &App, group: Group, index: usize, finding: &Finding) -> Html {
    let show = |label: &str, pane| text_button(label, app.sends(Action::Focus(finding.id.clone(), pane)));
    let applied = is_applied(finding);
    let message_id = format!("finding-{}-{index}", group as u8);
    html! {
        <li class="finding" tabindex="-1" aria-current={flag(app.state.is_focused(&finding.id))}>
            {badge(finding)}
            <div>
                <p id={message_id.clone()}>{message(&finding.message)}</p>
                <p class="meta">
                    if let Some(place) = summary::place(finding) {
                        if finding.file.is_none() && app.shows("input") {
                            {show(&place, Pane::Editor)}
                        } else {
                            <span>{place}</span>
                        }
                    }
                    if applied && app.shows("output") {
                        {show("Show change", Pane::Diff)}
                    }
                    if let Some(release) = finding.release {
                        <span>{"CoreDNS "}{release.version()}</span>
                    }
                    {source_link(finding.link)}
                </p>
            </div>
            if finding.fix.is_some() {
                {switch("Apply", Some(message_id), applied, app.host().readonly(),
                    app.sends(Action::Choose(finding.id.clone(), !applied)))}
            }
        </li>
    }
}
