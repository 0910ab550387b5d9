//! A picture of all releases, showing where the input starts and where the output does.

use corefile_migrate::{Compatibility, Release, Releases, Verdict};
use yew::prelude::*;

use super::app::{App, handler};
use super::verdict::tone;
use crate::state::{Action, Side};

pub fn view(app: &App) -> Html {
    let Some(report) = app.state.report() else { return Html::default() };
    html! {
        <Strip from={report.from} to={report.to} input={report.input_releases} output={report.output_releases}
            readonly={app.host().readonly()} dispatch={app.dispatch.clone()} />
    }
}

/// Only what the picture shows, so that most key presses do not redraw it.
#[derive(PartialEq, Properties)]
struct StripProps {
    from: Option<Release>,
    to: Release,
    input: Compatibility,
    output: Compatibility,
    readonly: bool,
    dispatch: Callback<Action>,
}

#[component]
fn Strip(&StripProps { from, to, input, output, readonly, ref dispatch }: &StripProps) -> Html {
    let all: Vec<Release> = Releases::ALL.iter().collect();
    let (target, last) = (all.partition_point(|&release| release < to), all.len() - 1);
    let pick = move |to: Release| (!readonly).then(|| Action::Pick(Side::To, to.version().into()));
    let onkeydown = handler(dispatch, move |event: KeyboardEvent| {
        let index = match event.key().as_str() {
            "ArrowLeft" | "ArrowDown" => target.saturating_sub(1),
            "ArrowRight" | "ArrowUp" => last.min(target + 1),
            "Home" => 0,
            "End" => last,
            _ => return None,
        };
        event.prevent_default();
        pick(Releases::ALL.iter().nth(index)?)
    });
    let column = |&release: &Release| {
        let (given, migrated) = (input.verdict(release), output.verdict(release));
        let class = classes!((release == to).then_some("to"), (Some(release) == from).then_some("from"));
        let title = format!("{release}: your file {}, the migrated file {}", verb(given), verb(migrated));
        // A series of one release has no room for its label.
        let minor =
            release.version().strip_suffix(".0").filter(|minor| Release::named(&format!("{minor}.1")).is_some());
        html! {
            <div {class} {title} data-minor={minor} onclick={handler(dispatch, move |_| pick(release))}>
                <span class={tone(given)} /><span class={tone(migrated)} />
            </div>
        }
    };
    html! {
        <section class="card strip">
            <div class="bar">
                <h2>{"Where it starts"}</h2>
                <p class="legend">
                    <span class="starts" />{"Starts"}
                    <span class="unknown" />{"Cannot tell"}
                    <span class="fails" />{"Fails"}
                </p>
            </div>
            <div class="chart">
                <div class="names" aria-hidden="true"><span>{"Yours"}</span><span>{"Migrated"}</span></div>
                <div class="columns" role="slider" tabindex="0" aria-label="Target release" aria-valuemin="0"
                    aria-valuemax={last.to_string()} aria-valuenow={target.to_string()}
                    aria-valuetext={to.version()} {onkeydown}>
                    {for all.iter().map(column)}
                </div>
            </div>
            <p class="foot">
                {sentence("Your file", input)}{sentence("The migrated file", output)}
                if !readonly {
                    {"Click a release to make it the target."}
                }
            </p>
        </section>
    }
}

fn verb(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Starts => "starts",
        Verdict::Unknown => "may start",
        Verdict::Fails => "fails",
    }
}

fn sentence(subject: &str, Compatibility { starts, unknown, .. }: Compatibility) -> String {
    match (starts.is_empty(), unknown.is_empty()) {
        (_, true) => format!("{subject} starts on {starts}. "),
        (true, false) => format!("{subject} may start on {unknown}. "),
        (false, false) => format!("{subject} starts on {starts}, and may start on {unknown}. "),
    }
}
