//! What the objects beside a Corefile are judged against.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::{Fact, PLUGINS};
use crate::model::Model;
use crate::release::Release;

/// The keys that were imported, by the name of their ConfigMap.
pub type ImportedKeys<'a> = FxHashMap<&'a str, FxHashSet<&'a str>>;

/// What the engine found of the output.
pub struct Situation<'a> {
    /// Absent for a check.
    pub from: Option<Release>,
    pub to: Release,
    pub plugins: Vec<&'static str>,
    /// An import or a template may add plugins that are not seen.
    pub incomplete: bool,
    pub lowest_port: Option<u16>,
    pub listeners: Vec<Listener>,
    pub imported: ImportedKeys<'a>,
}

/// A use of a plugin that serves HTTP.
pub struct Listener {
    pub plugin: &'static str,
    /// None if it cannot be told.
    pub port: Option<u16>,
}

impl<'a> Situation<'a> {
    pub fn new(from: Option<Release>, to: Release, model: &Model, imported: ImportedKeys<'a>) -> Self {
        // Nothing is sure of a Corefile with a syntax error.
        let servers = if model.syntax_errors.is_empty() { &model.servers[..] } else { &[] };
        let used = servers.iter().fold(0, |used, server| used | server.plugins);
        let plugins = PLUGINS.iter().filter(|plugin| used & plugin.bit != 0).map(|plugin| plugin.name).collect();
        let listeners = model.http_ports().map(|(plugin, port)| Listener { plugin, port }).collect();
        let incomplete = model.missing_imports().next().is_some() || servers.iter().any(|server| server.incomplete);
        Self { from, to, plugins, incomplete, lowest_port: model.lowest_port(), listeners, imported }
    }

    pub fn target_has(&self, fact: &Fact) -> bool {
        fact.releases.contains(self.to)
    }
}
