//! Compiles catalog/codes: the one registry of findings, a file for each topic.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::files::{file_stems, read_toml};

/// So that a summary fits one line of a list.
const MAX_SUMMARY: usize = 110;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    summary: String,
    explanation: Option<String>,
    example: Option<String>,
    #[serde(default)]
    fix: bool,
    #[serde(default)]
    doubt: bool,
    #[serde(default)]
    mend_first: bool,
    status: Option<Status>,
}

impl Declaration {
    pub fn new(summary: &str, explanation: Option<String>) -> Self {
        Self { summary: summary.into(), explanation, ..Self::default() }
    }
}

#[derive(Deserialize, Debug)]
#[serde(rename_all = "lowercase")]
enum Status {
    Deprecated,
    Ignored,
    Removed,
}

/// Each code with its topic.
pub struct Codes(BTreeMap<String, (String, Declaration)>);

impl Codes {
    pub fn read(catalog: &Path) -> Result<Self, String> {
        let mut codes = Self(BTreeMap::new());
        for topic in file_stems(&catalog.join("codes"))? {
            let declared: BTreeMap<String, Declaration> = read_toml(&catalog.join(format!("codes/{topic}.toml")))?;
            declared.into_iter().try_for_each(|(code, declaration)| codes.declare(&code, &topic, declaration))?;
        }
        Ok(codes)
    }

    pub fn declare(&mut self, code: &str, topic: &str, declaration: Declaration) -> Result<(), String> {
        if !code.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')) {
            return Err(format!("the code `{code}` is not in kebab case"));
        }
        if !declaration.summary.ends_with('.') || declaration.summary.chars().count() > MAX_SUMMARY {
            return Err(format!("the summary of `{code}` must be a sentence of {MAX_SUMMARY} characters at most"));
        }
        match self.0.insert(code.into(), (topic.into(), declaration)) {
            Some(_) => Err(format!("the code `{code}` is declared twice")),
            None => Ok(()),
        }
    }

    /// The Rust expression for a code, if it is declared.
    pub fn expression(&self, code: &str) -> Result<String, String> {
        if !self.0.contains_key(code) {
            return Err(format!("the code `{code}` is not declared in catalog/codes"));
        }
        Ok(format!("Code::{}", variant(code)))
    }

    pub fn has_fix(&self, code: &str) -> bool {
        self.0.get(code).is_some_and(|(_, declaration)| declaration.fix)
    }

    pub fn rust(&self) -> String {
        let (mut variants, mut all) = (String::new(), String::new());
        let (mut declarations, mut prose) = (String::new(), String::new());
        for (code, (topic, Declaration { summary, explanation, example, fix, doubt, mend_first, status })) in &self.0 {
            let (name, topic) = (variant(code), variant(topic));
            let status = status.as_ref().map_or("None".into(), |status| format!("Some(Status::{status:?})"));
            variants += &format!("#[doc = {summary:?}] {name},\n");
            all += &format!("Code::{name},");
            declarations += &format!(
                "Declaration{{name:{code:?},topic:Topic::{topic},has_fix:{fix},is_doubt:{doubt},\
                 mend_first:{mend_first},status:{status}}},\n"
            );
            prose += &format!("Prose{{summary:{summary:?},explanation:{explanation:?},example:{example:?}}},\n");
        }
        format!(
            "/// The kind of a finding. The variants are generated from `catalog/codes`.\n\
             #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)] #[non_exhaustive]\n\
             pub enum Code {{ {variants} }}\n\
             const ALL: &[Code] = &[{all}];\n\
             static DECLARATIONS: &[Declaration] = &[{declarations}];\n\
             static PROSE: &[Prose] = &[{prose}];\n"
        )
    }
}

/// `proxy-removed` as `ProxyRemoved`.
pub fn variant(name: &str) -> String {
    let capital = |(index, c): (usize, char)| if index == 0 { c.to_ascii_uppercase() } else { c };
    name.split('-').flat_map(|word| word.char_indices().map(capital)).collect()
}
