//! Checks that each directive of a server block exists, and hands its words to its plugin's grammar.

use corefile_syntax::Word;

use super::checked::Checked;
use super::problem::{Cause, Effect, Problem};
use super::{irregular, stream, wording};
use crate::catalog::{Code, PLUGINS, Plugin, facts, is_masked, is_variable};
use crate::model::{Build, Directive, ServerBlock, lines_meeting};
use crate::release::Releases;

/// `words` is only a buffer, kept from one server to the next.
pub fn check<'a>(server: &ServerBlock<'a>, words: &mut Vec<&'a Word<'a>>, checked: &mut Checked<'a>) {
    let (mut read, build) = (0, &checked.sources[server.root].build);
    for (index, directive) in server.directives.iter().enumerate().filter(|(_, directive)| !directive.is_copy) {
        let Some(plugin) = directive.plugin else {
            foreign(directive.name(), build, checked);
            continue;
        };
        presence(plugin, directive.name(), build, checked);
        let first = read & plugin.bit == 0 || server.conditional;
        read |= plugin.bit;
        if first {
            let joined = server.repeats(plugin) && !server.conditional;
            let uses = if joined { &server.directives[index..] } else { std::slice::from_ref(directive) };
            words.clear();
            for directive in uses.iter().filter(|directive| directive.name().is(plugin.name)) {
                if directive.expanded.is_empty() {
                    words.extend(directive.words)
                } else {
                    words.extend(&directive.expanded)
                }
            }
            stream::check(plugin, words, checked);
        }
        refusals(plugin, directive, server, if first { Releases::ALL } else { !plugin.first_only }, checked);
        irregular::check(plugin, directive, server, checked);
    }
}

fn presence<'a>(plugin: &'static Plugin, name: &'a Word<'a>, build: &Build, checked: &mut Checked<'a>) {
    if plugin.releases != Releases::ALL {
        checked.report(Problem::of(plugin, name, !plugin.releases, Effect::Refused, Cause::Absent));
    }
    let lacking = build.lacks(plugin.name);
    if !lacking.is_empty() {
        let message = format!(
            "node-local-dns is built without `{}` on this release of CoreDNS. Delete the line, or choose another image.",
            plugin.name
        );
        checked.report(Problem::new(name, Effect::Refused, Code::PluginNotInImage, message).in_plugin(plugin, lacking));
    }
}

fn foreign<'a>(name: &'a Word<'a>, build: &Build, checked: &mut Checked<'a>) {
    if is_masked(&name.value) {
        return;
    }
    if is_variable(&name.value) {
        let message = format!("`{}` names a plugin only at run time, so the line was not checked.", name.value);
        checked.report(Problem::new(name, Effect::Unknown, Code::VariableName, message));
        return checked.report(Problem::stated(name, Effect::Refused, &facts::NO_VARIABLE_DIRECTIVE));
    }
    let could_be_plugin = name.value.starts_with(char::is_alphabetic)
        && name.value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    // Some external plugins share a short name with an option, so that alone settles nothing.
    let telling = name.value.contains('_') || name.is("fallthrough");
    let is_option = |plugin: &Plugin| telling && plugin.option(&name.value).is_some();
    let certain = PLUGINS.iter().any(is_option)
        || *build != Build::Unknown
        || !could_be_plugin
        || wording::nearest(&name.value, PLUGINS.iter().map(|plugin| plugin.name), 1 + name.value.len() / 11).is_some();
    let effect = if certain { Effect::Refused } else { Effect::Unknown };
    checked.report(Problem {
        at: name,
        head: name,
        plugin: None,
        releases: Releases::ALL,
        effect,
        cause: Cause::Foreign,
    });
}

fn refusals<'a>(
    plugin: &'static Plugin,
    directive: &Directive<'a>,
    server: &ServerBlock<'a>,
    read_on: Releases,
    checked: &mut Checked<'a>,
) {
    if plugin.refusals.is_empty() {
        return;
    }
    // A block that opens on the next line gives the plugin no options.
    let last_argument = &directive.head[directive.head.len() - 1];
    let is_detached = directive.words.get(directive.head.len()).is_some_and(|open| !open.continues(last_argument));
    let without_options = Directive { expanded: Vec::new(), options: Vec::new(), ..*directive };
    let directive = if is_detached && plugin.block_unread.is_none() { &without_options } else { directive };
    for refusal in plugin.refusals {
        for (line, releases) in lines_meeting(&refusal.condition, plugin, directive, server) {
            let effect = if refusal.condition.with.is_empty() { Effect::Refused } else { Effect::Conflict };
            let problem = Problem::new(&line[0], effect, Code::CombinationRefused, refusal.says);
            checked.report(problem.in_plugin(plugin, releases & refusal.releases & read_on));
        }
    }
}
