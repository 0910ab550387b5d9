//! Try a name: its way through the file, drawn as a chain.

use corefile_migrate::{Route, RouteComparison};
use yew::prelude::*;

use super::app::App;
use super::widgets::{button, fold, heading, message, paragraph, select, text_button, text_field, when_loaded};
use crate::action::Action;
use crate::analysis::Analysis;
use crate::controls::Control;
use crate::trial::{given_line, is_one_way};

const MAX_STEPS: usize = 50;
const TYPES: [&str; 9] = ["A", "AAAA", "CNAME", "MX", "NS", "PTR", "SOA", "SRV", "TXT"];

pub fn view(app: &App) -> Html {
    let Some(analysis) = app.state.analysis() else { return Html::default() };
    let body = || when_loaded(app, || form(app, analysis));
    html! {
        <section class="card trial" aria-label="Try a name" tabindex="-1">
            {fold(app, Control::Trial, "Try a name", "See which plugin answers it", &body)}
        </section>
    }
}

fn form(app: &App, analysis: &Analysis) -> Html {
    let trial = &app.state.trial;
    let Some(tried) = &trial.result else { return Html::default() };
    let mut types: Vec<_> = TYPES.into_iter().map(|name| (name, name)).collect();
    if !TYPES.contains(&trial.record_type()) {
        types.push((trial.record_type(), trial.record_type()));
    }
    html! {
        <div class="stack">
            <div class="fields">
                {text_field("Name", &trial.name, "www.example.org", false, app.takes(Action::TryName))}
                {select("Type", trial.record_type(), &types, false, app.takes(Action::TryType))}
            </div>
            <div class="suggested" role="group" aria-label="Names that the file suggests">
                for query in &tried.suggested {
                    {button(&query.to_string(), app.sends(Action::Try(query.clone().into())))}
                }
            </div>
            {match &tried.compared {
                Some(Ok(compared)) => ways(app, analysis, compared),
                Some(Err(error)) => paragraph("caution", &error.to_string()),
                None => Html::default(),
            }}
        </div>
    }
}

fn ways(app: &App, analysis: &Analysis, compared: &RouteComparison) -> Html {
    let (before, after) = (&compared.before, &compared.after);
    let client = before.client.as_ref().map(|client| format!(" from {client}")).unwrap_or_default();
    let fate = if compared.same { "ends the same way on both releases" } else { "does not end the same way on both" };
    html! {
        <>
            <p role="status">{message(&format!("`{}` {}{client} on port {} {fate}.", before.name, before.record_type, before.port))}</p>
            <div class="ways">
                if is_one_way(compared) {
                    {chain(app, analysis, after, &format!("On {} and {}", before.release, after.release), true)}
                } else {
                    {chain(app, analysis, before, &format!("Your file on {}", before.release), false)}
                    {chain(app, analysis, after, &format!("Migrated, on {}", after.release), true)}
                }
            </div>
        </>
    }
}

/// An ordered list, which is the picture and its text alike.
fn chain(app: &App, analysis: &Analysis, route: &Route, title: &str, is_migrated: bool) -> Html {
    let link = |class: &'static str, name: &str, file: &Option<String>, line: Option<u32>, sentence: &str| {
        let file = analysis.file_index(file.as_deref());
        let line = line.map(|line| if is_migrated { given_line(analysis, file, line) } else { line });
        html! {
            <li {class}>
                <b>{name}</b>{" "}
                if let Some(line) = line {
                    {text_button(&format!("Line {line}"), app.sends(Action::GoToLine(file, line)))}
                }
                {paragraph("", sentence)}
            </li>
        }
    };
    html! {
        <div>
            {heading(title)}
            if let Some(cause) = route.causes.first() {
                {paragraph("caution", &format!("This is only what the text suggests. {}", cause.message))}
            }
            <ol class="chain" aria-label={title.to_owned()}>
                if let Some(block) = &route.block {
                    {link("block", &format!("{}:{}", block.zone, block.port), &block.file, Some(block.line), &block.message)}
                }
                for step in route.steps.iter().take(MAX_STEPS) {
                    {link("step", &step.plugin, &step.file, Some(step.line), &step.message)}
                }
                if route.steps.len() > MAX_STEPS {
                    {link("step", "…", &None, None, &format!("{} more steps.", route.steps.len() - MAX_STEPS))}
                }
                for outcome in route.outcomes.iter().take(MAX_STEPS) {
                    {match &outcome.when {
                        None => link("answer", "Answer", &outcome.file, outcome.line, &outcome.message),
                        Some(when) => link("otherwise", "Or", &outcome.file, outcome.line, &format!("If {when}, {}", outcome.message.replacen("The ", "the ", 1))),
                    }}
                }
            </ol>
        </div>
    }
}
