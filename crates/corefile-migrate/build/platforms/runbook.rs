//! Compiles runbook.toml: an enum of its placeholders and a static for each step, so that the compiler checks every use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;

use super::spelling::Code;
use crate::codes::variant;
use crate::files::read_toml;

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
    Ok(code + "}\n")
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

    fn text(&mut self, text: &'a str) -> Code {
        let lines = text.lines().map(|line| Ok(format!("&[{}],", self.pieces(line)?))).collect::<Code>()?;
        Ok(format!("&[{lines}]"))
    }

    fn pieces(&mut self, mut line: &'a str) -> Code {
        let literal = |text: &str| if text.is_empty() { String::new() } else { format!("Piece::Literal({text:?}),") };
        let mut pieces = String::new();
        while let Some(start) = next_placeholder(line) {
            let Some((name, rest)) = line[start + 1..].split_once('@') else {
                return Err(format!("`{}` lacks its closing `@`", &line[start..]));
            };
            if !self.declared.contains_key(name) {
                return Err(format!("`@{name}@` is not declared under [placeholders]"));
            }
            self.used.insert(name);
            pieces += &literal(&line[..start]);
            pieces += &format!("Piece::Value(Placeholder::{}),", placeholder_variant(name));
            line = rest;
        }
        Ok(pieces + &literal(line))
    }
}

/// Every `@` opens a placeholder, except in JSONPath's `@.`.
fn next_placeholder(line: &str) -> Option<usize> {
    line.match_indices('@').map(|(start, _)| start).find(|&start| !line[start..].starts_with("@."))
}
