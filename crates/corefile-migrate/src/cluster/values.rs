//! What the placeholders of a runbook stand for, and how a step is filled in with them.

use super::pasted::{ConfigMap, Entry, Pasted};
use super::situation::{MAX_LOOKUPS, Situation};
use super::stages::{Stage, objects_after};
use super::steps::{MARK, Placeholder, Template};
use super::text::{patch, print_command, shell_word, yaml_scalar};
use super::types::Step;
use crate::route::Question;

/// Closes the single quotes that `@image@` stands in, for a variable that the operator must set.
const UNKNOWN_IMAGE: &str = r#"'"${IMAGE:?set it to the new image}"'"#;

/// The same for the chart's two values.
const UNKNOWN_IMAGE_VALUES: &str = r#""image.repository=${REPOSITORY:?of the new image},image.tag=${TAG:?}""#;

/// The last value of each placeholder counts.
#[derive(Clone)]
pub struct Values(Vec<(Placeholder, String)>);

impl Values {
    /// Those that are the same in every step.
    pub fn new(situation: &Situation, stages: &[Stage]) -> Self {
        let mut values = Self(Vec::new());
        values.set_objects(situation);
        values.set_images(situation);
        values.set_other_config_maps(situation, objects_after(stages, &situation.before));
        values.set_if(Placeholder::IfStages, stages.len() > 1);
        if let Some(report) = &situation.report {
            values.set(Placeholder::StageSteps, &report.steps().join(" "));
        }
        if let Some(order) = situation.report.as_ref().and_then(|report| report.order) {
            values.set(Placeholder::Order, order.advice());
        }
        match situation.to_kubernetes.or(situation.from_kubernetes) {
            Some(version) => values.set(Placeholder::Minor, &format!("1.{}", version.minor)),
            None => values.set(Placeholder::Minor, r#""${KUBERNETES:?set it to a version such as 1.33}""#),
        }
        if let Some(kubernetes) = situation.to_kubernetes {
            values.set(Placeholder::Kubernetes, &kubernetes.name());
        }
        values.set_lookups(situation);
        values
    }

    /// `value` must be safe wherever the catalog puts the placeholder.
    pub fn set(&mut self, placeholder: Placeholder, value: &str) {
        self.0.push((placeholder, value.into()));
    }

    /// A condition is an empty value, without which its line is left out.
    fn set_if(&mut self, condition: Placeholder, holds: bool) {
        if holds {
            self.set(condition, "");
        }
    }

    fn get(&self, placeholder: Placeholder) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| *known == placeholder).map(|(_, value)| value.as_str())
    }

    /// Those of one stage. Its files are written as changes to what the stage before has left.
    pub fn set_stage(&mut self, situation: &Situation, stages: &[Stage], index: usize) {
        let (stage, so_far) = (&stages[index], &stages[..=index]);
        let (old, new) = (objects_after(&stages[..index], &situation.before), objects_after(so_far, &situation.before));
        let has_moved = so_far.iter().any(|stage| stage.moves_image);
        let is_interim = stages[index + 1..].iter().any(|stage| stage.file.is_some());
        let (change, reason) = match (stage.file.is_some(), stage.moves_image) {
            (false, _) => ("Change the image", ""),
            (true, true) => ("Change the Corefile and the image together", "No file works on both releases."),
            _ if is_interim => ("Apply an interim Corefile", "Unlike the final one, it works on both releases."),
            _ if situation.from == situation.to => ("Apply the new Corefile", "The release stays the same."),
            _ if has_moved => ("Apply the new Corefile", "It does not work on the old release, so it comes last."),
            _ => ("Apply the new Corefile", "It works on both releases, so it goes before the image."),
        };
        self.set(Placeholder::Change, change);
        self.set(Placeholder::FileReason, stage.reason.unwrap_or(reason));
        self.set_if(Placeholder::IfFile, stage.file.is_some());
        self.set_if(if stage.moves_image { Placeholder::IfImage } else { Placeholder::IfNoImage }, true);
        self.set_if(if has_moved { Placeholder::IfMoved } else { Placeholder::IfNotMoved }, true);
        self.set_if(if index == 0 { Placeholder::IfFirst } else { Placeholder::IfLater }, true);
        self.set(Placeholder::Values, &format!("{}/values.yaml", backup(situation)));
        if let Some(last_written) = so_far.iter().rposition(|stage| stage.file.is_some()) {
            let values = format!("{}/values-{}.yaml", backup(situation), last_written + 1);
            self.set(Placeholder::Values, &values);
            self.set(Placeholder::IfNewValues, "");
        }
        if let Some(file) = &stage.file {
            let print = if new.values_file.is_some() { Placeholder::PrintValues } else { Placeholder::PrintDocument };
            self.set(print, &print_command(file.document));
            self.set_if(Placeholder::IfNotValues, new.values_file.is_none());
            self.set_patches(situation, old, new);
        }
        if let Some(corefile) = &new.corefile {
            let is_only_shown = stages.iter().all(|stage| stage.file.is_none()) && !situation.is_in_platforms_form();
            self.set_if(Placeholder::IfOnlyShown, is_only_shown);
            if stage.file.is_some() || is_only_shown {
                self.set(Placeholder::CorefileYaml, &yaml_scalar(corefile, 0));
            }
            self.set(Placeholder::NestedCorefileYaml, &yaml_scalar(corefile, 4));
            if new.corefile != old.corefile {
                self.set(Placeholder::PrintCorefile, &print_command(corefile));
            }
        }
    }

    pub fn fill(&self, template: &Template) -> Step {
        let commands = template.commands.iter().map(|command| self.fill_text(command, "\n"));
        Step {
            id: template.id,
            title: self.fill_text(template.title, " "),
            text: self.fill_text(template.text, " "),
            // Keys with no value left under them are not worth merging.
            yaml: Some(self.fill_text(template.yaml, "\n")).filter(|yaml| yaml.contains(": ")),
            commands: commands.filter(|command| !command.is_empty()).collect(),
        }
    }

    fn fill_text(&self, text: &str, between_lines: &str) -> String {
        let lines: Vec<String> = text.lines().filter_map(|line| self.fill_line(line)).collect();
        lines.join(between_lines).trim_matches(' ').into()
    }

    /// None if the line needs a value that is absent.
    fn fill_line(&self, line: &str) -> Option<String> {
        let fill_piece =
            |(index, piece)| if index % 2 == 0 { Some(piece) } else { self.get(Placeholder::named(piece)?) };
        line.split(MARK).enumerate().map(fill_piece).collect()
    }

    fn set_objects(&mut self, situation: &Situation) {
        let Situation { platform, before, from, to, .. } = situation;
        let (map, pods) = (before.config_map.as_ref(), before.workload.as_ref());
        let workload = pods.map_or(platform.workload, |pods| &pods.name);
        let kubectl = format!("kubectl -n {}", namespace(situation));
        self.set(Placeholder::Namespace, namespace(situation));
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
        self.set(Placeholder::Backup, &backup(situation));
    }

    /// Names those that the Corefile imports from, such as `coredns-custom`, for the backup and the rollback.
    fn set_other_config_maps(&mut self, situation: &Situation, after: &Pasted) {
        let (custom, changed) = (situation.platform.custom, changed_config_maps(situation, &situation.before, after));
        let mut names = Vec::from_iter(custom);
        names.extend(changed.iter().map(|(name, _)| *name).filter(|name| Some(*name) != custom));
        if !names.is_empty() {
            self.set(Placeholder::MoreConfigmaps, &names.join(" "));
        }
        self.set_if(Placeholder::IfOthers, !changed.is_empty());
    }

    fn set_patches(&mut self, situation: &Situation, old: &Pasted, new: &Pasted) {
        if let Some(corefile) = &new.corefile {
            let maps = old.config_map.iter().zip(&new.config_map);
            let others = maps.flat_map(|(old, new)| new.changed_since(old)).filter(|entry| entry.key != "Corefile");
            let entries = [("Corefile", corefile.as_str())].into_iter().chain(others.map(key_and_value));
            self.set(Placeholder::Patch, &patch(entries));
        }
        let command = |(name, changes): (&str, Vec<&Entry>)| {
            let patch = patch(changes.into_iter().map(key_and_value));
            format!("kubectl -n {} patch configmap {name} --type merge {patch}", namespace(situation))
        };
        let commands: Vec<String> = changed_config_maps(situation, old, new).into_iter().map(command).collect();
        if !commands.is_empty() {
            self.set(Placeholder::MorePatches, &commands.join(" &&\n"));
        }
    }

    fn set_lookups(&mut self, Situation { new_plugins, lookups, .. }: &Situation) {
        let domain = new_plugins.as_ref().and_then(|plugins| plugins.cluster_domain.as_deref());
        self.set(Placeholder::Lookup, &format!("kubernetes.default.svc.{}.", domain.unwrap_or("cluster.local")));
        let query = |question: &Question| shell_word(&format!("-type={} {}.", question.record_type, question.name));
        let queries: Vec<String> = lookups.iter().take(MAX_LOOKUPS).map(query).collect();
        if !queries.is_empty() {
            self.set(Placeholder::Queries, &queries.join(" \\\n  "));
        }
        self.set_if(Placeholder::IfRoutes, !queries.is_empty());
        self.set_if(Placeholder::IfMoreRoutes, lookups.len() > MAX_LOOKUPS);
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
        self.set(Placeholder::ImageValues, UNKNOWN_IMAGE_VALUES);
        self.set(Placeholder::WantedTag, "/");
        if let Some(reference) = situation.target_image().map(|image| image.reference) {
            let tag = reference.tag.unwrap_or_default();
            let pinned = [reference.tag, reference.digest].into_iter().flatten().collect::<Vec<_>>().join("@");
            let image_values = format!("image.repository={},image.tag={pinned}", reference.name);
            self.set(Placeholder::ImageValues, &shell_word(&image_values));
            self.set(Placeholder::PinnedTag, &pinned);
            self.set(Placeholder::Name, reference.name);
            self.set(Placeholder::Tag, tag);
            self.set(Placeholder::WantedTag, &[":", tag].concat());
        }
    }
}

fn backup(Situation { from, to, .. }: &Situation) -> String {
    format!("coredns-backup-{from}-to-{to}")
}

fn namespace<'s>(Situation { platform, before, .. }: &'s Situation) -> &'s str {
    let of_map = before.config_map.as_ref().and_then(|map| map.namespace.as_deref());
    of_map.or_else(|| before.workload.as_ref()?.namespace.as_deref()).unwrap_or(platform.namespace)
}

/// The further ConfigMaps of CoreDNS's namespace that differ, by name, each with its changed entries.
fn changed_config_maps<'p>(situation: &Situation, old: &Pasted, new: &'p Pasted) -> Vec<(&'p str, Vec<&'p Entry>)> {
    let changed = |(old, new): (&ConfigMap, &'p ConfigMap)| {
        let changes = new.changed_since(old);
        if changes.is_empty() || new.namespace.as_deref().is_some_and(|own| own != namespace(situation)) {
            return None;
        }
        Some((new.name.as_deref()?, changes))
    };
    old.other_config_maps.iter().zip(&new.other_config_maps).filter_map(changed).collect()
}

fn key_and_value(entry: &Entry) -> (&str, &str) {
    (&entry.key, &entry.value)
}
