//! What a runbook needs to know of a Corefile's plugins, wherever they are imported from.

use super::text::is_object_name;
use crate::model::{Directive, Model};

pub struct Plugins {
    /// It has `kubernetes`, or an import that was not supplied may bring it.
    pub may_watch_api: bool,
    pub has_unseen_import: bool,
    pub cluster_domain: Option<String>,
    pub health: Option<Endpoint>,
    pub ready: Option<Endpoint>,
}

/// Where a plugin answers a probe.
#[derive(Clone, Copy)]
pub struct Endpoint {
    /// The path is the plugin's name.
    pub plugin: &'static str,
    pub port: u16,
}

impl Plugins {
    /// Those of the model's first Corefile, which is the one that a plan is about.
    pub fn of(model: &Model) -> Self {
        let root = model.servers.first().map(|server| server.root).or(model.imports.first().map(|import| import.root));
        let servers = || model.servers.iter().filter(|server| Some(server.root) == root);
        let first = |name| servers().find_map(|server| server.named(name).next());
        let kubernetes = first("kubernetes");
        let has_unseen_import =
            model.missing_imports().any(|import| Some(import.root) == root && import.host.is_none());
        Self {
            may_watch_api: kubernetes.is_some() || has_unseen_import,
            has_unseen_import,
            cluster_domain: kubernetes.and_then(cluster_domain),
            health: first("health").and_then(endpoint),
            ready: first("ready").and_then(endpoint),
        }
    }
}

fn cluster_domain(kubernetes: &Directive) -> Option<String> {
    let mut zones = kubernetes.zone_words().iter().map(|zone| zone.value.trim_end_matches('.'));
    zones.find(|zone| is_object_name(zone) && !zone.ends_with(".arpa")).map(String::from)
}

/// The plugin's default port stands in for one that cannot be told.
fn endpoint(directive: &Directive) -> Option<Endpoint> {
    let plugin = directive.plugin?;
    let port_of = |address: &str| address.rsplit(':').next()?.parse().ok();
    let port = directive.listen_address().and_then(port_of).or_else(|| port_of(plugin.address?))?;
    Some(Endpoint { plugin: plugin.name, port })
}
