//! Compiles `needs`: what a Corefile must use for a change, an advisory or an assumption to concern it.

use crate::condition::line_pattern;
use crate::context::{Context, slice};

/// The Rust expression for a `&[Clause]`.
pub fn code(clauses: &[String], context: &mut Context) -> Result<String, String> {
    slice(clauses, |text| clause(text, context).map_err(|error| format!("needs `{text}`: {error}")))
}

fn clause(text: &str, context: &mut Context) -> Result<String, String> {
    let (is_negated, text) = without_prefix(text, "not ");
    let (anywhere, text) = without_prefix(text, "anywhere ");
    let uses = slice(text.split(" or "), |text| one_use(text, context))?;
    Ok(format!("Clause{{uses:{uses},is_negated:{is_negated},anywhere:{anywhere}}}"))
}

fn one_use(text: &str, context: &mut Context) -> Result<String, String> {
    if let Some(scheme) = text.strip_suffix("://").filter(|scheme| !scheme.contains(' ')) {
        let index = context.schemes.iter().position(|known| known == scheme);
        return Ok(format!("Use::Scheme(&SCHEMES[{}])", index.ok_or(format!("there is no scheme `{scheme}`"))?));
    }
    let (is_repeated, text) = without_prefix(text, "several ");
    let (name, line) = text.split_once(": ").map_or((text, format!("{text} ...")), |(name, line)| (name, line.into()));
    let index = context.plugins.iter().position(|known| known == name).ok_or(format!("there is no plugin `{name}`"))?;
    if is_repeated {
        return Ok(format!("Use::Several(&PLUGINS[{index}])"));
    }
    Ok(format!("Use::Line(&PLUGINS[{index}],{})", line_pattern(name, &line, context)?))
}

fn without_prefix<'t>(text: &'t str, prefix: &str) -> (bool, &'t str) {
    text.strip_prefix(prefix).map_or((false, text), |rest| (true, rest))
}
