//! What changed between the two releases, by plugin. It needs no Corefile.

use corefile_migrate::{Change, changes};
use yew::prelude::*;

use super::app::App;
use super::widgets::{label, message, paragraph, source_link, text_field};
use crate::action::{Action, Side};
use crate::summary::count;

pub fn view(app: &App) -> Html {
    let Some((from, to)) = app.state.release(Side::From).zip(app.state.release(Side::To)) else {
        return paragraph("", "Pick both releases above.");
    };
    let (mut changes, filter) = (changes(from, to), app.state.history_filter.trim().to_ascii_lowercase());
    changes.retain(|change| change.plugin.contains(&filter));
    html! {
        <div class="history">
            {text_field("Filter by plugin", &app.state.history_filter, "forward", false, app.takes(Action::FilterHistory))}
            <p role="status">{format!("{} between {from} and {to}.", count(changes.len(), "change"))}</p>
            <div class="plugins">
                {for changes.chunk_by(|a, b| a.plugin == b.plugin).map(|each| plugin(each, !filter.is_empty()))}
            </div>
        </div>
    }
}

fn plugin(changes: &[Change], open: bool) -> Html {
    html! {
        <details {open}>
            <summary><code>{changes[0].plugin}</code>{" "}<small>{changes.len()}</small></summary>
            <ul class="remarks">
                for change in changes {
                    <li>
                        {label("neutral", change.release.version())}
                        <p>
                            if let Some(option) = change.option.filter(|option| !change.message.contains(option)) {
                                <code>{option}</code>{": "}
                            }
                            {message(&change.message)}{" "}{source_link(change.link)}
                        </p>
                    </li>
                }
            </ul>
        </details>
    }
}
