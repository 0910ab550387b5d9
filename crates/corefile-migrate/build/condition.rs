//! Compiles the conditions that refusals and rules share.

use serde::Deserialize;

use crate::context::{Context, slice};
use crate::pattern;

#[derive(Deserialize)]
pub struct Condition {
    /// Left out, the condition is about the plugin's own line, whatever its arguments.
    line: Option<String>,
    #[serde(default)]
    with: Vec<String>,
    #[serde(default)]
    without: Vec<String>,
    beside: Option<String>,
    not_beside: Option<String>,
}

impl Condition {
    pub fn code(&self, plugin: &str, context: &mut Context) -> Result<String, String> {
        let mut line = |text: &String| line_pattern(plugin, text, context);
        let subject = line(self.line.as_ref().unwrap_or(&format!("{plugin} ...")))?;
        let (with, without) = (slice(&self.with, &mut line)?, slice(&self.without, &mut line)?);
        let Self { beside, not_beside, .. } = self;
        Ok(format!(
            "Condition{{line:{subject},with:{with},without:{without},beside:{beside:?},not_beside:{not_beside:?}}}"
        ))
    }
}

/// `text` is an option's name, the plugin's own or `*`, and then a pattern.
pub fn line_pattern(plugin: &str, text: &str, context: &mut Context) -> Result<String, String> {
    let (name, args) = text.split_once(' ').unwrap_or((text, ""));
    let option = (name != plugin).then_some(name);
    Ok(format!("LinePattern{{option:{option:?},args:{}}}", pattern::code(args, context)?))
}
