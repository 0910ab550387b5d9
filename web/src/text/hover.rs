//! Says which releases have the plugin or option under the pointer.

use std::ops::Range;

use corefile_migrate::outline::{Block, Line, Outline, Word};
use corefile_migrate::{Options, Release, Releases, describe};

pub struct Hover {
    pub span: Range<usize>,
    pub plugin: String,
    pub option: Option<String>,
    pub releases: Releases,
}

impl Hover {
    /// Which releases have it, and whether the target is one.
    pub fn sentence(&self, target: Release) -> String {
        let Self { plugin, option, releases, .. } = self;
        let subject =
            option.as_ref().map_or(format!("`{plugin}` plugin"), |option| format!("`{option}` option of `{plugin}`"));
        let lack = if releases.contains(target) { String::new() } else { format!(" The target, {target}, lacks it.") };
        format!("The {subject} is in {releases}.{lack}")
    }
}

/// The name at byte `offset`.
pub fn hover(text: &str, offset: usize) -> Option<Hover> {
    let options = Options::default();
    let outline = Outline::new(text, &options).ok()?;
    let found = outline.plugins().iter().find_map(|plugin| in_plugin(plugin.line.name(), &plugin.options, offset));
    found.or_else(|| outline.blocks().into_iter().find_map(|block| in_bare_plugin(block, offset)))
}

fn in_plugin(plugin: &Word, options: &[Line], offset: usize) -> Option<Hover> {
    let name = plugin.value;
    if plugin.span.contains(&offset) {
        return Some(Hover {
            span: plugin.span.clone(),
            plugin: name.into(),
            option: None,
            releases: describe(name, None)?,
        });
    }
    let option = options.iter().map(Line::name).find(|option| option.span.contains(&offset))?;
    // After a spare brace a zone is read as a plugin, and its plugins as options.
    if name.contains(['.', ':']) {
        return in_plugin(option, &[], offset);
    }
    let releases = describe(name, Some(option.value))?;
    Some(Hover { span: option.span.clone(), plugin: name.into(), option: Some(option.value.into()), releases })
}

/// A plugin that was pasted without its server block reads as one: its name as a zone, its options as plugins.
fn in_bare_plugin(block: Block, offset: usize) -> Option<Hover> {
    let options: Vec<Line> = block.plugins.into_iter().map(|plugin| plugin.line).collect();
    in_plugin(&block.keys.first()?.word, &options, offset)
}
