//! Compiles runbook.toml: an enum of its placeholders and a static for each step, so that the compiler checks every use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;

use super::spelling::Code;
use crate::codes::variant;
use crate::files::read_toml;

/// Takes the place of the `@` around a placeholder, since other `@` are plain text.
const MARK: char = '\0';

#[derive(Deserialize)]
struct Runbook {
    /// Each with what it stands for.
    placeholders: BTreeMap<String, String>,
    #[serde(flatten)]
    steps: BTreeMap<String, Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    id: Option<String>,
    #[serde(default)]
    each_stage: bool,
    title: String,
    text: String,
    #[serde(default)]
    yaml: String,
    #[serde(default)]
    commands: Vec<String>,
}

pub fn code(folder: &Path) -> Code {
    let Runbook { placeholders, steps } = read_toml(&folder.join("runbook.toml"))?;
    let mut compiler = Compiler { declared: &placeholders, used: BTreeSet::new() };
    let mut code = String::new();
    for (key, step) in &steps {
        code += &compiler.step(key, step).map_err(|error| format!("the step `{key}`: {error}"))?;
    }
    code += "#[derive(Clone, Copy, PartialEq, Eq)]\npub(crate) enum Placeholder {\n";
    for (name, meaning) in &placeholders {
        if !compiler.used.contains(name.as_str()) {
            return Err(format!("no step uses the placeholder `{name}`"));
        }
        code += &format!("#[doc = {meaning:?}] {},\n", placeholder_variant(name));
    }
    let arms: String =
        placeholders.keys().map(|name| format!("{name:?} => Some(Self::{}),", placeholder_variant(name))).collect();
    Ok(format!(
        "{code}}}\npub(crate) const MARK: char = {MARK:?};\n\
         impl Placeholder {{ pub(crate) fn named(name: &str) -> Option<Self> {{ match name {{ {arms} _ => None }} }} }}\n"
    ))
}

/// The name of a step's static.
pub fn constant(key: &str) -> String {
    key.replace('-', "_").to_uppercase()
}

fn placeholder_variant(name: &str) -> String {
    variant(&name.replace('_', "-"))
}

struct Compiler<'a> {
    declared: &'a BTreeMap<String, String>,
    used: BTreeSet<&'a str>,
}

impl<'a> Compiler<'a> {
    fn step(&mut self, key: &str, step: &'a Step) -> Code {
        let (name, id) = (constant(key), step.id.as_deref().unwrap_or(key));
        let (title, text, yaml) = (self.text(&step.title)?, self.text(&step.text)?, self.text(&step.yaml)?);
        let commands = step.commands.iter().map(|command| Ok(self.text(command.trim())? + ",")).collect::<Code>()?;
        Ok(format!(
            "pub(crate) static {name}: Template = \
             Template {{ id: {id:?}, each_stage: {}, title: {title}, text: {text}, yaml: {yaml}, \
             commands: &[{commands}] }};\n",
            step.each_stage
        ))
    }

    fn text(&mut self, mut text: &'a str) -> Code {
        let mut marked = String::new();
        while let Some(start) = next_placeholder(text) {
            let Some((name, rest)) = text[start + 1..].split_once('@') else {
                return Err(format!("`{}` lacks its closing `@`", &text[start..]));
            };
            if !self.declared.contains_key(name) {
                return Err(format!("`@{name}@` is not declared under [placeholders]"));
            }
            self.used.insert(name);
            marked += &format!("{}{MARK}{name}{MARK}", &text[..start]);
            text = rest;
        }
        Ok(format!("{:?}", marked + text))
    }
}

/// Every `@` opens a placeholder, except in JSONPath's `@.`.
fn next_placeholder(text: &str) -> Option<usize> {
    text.match_indices('@').map(|(start, _)| start).find(|&start| !text[start..].starts_with("@."))
}
