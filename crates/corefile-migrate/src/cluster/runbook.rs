//! Puts a runbook together from the steps of catalog/platforms/runbook.toml, and fills them in.

use super::distribution::Images;
use super::kubeadm_library::outline::{Line, outline};
use super::pasted::ConfigMap;
use super::plan::Step;
use super::situation::Situation;
use super::text::{is_object_name, print_command, shell_word, yaml_scalar};
use crate::catalog::{Fact, facts};
use crate::document::yaml::scalar::inline;
use crate::verdict::Order;
use crate::verdict::Verdict;

pub(crate) struct Template {
    id: &'static str,
    title: &'static str,
    text: &'static str,
    yaml: &'static str,
    commands: &'static [&'static str],
}

pub(crate) mod steps {
    use super::Template;
    crate::catalog::platforms::step_tables!();
}

/// Closes the single quotes that `@image@` stands in, for a variable that the operator must set.
const UNKNOWN_IMAGE: &str = r#"'"${IMAGE:?set it to the new image}"'"#;

pub struct Runbook<'a> {
    situation: &'a Situation<'a>,
    templates: Vec<&'static Template>,
    /// The last of each name counts. A line that needs an absent one is left out.
    values: Vec<(&'static str, String)>,
    /// The keys of the main ConfigMap that change.
    changes: Vec<(&'a str, &'a str)>,
    changes_others: bool,
    /// The file that the steps leave in place.
    pub corefile: Option<String>,
    pub order: Order,
}

impl<'a> Runbook<'a> {
    pub fn new(situation: &'a Situation<'a>) -> Self {
        let Situation { before, after, .. } = situation;
        let order = situation.report.as_ref().and_then(|report| report.order).unwrap_or(Order::ImageOnly);
        let changes =
            before.config_map.iter().zip(&after.config_map).flat_map(|(old, new)| changed_keys(old, new)).collect();
        let corefile = after.corefile.clone();
        let mut runbook = Self {
            situation,
            templates: Vec::new(),
            values: Vec::new(),
            changes,
            changes_others: false,
            corefile,
            order,
        };
        runbook.name_objects();
        runbook.name_images();
        runbook
    }

    pub fn add(&mut self, templates: &[&'static Template]) {
        self.templates.extend(templates);
    }

    /// `value` must be safe wherever the catalog puts `@name@`.
    pub fn set(&mut self, name: &'static str, value: &str) {
        self.values.push((name, value.into()));
    }

    /// The whole runbook, where nothing but the operator changes CoreDNS.
    pub fn by_hand(&mut self) {
        self.add(&[&steps::LOOK, &steps::BACKUP]);
        self.prepare();
        self.change();
        self.add(&[&steps::VERIFY, &steps::ROLLBACK]);
    }

    /// What the new pods need, and the old ones do not mind.
    pub fn prepare(&mut self) {
        let Situation { from, to, .. } = *self.situation;
        let watches_api = self.corefile.is_none() || self.plugin(|line| line.name == "kubernetes", |_| ()).is_some();
        let crosses = |span: &Fact| span.releases.contains(to) && !span.releases.contains(from);
        let slices_arrive = self.situation.passes(21) && facts::ENDPOINT_SLICES.releases.contains(to);
        if watches_api && (crosses(&facts::ENDPOINT_SLICES) || slices_arrive) {
            self.add(&[&steps::PERMISSIONS]);
        }
        if crosses(&facts::IMAGE_NON_ROOT) && self.situation.platform.images != Images::NodeLocal {
            self.add(&[&steps::CAPABILITY]);
        }
    }

    /// The probe, the file and the image, in the order in which every pod can start at every moment.
    pub fn change(&mut self) {
        let Situation { before, from, to, running, target, .. } = self.situation;
        let has_ready = |file: &Option<String>| file.as_deref().is_some_and(|file| has_plugin(file, "ready"));
        let (was_ready, is_ready) = (has_ready(&before.corefile), has_ready(&self.corefile));
        if was_ready && !is_ready && before.workload.as_ref().is_none_or(|workload| workload.probes_ready) {
            self.probe("health", "8080");
        }
        let new_file = self.corefile != before.corefile || !self.changes.is_empty() || self.changes_others;
        let new_image = from != to || (running.is_some() && target.is_some() && running != target);
        self.add(match (new_file, new_image, self.order) {
            (false, false, _) => &[],
            (false, true, _) => const { &[&steps::IMAGE] },
            (true, false, _) => const { &[&steps::COREFILE, &steps::RESTART] },
            (true, true, Order::ImageOnly | Order::BeforeImage) => const { &[&steps::COREFILE, &steps::IMAGE] },
            (true, true, Order::AfterImage) => const { &[&steps::IMAGE, &steps::COREFILE, &steps::RESTART] },
            (true, true, Order::WithImage) => const { &[&steps::TOGETHER, &steps::SETTLE] },
        });
        if is_ready && !was_ready {
            self.probe("ready", "8181");
        }
    }

    pub fn finish(mut self) -> Vec<Step> {
        let after_backup =
            self.templates.iter().position(|template| template.id == steps::BACKUP.id).map_or(0, |at| at + 1);
        if self.situation.report.as_ref().is_some_and(|report| !report.files.is_empty()) {
            self.templates.insert(after_backup, &steps::IMPORTS);
        }
        match self.situation.report.as_ref().map(|report| report.verdict) {
            Some(Verdict::Fails) => {
                self.templates.retain(|template| template.id == steps::BACKUP.id);
                self.add(&[&steps::REPAIR]);
            }
            Some(Verdict::Unknown) => self.templates.insert(after_backup, &steps::CONFIRM),
            _ => {}
        }
        self.name_file();
        let step = |template: &&Template| Step {
            id: template.id,
            title: self.fill(template.title),
            text: self.fill(template.text),
            yaml: Some(self.fill(template.yaml)).filter(|yaml| yaml.contains(": ")),
            commands: template
                .commands
                .iter()
                .map(|command| self.fill(command))
                .filter(|command| !command.is_empty())
                .collect(),
        };
        self.templates.iter().map(step).collect()
    }

    fn probe(&mut self, plugin: &str, usual_port: &str) {
        let port = |line: &Line| line.arguments.first()?.rsplit(':').next()?.parse::<u16>().ok();
        if let Some(port) = self.plugin(|line| line.name == plugin, port) {
            self.set("probe_path", &["/", plugin].concat());
            self.set("probe_port", &port.map_or(usual_port.into(), |port| port.to_string()));
            self.add(&[&steps::PROBE]);
        }
    }

    /// Reads the first such plugin of the new file.
    fn plugin<T>(&self, wanted: impl Fn(&Line) -> bool, read: impl Fn(&Line) -> T) -> Option<T> {
        let servers = outline(self.corefile.as_deref()?)?;
        servers.iter().flat_map(|server| &server.children).find(|line| wanted(line)).map(read)
    }

    fn name_objects(&mut self) {
        let Situation { platform, before, from, to, .. } = self.situation;
        let (map, pods) = (before.config_map.as_ref(), before.workload.as_ref());
        let namespace = map.and_then(|map| map.namespace.as_deref()).or_else(|| pods?.namespace.as_deref());
        let namespace = namespace.unwrap_or(platform.namespace);
        let workload = pods.map_or(platform.workload, |pods| &pods.name);
        let kubectl = format!("kubectl -n {namespace}");
        self.set("kubectl", &kubectl);
        self.set("configmap", map.and_then(|map| map.name.as_deref()).unwrap_or(platform.configmap));
        self.set("workload", workload);
        self.set("container", pods.and_then(|pods| pods.container.as_deref()).unwrap_or(platform.container));
        self.set("volume", pods.and_then(|pods| pods.volume.as_deref()).unwrap_or("config-volume"));
        self.set("rollout", &format!("{kubectl} rollout status {workload} --timeout=5m"));
        self.set(
            "counts",
            if workload.starts_with("daemonset/") {
                "{.status.desiredNumberScheduled},{.status.updatedNumberScheduled},{.status.numberAvailable}"
            } else {
                "{.spec.replicas},{.status.updatedReplicas},{.status.availableReplicas}"
            },
        );
        self.set("from", from.version());
        self.set("to", to.version());
        self.set("backup", &format!("coredns-backup-{from}-to-{to}"));
        self.set("before_rollback", "");
        self.name_other_config_maps(&kubectl, namespace);
    }

    /// Those that the Corefile imports from, such as `coredns-custom`.
    fn name_other_config_maps(&mut self, kubectl: &str, namespace: &str) {
        let Situation { platform, before, after, .. } = self.situation;
        let (mut names, mut patches) = (Vec::from_iter(platform.custom), Vec::new());
        for (old, new) in before.other_config_maps.iter().zip(&after.other_config_maps) {
            let (changes, here) = (changed_keys(old, new), old.namespace.as_deref().is_none_or(|own| own == namespace));
            if let Some(name) = old.name.as_deref().filter(|_| here && !changes.is_empty()) {
                patches.push(format!("{kubectl} patch configmap {name} --type merge {}", patch(&changes)));
                names.extend((platform.custom != Some(name)).then_some(name));
            }
        }
        self.changes_others = !patches.is_empty();
        self.set("others_caveat", "");
        if self.changes_others {
            self.set("if_others", "");
            self.set("others_caveat", " The ConfigMaps that it imports from change in place, and have no such copy.");
        }
        for (name, value) in [("more_configmaps", names.join(" ")), ("more_patches", patches.join(" &&\n"))] {
            if !value.is_empty() {
                self.set(name, &value);
            }
        }
    }

    fn name_images(&mut self) {
        let situation = self.situation;
        let running = situation.running_image().filter(|image| !image.reference.name.is_empty());
        let official = || format!("that of CoreDNS {}, and not a mirror's or a custom build", situation.from);
        self.set(
            "running",
            &running
                .map_or_else(official, |image| format!("`{}`, of CoreDNS {}", image.reference.name, situation.from)),
        );
        self.set("image", situation.target.as_deref().unwrap_or(UNKNOWN_IMAGE));
        self.set("wanted_tag", "/");
        if let Some(reference) = situation.target_image().map(|image| image.reference) {
            let tag = reference.tag.unwrap_or_default();
            self.set("name", reference.name);
            self.set("tag", tag);
            self.set("wanted_tag", &[":", tag].concat());
        }
    }

    fn name_file(&mut self) {
        let zone = |line: &Line| {
            line.arguments
                .iter()
                .map(|zone| zone.trim_end_matches('.').to_owned())
                .find(|zone| is_object_name(zone) && !zone.ends_with(".arpa"))
        };
        let domain = self.plugin(|line| line.name == "kubernetes", zone).flatten();
        self.set("lookup", &format!("kubernetes.default.svc.{}.", domain.as_deref().unwrap_or("cluster.local")));
        let order = if self.situation.report.is_some() { self.order.advice() } else { "" };
        self.set("order", order);
        if self.value("file_reason").is_none() {
            self.set(
                "file_reason",
                if self.situation.from == self.situation.to { "The release stays the same." } else { order },
            );
        }
        let Some(corefile) = self.corefile.take() else { return };
        let mut keys = vec![("Corefile", corefile.as_str())];
        keys.extend(self.changes.iter().filter(|(key, _)| *key != "Corefile"));
        self.set("patch", &patch(&keys));
        self.set("corefile_yaml", &yaml_scalar(&corefile, 0));
        self.set("nested_corefile_yaml", &yaml_scalar(&corefile, 4));
        if Some(&corefile) != self.situation.before.corefile.as_ref() {
            self.set("print_corefile", &print_command(&corefile));
        }
    }

    fn value(&self, name: &str) -> Option<&str> {
        self.values.iter().rfind(|(known, _)| *known == name).map(|(_, value)| value.as_str())
    }

    /// Values are never searched for further names, so the user's text cannot call for one.
    fn fill(&self, template: &str) -> String {
        let fill_line = |mut rest: &str| {
            let mut line = String::new();
            while let Some((before, after)) = rest.split_once('@') {
                let name =
                    after.split_once('@').filter(|(name, _)| name.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
                let (value, after) = match name {
                    Some((name, after)) => (self.value(name)?, after),
                    None => ("@", after),
                };
                line.extend([before, value]);
                rest = after;
            }
            Some(line + rest)
        };
        template.lines().filter_map(fill_line).collect::<Vec<_>>().join("\n").trim_end_matches(' ').into()
    }
}

/// The arguments of `kubectl patch` that set these keys of a ConfigMap.
pub fn patch(keys: &[(&str, &str)]) -> String {
    let mut yaml = String::from("data:\n");
    for (key, value) in keys {
        yaml += &format!("  {}: {}\n", inline(key), yaml_scalar(value, 2));
    }
    ["-p ", &shell_word(&yaml)].concat()
}

pub fn has_plugin(corefile: &str, name: &str) -> bool {
    outline(corefile).is_some_and(|servers| servers.iter().any(|server| server.child(name).is_some()))
}

/// A migration neither adds keys nor moves them.
fn changed_keys<'a>(old: &ConfigMap, new: &'a ConfigMap) -> Vec<(&'a str, &'a str)> {
    let changed = old.data.iter().zip(&new.data).filter(|(old, new)| old != new);
    changed.map(|(_, (key, value))| (key.as_str(), value.as_str())).collect()
}
