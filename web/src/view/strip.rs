//! A picture of all releases, showing where the input and the output start, and where the file meets a known fault.

use corefile_migrate::{Compatibility, Release, Releases, Risks, Verdict};
use yew::prelude::*;

use super::app::App;
use super::store::Store;
use super::widgets::text_button;
use crate::action::{Change, Side};

pub fn view(app: &App) -> Html {
    let Some(report) = app.state.report() else { return Html::default() };
    html! {
        <Strip from={report.from} to={report.to} input={report.input_releases} output={report.output_releases}
            risks={report.risks} good={report.nearest_good_target()} store={app.store.clone()} />
    }
}

/// Only what the picture shows, so that most key presses do not redraw it.
#[derive(PartialEq, Properties)]
struct StripProps {
    from: Option<Release>,
    to: Release,
    input: Compatibility,
    output: Compatibility,
    risks: Risks,
    good: Option<Release>,
    store: Store,
}

#[component]
fn Strip(&StripProps { from, to, input, output, risks, good, ref store }: &StripProps) -> Html {
    let all: Vec<Release> = Releases::ALL.iter().collect();
    let (target, last) = (all.partition_point(|&release| release < to), all.len() - 1);
    let pick = {
        let store = store.clone();
        Callback::from(move |to: Release| {
            if !store.setup().host.readonly() {
                store.dispatch(Change::Pick(Side::To, to.version().into()).into());
            }
        })
    };
    let pick_by_key = pick.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let index = match event.key().as_str() {
            "ArrowLeft" | "ArrowDown" => target.saturating_sub(1),
            "ArrowRight" | "ArrowUp" => last.min(target + 1),
            "Home" => 0,
            "End" => last,
            _ => return,
        };
        event.prevent_default();
        Releases::ALL.iter().nth(index).into_iter().for_each(|release| pick_by_key.emit(release));
    };
    let picks = |release: Release| pick.reform(move |_| release);
    let column = |&release: &Release| {
        let (given, migrated) = (input.verdict(release), output.verdict(release));
        let class = classes!((release == to).then_some("to"), (Some(release) == from).then_some("from"));
        let title = format!("{release}: your file {}, the migrated file {}", verb(given), verb(migrated));
        let title = risk(risks, release).map_or(title.clone(), |risk| format!("{title}. It has {risk} for this file."));
        let mark = |releases: Releases| if releases.contains(release) { "risk" } else { "clear" };
        // A series of one release has no room for its label.
        let minor =
            release.version().strip_suffix(".0").filter(|minor| Release::named(&format!("{minor}.1")).is_some());
        html! {
            <div {class} {title} data-minor={minor} onclick={picks(release)}>
                for class in [tone(given), tone(migrated), mark(risks.regressions), mark(risks.advisories)] {
                    <span {class} />
                }
            </div>
        }
    };
    let suggestion = match (risk(risks, to), good.filter(|&good| good != to)) {
        (None, None) if good.is_some() => format!("{to} has no known regression or open advisory for this file. "),
        (None, None) => String::new(),
        (None, Some(_)) => format!("{to} is not a good target for this file. "),
        (Some(risk), Some(_)) => format!("{to} has {risk} for this file. "),
        (Some(risk), None) => {
            format!("{to} has {risk} for this file, and so has every other release that it could go to. ")
        }
    };
    html! {
        <section class="card strip">
            <div class="bar">
                <h2>{"Which release?"}</h2>
                <p class="legend">
                    for (class, meaning) in [("starts", "Starts"), ("unknown", "Cannot tell"), ("fails", "Fails"), ("risk", "Affected")] {
                        <span {class} />{meaning}
                    }
                </p>
            </div>
            <p class="suggestion">
                {suggestion}
                if let Some(good) = good.filter(|&good| good != to) {
                    {"The nearest good one is "}{text_button(good.version(), picks(good))}{"."}
                }
            </p>
            <div class="chart">
                <div class="names" aria-hidden="true">
                    for name in ["Yours", "Migrated", "Regression", "Advisory"] {
                        <span>{name}</span>
                    }
                </div>
                <div class={if from > Some(to) { "columns down" } else { "columns" }} role="slider" tabindex="0"
                    aria-label="Target release" aria-valuemin="0" aria-valuemax={last.to_string()}
                    aria-valuenow={target.to_string()} aria-valuetext={to.version()} {onkeydown}>
                    {for all.iter().map(column)}
                </div>
            </div>
            <p class="foot">{sentence("Your file", input)}{sentence("The migrated file", output)}</p>
        </section>
    }
}

fn risk(risks: Risks, release: Release) -> Option<&'static str> {
    match (risks.regressions.contains(release), risks.advisories.contains(release)) {
        (true, true) => Some("a known regression and an open advisory"),
        (true, false) => Some("a known regression"),
        (false, true) => Some("an open advisory"),
        (false, false) => None,
    }
}

/// The CSS class that colours a verdict.
fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Starts => "starts",
        Verdict::Unknown => "unknown",
        Verdict::Fails => "fails",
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
