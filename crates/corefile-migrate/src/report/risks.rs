//! The releases on which a file meets a known fault.

use crate::catalog::{BEHAVIOURS, Impact, Nature, PLUGINS, Plugin, Purpose, Rule};
use crate::model::{Model, ServerBlock, Survey, lines_meeting};
use crate::release::Releases;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Risks {
    /// Those with a regression that concerns the file and is not folded.
    pub regressions: Releases,
    /// Those with an advisory that the file is or may be exposed to.
    pub advisories: Releases,
}

pub(super) fn regressions(model: &Model, survey: &Survey) -> Releases {
    let mut releases = Releases::NONE;
    for behaviour in BEHAVIOURS.iter().filter(|it| it.nature == Nature::Regression && it.impact != Impact::Low) {
        if survey.first_line(behaviour.needs).is_some() {
            releases |= behaviour.releases();
        }
    }
    let used = model.servers.iter().fold(0, |used, server| used | server.plugins);
    for plugin in PLUGINS.iter().filter(|plugin| used & plugin.bit != 0) {
        for rule in plugin.rules.iter().filter(|rule| is_of_passing_fault(rule, plugin)) {
            let meets = |server: &ServerBlock| {
                let mut lines =
                    server.named(plugin.name).flat_map(|it| lines_meeting(&rule.condition, plugin, it, server));
                lines.any(|(_, on)| !(on & rule.on).is_empty())
            };
            if model.servers.iter().filter(|server| server.plugins & plugin.bit != 0).any(meets) {
                releases |= rule.on;
            }
        }
    }
    releases
}

/// A warning about something that some release brought in, and a later one took back.
fn is_of_passing_fault(rule: &Rule, plugin: &Plugin) -> bool {
    let at_an_end =
        [plugin.releases.first(), plugin.releases.last()].into_iter().flatten().any(|end| rule.on.contains(end));
    rule.purpose == Purpose::Warning && !at_an_end
}
