//! Says which releases have the plugin or option under the pointer.

use std::ops::Range;

use corefile_migrate::outline::{Block, Line, Outline, Word};
use corefile_migrate::{Options, describe};

/// The name at byte `offset`, and a sentence about it.
pub fn hover(text: &str, offset: usize) -> Option<(Range<usize>, String)> {
    let options = Options::default();
    let outline = Outline::new(text, &options).ok()?;
    let found = outline.plugins().iter().find_map(|plugin| in_plugin(plugin.line.name(), &plugin.options, offset));
    found.or_else(|| outline.blocks().into_iter().find_map(|block| in_bare_plugin(block, offset)))
}

fn in_plugin(plugin: &Word, options: &[Line], offset: usize) -> Option<(Range<usize>, String)> {
    let name = plugin.value;
    if plugin.span.contains(&offset) {
        return Some((plugin.span.clone(), format!("The `{name}` plugin is in {}.", describe(name, None)?)));
    }
    let option = options.iter().map(Line::name).find(|option| option.span.contains(&offset))?;
    // After a spare brace a zone is read as a plugin, and its plugins as options.
    if name.contains(['.', ':']) {
        return in_plugin(option, &[], offset);
    }
    let releases = describe(name, Some(option.value))?;
    Some((option.span.clone(), format!("The `{}` option of `{name}` is in {releases}.", option.value)))
}

/// A plugin that was pasted without its server block reads as one: its name as a zone, its options as plugins.
fn in_bare_plugin(block: Block, offset: usize) -> Option<(Range<usize>, String)> {
    let options: Vec<Line> = block.plugins.into_iter().map(|plugin| plugin.line).collect();
    in_plugin(&block.keys.first()?.word, &options, offset)
}
