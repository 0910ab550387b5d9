//! Holds a container's probes against the plugins that must answer them.

use std::ops::Range;

use super::situation::{Listener, Situation};
use crate::catalog::{self, Code, facts};
use crate::document::finding::warning;
use crate::document::layers::Layers;
use crate::document::workload::{Container, containers};
use crate::document::yaml::Node;
use crate::finding::Finding;

pub struct Probe {
    key: &'static str,
    plugin: &'static str,
    path: &'static str,
    /// The finding for a probe that nothing answers, and what then becomes of the pod.
    code: Code,
    effect: &'static str,
}

const READINESS: Probe = Probe {
    key: "readinessProbe",
    plugin: "ready",
    path: "/ready",
    code: Code::ProbeNeedsReady,
    effect: "never becomes ready",
};

const LIVENESS: Probe = Probe {
    key: "livenessProbe",
    plugin: "health",
    path: "/health",
    code: Code::ProbeNeedsHealth,
    effect: "is restarted again and again",
};

pub const PROBES: [Probe; 2] = [READINESS, LIVENESS];

/// Only a probe that is written out counts: a chart's default must not change the output.
pub fn probes_ready(layers: &Layers) -> bool {
    let mut all = layers.trees().flat_map(|(_, tree, text)| containers(tree, text));
    all.any(|container| READINESS.place(&container).is_some_and(|place| !place.is_empty()))
}

impl Probe {
    pub fn unanswered(&self, container: &Container, situation: &Situation) -> Option<Finding> {
        if situation.plugins.is_empty() {
            return None;
        }
        let (Self { key, plugin, path, code, effect }, place) = (self, self.place(container)?);
        let is_helm = container.is_helm_values();
        let mut remedy = if *code == READINESS.code && !situation.target_has(&facts::PROBE_NEEDS_READY) {
            let (to, path, port) = (situation.to, LIVENESS.path, LIVENESS.default_port());
            match is_helm {
                true => format!("CoreDNS {to} has no such plugin."),
                false => format!("CoreDNS {to} has no such plugin: move the probe to `{path}` on port {port}."),
            }
        } else if situation.plugins.contains(plugin) {
            return self.misdirected(container, place, situation);
        } else {
            let unless = if situation.incomplete { ", unless an import or a template brings it" } else { "" };
            format!("The Corefile lacks it{unless}: add `{plugin}` to a server block.")
        };
        if is_helm {
            remedy += &format!(" To turn the probe off, set `{key}.enabled: false`.");
        }
        let (whose, port) = (whose(container), self.port(container).unwrap_or(self.default_port()));
        let message = format!(
            "{whose} `{key}` needs the `{plugin}` plugin to answer `{path}` on port {port}, or the pod {effect}. {remedy}"
        );
        Some(Finding { plugin: Some(self.plugin.into()), ..warning(*code, place, message) })
    }

    fn misdirected(&self, container: &Container, place: Range<usize>, situation: &Situation) -> Option<Finding> {
        let Self { key, plugin, .. } = *self;
        let (is_helm, request) = (container.is_helm_values(), container.node.get(key).get("httpGet"));
        let asked: u16 = self.port(container)?.parse().ok()?;
        // Another plugin may be meant to answer another path.
        let needs_plugin = is_helm || request.get("path").text() == self.path;
        let answers = |listener: &Listener| {
            (listener.plugin == plugin || !needs_plugin) && listener.port.is_none_or(|port| port == asked)
        };
        if situation.listeners.iter().any(answers) {
            return None;
        }
        let port = situation.listeners.iter().find(|listener| listener.plugin == plugin)?.port?;
        let (place, remedy) = match is_helm {
            true => (place, format!("No value moves the probe: use port {asked}, or set `{key}.enabled: false`.")),
            false => (request.get("port").span(), "Make the two agree.".into()),
        };
        let whose = whose(container);
        let message = format!(
            "{whose} `{key}` asks port {asked}, but `{plugin}` listens on {port}, so the probe always fails. {remedy}"
        );
        Some(Finding { plugin: Some(plugin.into()), ..warning(Code::ProbePortDiffers, place, message) })
    }

    /// The bytes that show the container to have this probe. They are empty for the chart's default.
    fn place(&self, container: &Container) -> Option<Range<usize>> {
        if container.is_helm_values() {
            return self.place_in_values(container.node);
        }
        let request = container.node.get(self.key).get("httpGet");
        if request.get("path").text() == self.path {
            return Some(request.get("path").span());
        }
        (self.port(container)? == self.default_port()).then(|| request.get("port").span())
    }

    /// The chart has both probes unless the values turn them off. In Helm, null deletes a default.
    fn place_in_values(&self, values: Node) -> Option<Range<usize>> {
        let is_on = |switch: Node| switch.is_absent() || switch.is_true();
        let (probe, switch) = (values.get(self.key), values.get(self.key).get("enabled"));
        let runs_servers = is_on(values.at("deployment.enabled")) && !values.at("deployment.skipConfig").is_true();
        if !runs_servers || !is_on(switch) || !probe.is_absent() && !probe.is_mapping() {
            return None;
        }
        let servers = values.get("servers").span().start;
        Some(if switch.is_absent() { servers..servers } else { switch.span() })
    }

    /// The port that it asks. The chart's is fixed, and a name is looked up in the container's `ports`.
    fn port<'t>(&self, container: &Container<'t>) -> Option<&'t str> {
        if container.is_helm_values() {
            return Some(self.default_port());
        }
        let asked = container.node.get(self.key).at("httpGet.port").text();
        if asked.parse::<u16>().is_ok() {
            return Some(asked);
        }
        let mut ports = container.node.get("ports").items();
        let named = ports.find(|port| !asked.is_empty() && port.get("name").text() == asked)?;
        Some(named.get("containerPort").text())
    }

    fn default_port(&self) -> &'static str {
        let address = catalog::plugin(self.plugin).and_then(|plugin| plugin.address);
        address.unwrap_or_default().trim_start_matches(':')
    }
}

fn whose(container: &Container) -> &'static str {
    if container.is_helm_values() { "The chart's" } else { "This" }
}
