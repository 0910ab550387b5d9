//! Says which releases have the plugin or option under the pointer.

use std::ops::Range;

use corefile_migrate::outline::{Outline, Plugin, Word};
use corefile_migrate::{Options, describe};

/// The name at byte `offset`, and a sentence about it.
pub fn hover(text: &str, offset: usize) -> Option<(Range<usize>, String)> {
    let options = Options::default();
    let outline = Outline::new(text, &options).ok()?;
    outline.plugins().iter().find_map(|plugin| hover_in(plugin, offset))
}

fn hover_in(plugin: &Plugin, offset: usize) -> Option<(Range<usize>, String)> {
    let Word { value: name, span, .. } = plugin.line.name();
    if span.contains(&offset) {
        return Some((span.clone(), format!("The `{name}` plugin is in {}.", describe(name, None)?)));
    }
    let option = plugin.options.iter().map(|line| line.name()).find(|option| option.span.contains(&offset))?;
    let releases = describe(name, Some(option.value))?;
    Some((option.span.clone(), format!("The `{}` option of `{name}` is in {releases}.", option.value)))
}
