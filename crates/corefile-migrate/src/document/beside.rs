//! Judges what stands beside the Corefile: the image, the probes, the capabilities, the volumes and the ClusterRole.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use corefile_syntax::Edit;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layers::Layers;
use super::map::difference;
use super::workload::{Container, NamedImage, containers, images};
use super::yaml::entries::{Entry, Value, rewrite};
use super::yaml::{Node, scalar};
use crate::catalog::{Code, Fact, PLUGINS, facts};
use crate::finding::Finding;
use crate::finding::Severity;
use crate::image;
use crate::model::Model;
use crate::release::Release;

/// Each probe with the path and port that a plugin answers on by default.
const PROBES: [(&str, &str, &str, &str); 2] =
    [("readinessProbe", "ready", "/ready", "8181"), ("livenessProbe", "health", "/health", "8080")];

/// A finding, and the edits that it offers.
pub struct Advice {
    pub finding: Finding,
    pub layer: usize,
    pub span: Range<usize>,
    pub edits: Vec<Edit>,
}

/// What the engine found of the output.
pub struct Situation<'a> {
    /// Absent for a check.
    pub from: Option<Release>,
    pub to: Release,
    plugins: Vec<&'static str>,
    pub lowest_port: Option<u16>,
    listeners: Vec<(&'static str, Option<u16>)>,
    /// The keys that were imported, by the name of their ConfigMap.
    pub imported: FxHashMap<&'a str, BTreeSet<&'a str>>,
}

/// The codes of the engine's reminders that the document answers: it shows the object that they are about.
pub fn answered(layers: &Layers) -> Vec<Code> {
    let has_role = layers.trees().any(|(_, tree, text)| tree.mappings(text).any(is_dns_role));
    let reminders = [(has_role, Code::EndpointslicesNeeded), (probes_ready(layers), Code::ReadinessProbeMoves)];
    reminders.into_iter().filter_map(|(shown, code)| shown.then_some(code)).collect()
}

pub fn probes_ready(layers: &Layers) -> bool {
    layers.trees().any(|(_, tree, text)| {
        containers(tree, text).iter().any(|container| probe(container.node, PROBES[0]).is_some())
    })
}

pub fn advise(layers: &Layers, situation: &Situation) -> Vec<Advice> {
    let mut all = Vec::new();
    let mut slices_granted = false;
    let mut roles = Vec::new();
    for (layer, tree, text) in layers.trees() {
        for container in containers(tree, text) {
            let mut add = |found: Option<(Node, Finding)>| {
                all.extend(found.map(|(node, finding)| advice(layer, node, finding, Vec::new())))
            };
            PROBES.into_iter().for_each(|kind| add(unanswered_probe(container.node, kind, situation)));
            add(capability(&container, situation));
            add(unmounted(container.pod, situation));
        }
        for role in tree.mappings(text).filter(|node| node.get("kind").text() == "ClusterRole") {
            slices_granted |= grants(role, "endpointslices", "discovery.k8s.io");
            roles.extend(is_dns_role(role).then_some((layer, role)));
        }
    }
    if !slices_granted && situation.plugins.contains(&"kubernetes") && situation.since(&facts::ENDPOINT_SLICES) {
        all.extend(roles.into_iter().map(|(layer, role)| endpoint_slices(layer, role.get("rules"))));
    }
    if let Some(from) = situation.from {
        images(layers).iter().for_each(|image| update(image, from, situation.to, &mut all));
    }
    all
}

impl<'a> Situation<'a> {
    pub fn new(
        from: Option<Release>,
        to: Release,
        model: &Model,
        imported: FxHashMap<&'a str, BTreeSet<&'a str>>,
    ) -> Self {
        // Nothing is sure of a Corefile with a syntax error.
        let servers = if model.syntax_errors.is_empty() { &model.servers[..] } else { &[] };
        let used = servers.iter().fold(0, |used, server| used | server.plugins);
        let plugins = PLUGINS.iter().filter(|plugin| used & plugin.bit != 0).map(|plugin| plugin.name).collect();
        Self { from, to, plugins, lowest_port: model.lowest_port(), listeners: model.http_ports().collect(), imported }
    }

    fn since(&self, fact: &Fact) -> bool {
        fact.releases.contains(self.to)
    }
}

fn advice(layer: usize, node: Node, finding: Finding, edits: Vec<Edit>) -> Advice {
    Advice { finding, layer, span: node.span(), edits }
}

fn warning(code: Code, message: impl Into<String>) -> Finding {
    Finding::unplaced(code, Severity::Warning, message.into())
}

/// The place of a probe that needs the plugin.
fn probe<'t>(container: Node<'t>, (key, _, path, port): (&str, &str, &str, &str)) -> Option<Node<'t>> {
    let probe = container.get(key);
    // The Helm chart's probes have a switch, and no address.
    let places = [("httpGet.path", path), ("httpGet.port", port), ("enabled", "true")];
    places
        .into_iter()
        .map(|(at, wanted)| (probe.at(at), wanted))
        .find(|(node, wanted)| node.text() == *wanted)
        .map(|(node, _)| node)
}

fn unanswered_probe<'t>(
    container: Node<'t>,
    kind: (&str, &'static str, &str, &str),
    situation: &Situation,
) -> Option<(Node<'t>, Finding)> {
    let (key, plugin, path, port) = kind;
    let node = probe(container, kind).filter(|_| !situation.plugins.is_empty())?;
    let lacks = plugin == "ready" && !situation.since(&facts::PROBE_NEEDS_READY);
    if situation.plugins.contains(&plugin) && !lacks {
        return misdirected_probe(container.get(key).at("httpGet.port"), kind, situation);
    }
    let remedy = match lacks {
        true => format!("CoreDNS {} has no such plugin: move the probe to `/health` on port 8080.", situation.to),
        false => format!("The Corefile lacks it: add `{plugin}` to a server block."),
    };
    let (code, effect) = if plugin == "ready" {
        (Code::ProbeNeedsReady, "never becomes ready")
    } else {
        (Code::ProbeNeedsHealth, "is restarted again and again")
    };
    let message = format!(
        "This `{key}` needs the `{plugin}` plugin to answer `{path}` on port {port}, or the pod {effect}. {remedy}"
    );
    Some((node, Finding { plugin: Some(plugin.into()), ..warning(code, message) }))
}

fn misdirected_probe<'t>(
    asked: Node<'t>,
    (key, plugin, ..): (&str, &'static str, &str, &str),
    situation: &Situation,
) -> Option<(Node<'t>, Finding)> {
    let wanted: u16 = asked.text().parse().ok()?;
    let answers = |&(_, port): &(&str, Option<u16>)| port.is_none_or(|port| port == wanted);
    let (_, port) = situation
        .listeners
        .iter()
        .find(|listener| listener.0 == plugin)
        .filter(|_| !situation.listeners.iter().any(answers))?;
    let message = format!(
        "This `{key}` asks port {wanted}, but `{plugin}` listens on {}, so the probe always fails. Make the two agree.",
        (*port)?
    );
    Some((asked, Finding { plugin: Some(plugin.into()), ..warning(Code::ProbePortDiffers, message) }))
}

fn capability<'t>(&Container { node, pod }: &Container<'t>, situation: &Situation) -> Option<(Node<'t>, Finding)> {
    const NAMES: &[&str] = &["NET_BIND_SERVICE", "CAP_NET_BIND_SERVICE", "ALL"];
    let (own, shared) = (node.get("securityContext"), pod.get("securityContext"));
    // The Helm chart adds the capability unless the values replace its list.
    let chart_default = node.id == pod.id && own.at("capabilities.add").is_null();
    let templated = own.is_scalar() || own.at("capabilities.add").is_scalar();
    if chart_default || templated || own.at("capabilities.add").lists(NAMES) || own.get("privileged").text() == "true" {
        return None;
    }
    let dropped = node.id == pod.id || own.at("capabilities.drop").lists(NAMES);
    let non_root_image =
        situation.since(&facts::IMAGE_NON_ROOT) && !NamedImage::is_node_cache(node.get("image").text());
    let non_root = |context: Node| {
        context.get("runAsNonRoot").text() == "true" || !matches!(context.get("runAsUser").text(), "" | "0")
    };
    let opened =
        shared.get("sysctls").items().any(|sysctl| sysctl.get("name").text() == "net.ipv4.ip_unprivileged_port_start");
    let low_port = situation.lowest_port.filter(|port| (1..1024).contains(port) && !opened);
    let why = match low_port {
        _ if dropped && non_root_image => format!(
            "On {} the official image's binary carries that capability, and a container that drops it cannot run the binary at all, on any port.",
            facts::IMAGE_NON_ROOT.releases
        ),
        Some(port) if dropped || non_root_image || non_root(own) || non_root(shared) => format!(
            "CoreDNS serves on port {port} and does not have root's rights here, so it may be refused that port."
        ),
        _ => return None,
    };
    let message =
        format!("This container does not add `NET_BIND_SERVICE`. {why} Add it to `securityContext.capabilities.add`.");
    let place = [own.get("capabilities"), node.get("image"), node].into_iter().find(|place| !place.is_null())?;
    Some((
        place,
        Finding {
            release: facts::IMAGE_NON_ROOT.releases.first().filter(|_| non_root_image),
            ..warning(Code::NeedsNetBindService, message)
        },
    ))
}

/// A volume with `items` mounts those keys only, as kubeadm's does.
fn unmounted<'t>(pod: Node<'t>, situation: &Situation) -> Option<(Node<'t>, Finding)> {
    // The first list of items of each ConfigMap with all the keys that are mounted, or none if it is mounted whole.
    let mut mounts: BTreeMap<&str, Option<(Node, FxHashSet<&str>)>> = BTreeMap::new();
    for volume in pod.get("volumes").items().map(|volume| volume.get("configMap")) {
        let items = volume.get("items");
        let mount = mounts.entry(volume.get("name").text()).or_insert_with(|| Some((items, FxHashSet::default())));
        match mount {
            Some((_, keys)) if items.is_sequence() => keys.extend(items.items().map(|item| item.get("key").text())),
            _ => *mount = None,
        }
    }
    mounts.into_iter().find_map(|(config_map, mount)| {
        let (items, mounted) = mount?;
        let key = situation.imported.get(config_map)?.iter().find(|key| !mounted.contains(*key))?;
        let message = format!(
            "The Corefile imports the key `{key}` of `{config_map}`, but this volume mounts only the keys that it lists, \
             so CoreDNS will not find the file. Add the key to `items`."
        );
        Some((items, warning(Code::ImportNotMounted, message)))
    })
}

fn is_dns_role(node: Node) -> bool {
    node.get("kind").text() == "ClusterRole"
        && node.at("metadata.name").text().contains("dns")
        && grants(node, "services", "")
        && grants(node, "namespaces", "")
}

fn grants(role: Node, resource: &str, group: &str) -> bool {
    let allows = |verb: &str| {
        let applies =
            |rule: &Node| rule.get("resources").lists(&[resource, "*"]) && rule.get("apiGroups").lists(&[group, "*"]);
        role.get("rules").items().filter(applies).any(|rule| rule.get("verbs").lists(&[verb, "*"]))
    };
    allows("list") && allows("watch")
}

fn endpoint_slices(layer: usize, rules: Node) -> Advice {
    let list = |items: &[&str]| Value::List(items.iter().copied().map(Value::text).collect());
    let rule = vec![
        ("apiGroups", list(&["discovery.k8s.io"])),
        ("resources", list(&["endpointslices"])),
        ("verbs", list(&["list", "watch"])),
    ];
    let plan: Vec<Entry> =
        (0..rules.items().count()).map(Entry::Keep).chain([Entry::New(Value::Fields(rule))]).collect();
    let mut edits = Vec::new();
    rewrite(rules, &plan, &mut edits);
    let message = format!(
        "This ClusterRole does not allow `list` and `watch` on `endpointslices` of `discovery.k8s.io`. On {} \
         `kubernetes` watches them, so CoreDNS would start but never become ready. Add that rule before changing the image.",
        facts::ENDPOINT_SLICES.releases
    );
    let finding = Finding {
        plugin: Some("kubernetes".into()),
        release: facts::ENDPOINT_SLICES.releases.first(),
        ..warning(Code::RbacEndpointslices, message)
    };
    advice(layer, rules, finding, edits)
}

fn update(image: &NamedImage, from: Release, to: Release, all: &mut Vec<Advice>) {
    let Some(release) = image.version().map(|version| version.release).filter(|&release| release != to) else { return };
    let NamedImage { layer, node, ref reference, repository } = *image;
    if release != from && !NamedImage::is_node_cache(reference) {
        let message = format!(
            "This image is CoreDNS {release}, but the source release was given as {from}. Check which of them runs."
        );
        all.push(advice(layer, node, warning(Code::ImageDiffers, message), Vec::new()));
    }
    let report = image::inspect(reference, Some(to.version()))
        .ok()
        .filter(|_| reference.contains(':') && !reference.contains(['{', '$', '%', '<']));
    let (mut edits, mut message) = (Vec::new(), format!("This is CoreDNS {release}. "));
    match report.as_ref().and_then(|report| report.target.as_deref()) {
        Some(target) => {
            let tag = target.split('@').next().and_then(|name| name.rfind(':')).filter(|_| repository.is_some());
            for (node, text) in
                [(repository, &target[..tag.unwrap_or(0)]), (Some(node), &target[tag.map_or(0, |colon| colon + 1)..])]
            {
                let old = node.map(|node| (node, scalar::read(node))).filter(|(_, old)| old.text != text);
                edits.extend(
                    old.and_then(|(node, old)| scalar::write(node, &old, &[difference(&old.text, text)]))
                        .into_iter()
                        .flatten(),
                );
            }
            message += &format!("For {to}, change the image to `{target}`.");
        }
        None => message += &format!("Change it to a build of {to} from the same publisher."),
    }
    all.push(advice(
        layer,
        node,
        Finding { release: Some(to), ..Finding::unplaced(Code::ImageUpdate, Severity::Info, message) },
        edits,
    ));
}
