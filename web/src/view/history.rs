//! What changed between the two releases, by plugin. It needs no Corefile.

use corefile_migrate::{Change, changes};
use yew::prelude::*;

use super::app::LaterProps;
use super::widgets::{message, source_link, typed};
use crate::state::Side;
use crate::summary::count;

#[component]
pub(super) fn History(LaterProps { app, later }: &LaterProps) -> Html {
    let filter = use_state(String::new);
    let releases = app.state.release(Side::From).zip(app.state.release(Side::To));
    let listed = use_memo((releases, filter.trim().to_ascii_lowercase()), |(releases, filter)| {
        let Some((from, to)) = *releases else { return html! { <p>{"Pick both releases above."}</p> } };
        let mut changes = later.run(|| changes(from, to));
        changes.retain(|change| change.plugin.contains(filter.as_str()));
        html! {
            <>
                <p role="status">{format!("{} between {from} and {to}.", count(changes.len(), "change"))}</p>
                <div class="plugins">
                    {for changes.chunk_by(|a, b| a.plugin == b.plugin).map(|each| plugin(each, !filter.is_empty()))}
                </div>
            </>
        }
    });
    let oninput = {
        let filter = filter.clone();
        move |event: InputEvent| filter.set(typed(&event))
    };
    html! {
        <div class="history">
            <label class="field">
                <span>{"Filter by plugin"}</span>
                <input type="search" placeholder="forward" value={(*filter).clone()} {oninput} />
            </label>
            {(*listed).clone()}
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
                        <span class="badge neutral">{change.release.version()}</span>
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
