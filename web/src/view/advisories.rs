//! The security advisories that the move fixes, leaves open or brings in.

use corefile_migrate::{Advisory, AdvisoryStatus, Report};
use yew::prelude::*;

use super::widgets::{Fold, message};

pub fn advisories(report: &Report) -> Html {
    if report.advisories.is_empty() {
        return Html::default();
    }
    let (folded, concerning): (Vec<_>, Vec<_>) = report.advisories.iter().partition(|advisory| advisory.folded);
    html! {
        <>
            if !concerning.is_empty() {
                <Fold title="Security" hint={concerning.len().to_string()}>
                    <p class="finding">{report.security.summary(&report.advisories)}</p>
                    {list(&concerning)}
                </Fold>
            }
            if !folded.is_empty() {
                <Fold title="Other advisories" hint={folded.len().to_string()}>{list(&folded)}</Fold>
            }
        </>
    }
}

fn list(advisories: &[&Advisory]) -> Html {
    html! { <ul>{for advisories.iter().map(|advisory| item(advisory))}</ul> }
}

fn item(advisory: &Advisory) -> Html {
    let tone = match advisory.status {
        _ if advisory.folded => "neutral",
        AdvisoryStatus::Fixed => "starts",
        AdvisoryStatus::Open | AdvisoryStatus::Introduced => "unknown",
    };
    html! {
        <li class="finding">
            <span class={classes!("badge", tone)}>{advisory.label()}</span>
            <div>
                <a href={advisory.link.clone()} target="_blank" rel="noreferrer">{advisory.id}</a>
                {": "}{message(&advisory.description())}
            </div>
        </li>
    }
}
