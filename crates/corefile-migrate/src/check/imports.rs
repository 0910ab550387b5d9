//! Checks snippets and imports.

use corefile_syntax::{Word, glob};
use rustc_hash::FxHashSet;

use super::checked::Checked;
use super::problem::{Effect, Problem};
use crate::catalog::{Code, K3S_PLUGINS, Statement, facts, plugin};
use crate::model::{Import, ImportHost, ImportTarget, Model, SourceId, lines};
use crate::release::Releases;

/// CoreDNS's own limits, where it has them.
const MAX_SNIPPET_IMPORTS: usize = 10_000;
const MAX_FILE_IMPORTS: usize = 100_000;

pub fn check<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    snippets(model, checked);
    for of_root in model.imports.chunk_by(|a, b| a.root == b.root) {
        of_root.iter().for_each(|import| one_import(import, checked));
        let is_snippet = |import: &&Import| import.target == ImportTarget::Snippet;
        if let Some(excess) = of_root.iter().filter(is_snippet).nth(MAX_SNIPPET_IMPORTS) {
            refuse(&excess.line[0], &facts::TOO_MANY_SNIPPET_IMPORTS, checked);
        }
        if let Some(excess) = of_root.iter().filter(|import| !is_snippet(import)).nth(MAX_FILE_IMPORTS) {
            refuse(&excess.line[0], &facts::TOO_MANY_FILE_IMPORTS, checked);
        }
    }
    not_supplied(model, checked);
    outside_blocks(model, checked);
    // These go first: a line has one finding, and they say more.
    repeats_on_k3s(model, checked);
    for word in &model.loose_ends {
        let message = "These lines are added to a Corefile that was not supplied. It may have the same zone or plugin \
                       already, so give that Corefile too.";
        checked.report(Problem::new(word, Effect::Unknown, Code::CorefileNotSupplied, message));
    }
}

/// AKS reads the same keys into another Corefile, so the clash is not certain.
fn repeats_on_k3s<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    for fragment in model.servers.iter().filter(|server| server.key_words.is_empty() && server.open.is_none()) {
        for (directive, plugin) in fragment.stock().filter(|(_, plugin)| K3S_PLUGINS.contains(&plugin.name)) {
            let message = format!(
                "On k3s this crashes CoreDNS: its own Corefile, which was not supplied, has `{}`, and a server block \
                 may have only one. Use a `.server` key instead, with a block for your zone.",
                plugin.name
            );
            let problem = Problem::new(directive.name(), Effect::Unknown, Code::CorefileNotSupplied, message);
            checked.report(problem.in_plugin(plugin, plugin.once));
        }
    }
}

fn snippets<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    for snippet in &model.snippets {
        checked.report(Problem::stated(snippet.word, Effect::Unknown, &facts::SNIPPET_READ_AS_SERVER));
        if snippet.is_duplicate {
            let message = format!("The snippet `{}` is defined twice. Rename or delete one.", snippet.name);
            checked.report(Problem::new(snippet.word, Effect::Conflict, Code::DuplicateSnippet, message));
        }
        for line in lines(snippet.body) {
            if line[0].is("import") && line.get(1).is_some_and(|word| word.is(snippet.name)) {
                refuse(&line[0], &facts::SNIPPET_IMPORTS_ITSELF, checked);
            }
        }
    }
}

fn one_import<'a>(import: &Import<'a>, checked: &mut Checked<'a>) {
    let (word, pattern) = (&import.line[0], import.pattern());
    if let Some(host) = import.host {
        in_plugin(word, host, checked);
    }
    if import.target != ImportTarget::Snippet && glob::is_complex(&pattern.value) {
        refuse(word, &facts::IMPORT_GLOB_REFUSED, checked);
    }
    match import.target {
        ImportTarget::Snippet if SourceId::of(word) == import.root => refuse(word, &facts::NO_SNIPPETS, checked),
        ImportTarget::Snippet => refuse(word, &facts::NO_SNIPPETS_IN_FILES, checked),
        ImportTarget::Files { has_empty: true } => refuse(word, &facts::IMPORT_EMPTY_FILE, checked),
        ImportTarget::Folder => refuse(pattern, &facts::IMPORT_MATCHES_FOLDER, checked),
        ImportTarget::Files { has_empty: false } | ImportTarget::NotSupplied => {}
    }
    if import.is_cycle {
        let message = format!("`{}` ends up importing itself. Delete this import.", pattern.value);
        checked.report(Problem::new(word, Effect::Refused, Code::ImportCycle, message));
    }
}

/// Old releases hand the line to the plugin, which refuses it unless it passes over unknown lines.
fn in_plugin<'a>(import: &'a Word<'a>, host: ImportHost, checked: &mut Checked<'a>) {
    let tolerant = match host.plugin {
        Some(plugin) if !host.after_entries => plugin.unknown_ignored,
        _ => Releases::NONE,
    };
    for (effect, releases) in [(Effect::Misread, tolerant), (Effect::Refused, !tolerant)] {
        let problem = Problem::stated(import, effect, &facts::NO_IMPORT_IN_PLUGIN);
        checked.report(Problem { releases: problem.releases & releases, ..problem });
    }
}

fn not_supplied<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    if model.missing_imports().next().is_none() {
        return;
    }
    // Even one that is misplaced shows what the import is meant to name.
    let as_snippet = |word: &'a Word<'a>| Some((SourceId::of(word), word.value.strip_prefix('(')?.strip_suffix(')')?));
    let snippets: FxHashSet<_> = model.texts.iter().flat_map(|text| &text.words).filter_map(as_snippet).collect();
    for pattern in model.missing_imports().map(Import::pattern) {
        let name = &*pattern.value;
        checked.report(if snippets.contains(&(SourceId::of(pattern), name)) {
            let message = format!("The snippet `{name}` is defined after this import. Move it above its first use.");
            Problem::new(pattern, Effect::Conflict, Code::SnippetDefinedLate, message)
        } else {
            let message =
                format!("`{name}` is imported but was not supplied, so its lines were neither checked nor migrated.");
            Problem::new(pattern, Effect::Unknown, Code::ImportNotSupplied, message)
        });
    }
}

/// A block without braces does not end with the file that it is imported from.
fn outside_blocks<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    for (server, next) in model.servers.iter().zip(model.servers.iter().skip(1)) {
        if server.open.is_some() || server.close.is_some() || server.root != next.root {
            continue;
        }
        let (Some(first), Some(zone)) = (server.key_words.first(), next.key_words.first()) else { continue };
        let message = "This is imported outside any server block and has no braces, so CoreDNS takes the next \
                       block's zone for a plugin. Import it between a block's braces, or give it its own.";
        let effect = if plugin(&zone.value).is_some() { Effect::Unknown } else { Effect::Conflict };
        checked.report(Problem::new(first, effect, Code::ImportOutsideBlock, message));
    }
}

fn refuse<'a>(at: &'a Word<'a>, statement: &'static Statement, checked: &mut Checked<'a>) {
    checked.report(Problem::stated(at, Effect::Refused, statement));
}
