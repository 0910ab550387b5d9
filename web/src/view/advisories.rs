//! The security advisories that the move fixes, leaves open or brings in.

use corefile_migrate::{Advisory, AdvisoryStatus, Report};
use yew::prelude::*;

use super::app::App;
use super::widgets::{fold, label, message, outside_link, paragraph};
use crate::controls::Control;

/// Those that this file is or may be exposed to.
pub fn concerning(report: &Report) -> Option<Html> {
    let summary = || paragraph("foot", &report.security.summary(&report.advisories));
    report.advisories.iter().any(|advisory| !advisory.folded).then(|| html! { <>{list(report, false)}{summary()}</> })
}

pub fn others(app: &App, report: &Report) -> Option<Html> {
    let number = report.advisories.iter().filter(|advisory| advisory.folded).count();
    (number > 0)
        .then(|| fold(app, Control::OtherAdvisories, "Other advisories", &number.to_string(), &|| list(report, true)))
}

fn list(report: &Report, folded: bool) -> Html {
    html! { <ul>{for report.advisories.iter().filter(|advisory| advisory.folded == folded).map(item)}</ul> }
}

fn item(advisory: &Advisory) -> Html {
    let tone = match advisory.status {
        _ if advisory.folded => "neutral",
        AdvisoryStatus::Fixed => "starts",
        AdvisoryStatus::Open | AdvisoryStatus::Introduced => "unknown",
    };
    html! {
        <li class="finding advisory">
            {label(tone, &advisory.label())}
            <div><p>{outside_link(&advisory.link, advisory.id)}{": "}{message(&advisory.description())}</p></div>
        </li>
    }
}
