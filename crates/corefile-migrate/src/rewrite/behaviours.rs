//! Tells the changes of behaviour that concern this file, each once, at the first line that meets it.

use corefile_syntax::Word;

use super::context::Context;
use crate::catalog::{self, BEHAVIOURS, Impact, Nature, subject};
use crate::finding::{Finding, Located, Severity};
use crate::model::Survey;

pub fn behaviours<'a>(cx: &Context<'_, 'a>, survey: &Survey<'_, 'a>) -> Vec<Located<&'a Word<'a>>> {
    let (from, to, mut found) = (cx.goal.from, cx.goal.to, Vec::new());
    for behaviour in BEHAVIOURS {
        let Some(impact) = behaviour.impact_on(from, to) else { continue };
        let Some(line) = survey.first_line(behaviour.needs) else { continue };
        // A line that this migration wrote has no past on the source to compare with.
        let is_fault_of_target = behaviour.nature == Nature::Regression && behaviour.releases().contains(to);
        if cx.is_written_by_fix(&line[0]) && !is_fault_of_target {
            continue;
        }
        let severity = if impact == Impact::High { Severity::Warning } else { Severity::Info };
        let plugin = subject(behaviour.needs).map(|first| catalog::plugin(&line[0].value).unwrap_or(first));
        let finding = Finding {
            folded: impact == Impact::Low,
            plugin: plugin.map(|plugin| plugin.name.into()),
            release: behaviour.releases().change_near(to, from),
            link: Some(behaviour.link),
            ..Finding::unplaced(behaviour.code, severity, behaviour.message(to))
        };
        found.push(Located { at: &line[0], finding });
    }
    found
}
