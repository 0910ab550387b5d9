//! Checks that each directive of a server block exists, and hands its words to its plugin's grammar.

use corefile_syntax::Word;
use rustc_hash::FxHashSet;

use super::{Cause, Checked, Effect, Problem, explain, irregular, stream};
use crate::catalog::{PLUGINS, Plugin, spans};
use crate::engine::{Build, Program, Server, Stanza, is_masked, is_variable};
use crate::release::Releases;

/// `words` is only a buffer, kept from one server to the next.
pub fn check<'a>(server: &Server<'a>, words: &mut Vec<&'a Word<'a>>, checked: &mut Checked<'a>) {
    let (mut read, build) = (0, &checked.job.sources[server.root].build);
    for (index, stanza) in server.stanzas.iter().enumerate().filter(|(_, stanza)| !stanza.is_copy) {
        let Some(plugin) = stanza.plugin else {
            foreign(stanza.name(), build, checked);
            continue;
        };
        presence(plugin, stanza.name(), build, checked);
        let first = read & plugin.bit == 0 || server.conditional;
        read |= plugin.bit;
        if first {
            let joined = server.repeated & plugin.bit != 0 && !server.conditional;
            let uses = if joined { &server.stanzas[index..] } else { std::slice::from_ref(stanza) };
            words.clear();
            for stanza in uses.iter().filter(|stanza| stanza.name().is(plugin.name)) {
                if stanza.expanded.is_empty() { words.extend(stanza.words) } else { words.extend(&stanza.expanded) }
            }
            stream::check(plugin, words, checked);
        }
        refusals(plugin, stanza, server, if first { Releases::ALL } else { !plugin.first_only }, checked);
        irregular::check(plugin, stanza, server, checked);
    }
}

pub fn missing_imports<'a>(program: &Program<'a>, sources: &'a [Vec<Word<'a>>], checked: &mut Checked<'a>) {
    if program.missing.is_empty() {
        return;
    }
    let snippet = |word: &'a Word<'a>| Some((word.file, word.value.strip_prefix('(')?.strip_suffix(')')?));
    let snippets: FxHashSet<(u32, &str)> = sources.iter().flatten().filter_map(snippet).collect();
    for pattern in &program.missing {
        let name = &*pattern.value;
        checked.report(if snippets.contains(&(pattern.file, name)) {
            let message = format!("The snippet `{name}` is defined after this import. Move it above its first use.");
            Problem::said(pattern, Effect::Conflict, "snippet-defined-late", message)
        } else {
            let message =
                format!("`{name}` is imported but was not supplied, so its lines were neither checked nor migrated.");
            Problem::said(pattern, Effect::Unknown, "import-not-supplied", message)
        });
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
        checked.report(Problem::said(name, Effect::Refused, "plugin-not-in-image", message).in_plugin(plugin, lacking));
    }
}

fn foreign<'a>(name: &'a Word<'a>, build: &Build, checked: &mut Checked<'a>) {
    if is_masked(&name.value) {
        return;
    }
    if is_variable(&name.value) {
        let message = format!("`{}` names a plugin only at run time, so the line was not checked.", name.value);
        checked.report(Problem::said(name, Effect::Unknown, "variable-name", message));
        return checked.report(Problem::in_span(name, Effect::Refused, &spans::NO_VARIABLE_DIRECTIVE));
    }
    let could_be_plugin = name.value.starts_with(char::is_alphabetic)
        && name.value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    // Some external plugins share a short name with an option, so that alone settles nothing.
    let telling = name.value.contains('_') || name.is("fallthrough");
    let is_option = |plugin: &Plugin| telling && plugin.option(&name.value).is_some();
    let certain = PLUGINS.iter().any(is_option)
        || *build != Build::Unknown
        || !could_be_plugin
        || explain::nearest(&name.value, PLUGINS.iter().map(|plugin| plugin.name), 1 + name.value.len() / 11).is_some();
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
    stanza: &Stanza<'a>,
    server: &Server<'a>,
    read_on: Releases,
    checked: &mut Checked<'a>,
) {
    // A block that opens on the next line gives the plugin no options.
    let detached = stanza
        .words
        .get(stanza.head.len() - 1..)
        .is_some_and(|words| matches!(words, [last, open, ..] if !open.continues(last)));
    let stanza = if detached && plugin.block_unread.is_none() {
        &Stanza { expanded: Vec::new(), options: Vec::new(), ..*stanza }
    } else {
        stanza
    };
    for refusal in plugin.refusals {
        for (line, releases) in refusal.condition.lines(plugin, stanza, server) {
            let effect = if refusal.condition.with.is_empty() { Effect::Refused } else { Effect::Conflict };
            let problem = Problem::said(&line[0], effect, "combination-refused", refusal.says);
            checked.report(problem.in_plugin(plugin, releases & refusal.releases & read_on));
        }
    }
}
