//! What the placeholders of a runbook stand for, and how a step is filled in with them.

use super::pasted::Entry;
use super::situation::Situation;
use super::steps::{Line, Piece, Placeholder, Template, Text};
use super::text::{patch, print_command, yaml_scalar};
use super::types::Step;

/// Closes the single quotes that `@image@` stands in, for a variable that the operator must set.
const UNKNOWN_IMAGE: &str = r#"'"${IMAGE:?set it to the new image}"'"#;

/// The last value of each placeholder counts.
pub struct Values(Vec<(Placeholder, String)>);

impl Values {
    /// Those that follow from the situation alone.
    pub fn new(situation: &Situation) -> Self {
        let mut values = Self(Vec::new());
        values.set_objects(situation);
        values.set_images(situation);
        if let Some(kubernetes) = situation.to_kubernetes {
            values.set(Placeholder::Kubernetes, &kubernetes.name());
        }
        let domain = situation.new_plugins.as_ref().and_then(|plugins| plugins.cluster_domain.as_deref());
        values.set(Placeholder::Lookup, &format!("kubernetes.default.svc.{}.", domain.unwrap_or("cluster.local")));
        values
    }

    /// `value` must be safe wherever the catalog puts the placeholder.
    pub fn set(&mut self, placeholder: Placeholder, value: &str) {
        self.0.push((placeholder, value.into()));
    }

    pub fn get(&self, placeholder: Placeholder) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| *known == placeholder).map(|(_, value)| value.as_str())
    }

    /// Sets those that write `corefile`, in each form that a step needs.
    pub fn set_corefile(&mut self, situation: &Situation, corefile: &str) {
        let other_keys = situation.changed_entries().into_iter().filter(|entry| entry.key != "Corefile");
        self.set(Placeholder::Patch, &patch([("Corefile", corefile)].into_iter().chain(other_keys.map(key_and_value))));
        self.set(Placeholder::CorefileYaml, &yaml_scalar(corefile, 0));
        self.set(Placeholder::NestedCorefileYaml, &yaml_scalar(corefile, 4));
        if situation.before.corefile.as_deref() != Some(corefile) {
            self.set(Placeholder::PrintCorefile, &print_command(corefile));
        }
    }

    pub fn fill(&self, template: &Template) -> Step {
        let commands = template.commands.iter().map(|command| self.fill_text(command));
        Step {
            id: template.id,
            title: self.fill_text(template.title),
            text: self.fill_text(template.text),
            // Keys with no value left under them are not worth merging.
            yaml: Some(self.fill_text(template.yaml)).filter(|yaml| yaml.contains(": ")),
            commands: commands.filter(|command| !command.is_empty()).collect(),
        }
    }

    fn fill_text(&self, text: Text) -> String {
        let lines: Vec<String> = text.iter().filter_map(|line| self.fill_line(line)).collect();
        lines.join("\n").trim_end_matches(' ').into()
    }

    /// None if the line needs a value that is absent.
    fn fill_line(&self, line: Line) -> Option<String> {
        let fill_piece = |piece: &Piece| match *piece {
            Piece::Literal(text) => Some(text),
            Piece::Value(placeholder) => self.get(placeholder),
        };
        line.iter().map(fill_piece).collect()
    }

    fn set_objects(&mut self, situation: &Situation) {
        let Situation { platform, before, from, to, .. } = situation;
        let (map, pods) = (before.config_map.as_ref(), before.workload.as_ref());
        let namespace = map.and_then(|map| map.namespace.as_deref()).or_else(|| pods?.namespace.as_deref());
        let namespace = namespace.unwrap_or(platform.namespace);
        let workload = pods.map_or(platform.workload, |pods| &pods.name);
        let kubectl = format!("kubectl -n {namespace}");
        self.set(Placeholder::Kubectl, &kubectl);
        self.set(Placeholder::Configmap, map.and_then(|map| map.name.as_deref()).unwrap_or(platform.configmap));
        self.set(Placeholder::Workload, workload);
        self.set(Placeholder::Container, pods.and_then(|pods| pods.container.as_deref()).unwrap_or(platform.container));
        self.set(Placeholder::Volume, pods.and_then(|pods| pods.volume.as_deref()).unwrap_or("config-volume"));
        self.set(Placeholder::Rollout, &format!("{kubectl} rollout status {workload} --timeout=5m"));
        self.set(
            Placeholder::Counts,
            if workload.starts_with("daemonset/") {
                "{.status.desiredNumberScheduled},{.status.updatedNumberScheduled},{.status.numberAvailable}"
            } else {
                "{.spec.replicas},{.status.updatedReplicas},{.status.availableReplicas}"
            },
        );
        self.set(Placeholder::From, from.version());
        self.set(Placeholder::To, to.version());
        self.set(Placeholder::Backup, &format!("coredns-backup-{from}-to-{to}"));
        self.set(Placeholder::BeforeRollback, "");
        self.set_other_config_maps(situation, &kubectl, namespace);
    }

    /// Those that the Corefile imports from, such as `coredns-custom`.
    fn set_other_config_maps(&mut self, situation: &Situation, kubectl: &str, namespace: &str) {
        let Situation { platform, before, after, .. } = situation;
        let (mut names, mut patches) = (Vec::from_iter(platform.custom), Vec::new());
        for (old, new) in before.other_config_maps.iter().zip(&after.other_config_maps) {
            let Some(name) = old.name.as_deref() else { continue };
            let changes = new.changed_since(old);
            if changes.is_empty() || old.namespace.as_deref().is_some_and(|own| own != namespace) {
                continue;
            }
            let patch = patch(changes.into_iter().map(key_and_value));
            patches.push(format!("{kubectl} patch configmap {name} --type merge {patch}"));
            if platform.custom != Some(name) {
                names.push(name);
            }
        }
        if !names.is_empty() {
            self.set(Placeholder::MoreConfigmaps, &names.join(" "));
        }
        if patches.is_empty() {
            return self.set(Placeholder::OthersCaveat, "");
        }
        self.set(Placeholder::MorePatches, &patches.join(" &&\n"));
        self.set(Placeholder::IfOthers, "");
        self.set(
            Placeholder::OthersCaveat,
            " The ConfigMaps that it imports from change in place, and have no such copy.",
        );
    }

    fn set_images(&mut self, situation: &Situation) {
        let running = match situation.running_image().map(|image| image.reference.name) {
            None | Some("") => {
                format!("the official one of CoreDNS {}, not a mirror's or a custom build", situation.from)
            }
            Some(name) => format!("`{name}`, with CoreDNS {}", situation.from),
        };
        self.set(Placeholder::Running, &running);
        self.set(Placeholder::Image, situation.target.as_deref().unwrap_or(UNKNOWN_IMAGE));
        self.set(Placeholder::WantedTag, "/");
        if let Some(reference) = situation.target_image().map(|image| image.reference) {
            let tag = reference.tag.unwrap_or_default();
            self.set(Placeholder::Name, reference.name);
            self.set(Placeholder::Tag, tag);
            self.set(Placeholder::WantedTag, &[":", tag].concat());
        }
    }
}

fn key_and_value(entry: &Entry) -> (&str, &str) {
    (&entry.key, &entry.value)
}
