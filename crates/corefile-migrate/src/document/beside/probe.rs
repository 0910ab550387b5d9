//! Holds a container's probes against the plugins that must answer them.

use super::situation::Situation;
use crate::catalog::{self, Code, facts};
use crate::document::finding::warning;
use crate::document::layers::Layers;
use crate::document::workload::containers;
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

pub fn probes_ready(layers: &Layers) -> bool {
    let mut all = layers.trees().flat_map(|(_, tree, text)| containers(tree, text));
    all.any(|container| READINESS.place(container.node).is_some())
}

impl Probe {
    pub fn unanswered(&self, container: Node, situation: &Situation) -> Option<Finding> {
        if situation.plugins.is_empty() {
            return None;
        }
        let (Self { key, plugin, path, code, effect }, place) = (self, self.place(container)?);
        let remedy = if *code == READINESS.code && !situation.target_has(&facts::PROBE_NEEDS_READY) {
            let (to, path, port) = (situation.to, LIVENESS.path, LIVENESS.default_port());
            format!("CoreDNS {to} has no such plugin: move the probe to `{path}` on port {port}.")
        } else if situation.plugins.contains(plugin) {
            return self.misdirected(container, situation);
        } else {
            format!("The Corefile lacks it: add `{plugin}` to a server block.")
        };
        let port = self.default_port();
        let message = format!(
            "This `{key}` needs the `{plugin}` plugin to answer `{path}` on port {port}, or the pod {effect}. {remedy}"
        );
        Some(Finding { plugin: Some(self.plugin.into()), ..warning(*code, place.span(), message) })
    }

    fn misdirected(&self, container: Node, situation: &Situation) -> Option<Finding> {
        let Self { key, plugin, .. } = *self;
        let place = container.get(key).at("httpGet.port");
        let asked: u16 = place.text().parse().ok()?;
        if situation.listeners.iter().any(|listener| listener.port.is_none_or(|port| port == asked)) {
            return None;
        }
        let port = situation.listeners.iter().find(|listener| listener.plugin == plugin)?.port?;
        let message = format!(
            "This `{key}` asks port {asked}, but `{plugin}` listens on {port}, so the probe always fails. Make the two agree."
        );
        Some(Finding { plugin: Some(plugin.into()), ..warning(Code::ProbePortDiffers, place.span(), message) })
    }

    /// The value that shows the container to have this probe.
    fn place<'t>(&self, container: Node<'t>) -> Option<Node<'t>> {
        let probe = container.get(self.key);
        let field = |path: &str, wanted: &str| Some(probe.at(path)).filter(|node| node.text() == wanted);
        // The Helm chart's probes have a switch, and no address.
        field("httpGet.path", self.path)
            .or_else(|| field("httpGet.port", self.default_port()))
            .or_else(|| field("enabled", "true"))
    }

    fn default_port(&self) -> &'static str {
        let address = catalog::plugin(self.plugin).and_then(|plugin| plugin.address);
        address.unwrap_or_default().trim_start_matches(':')
    }
}
