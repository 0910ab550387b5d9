//! Chooses the steps of a runbook, and their order.

use super::distribution::Images;
use super::plugins::Endpoint;
use super::situation::Situation;
use super::stages::{Stage, objects_after};
use super::steps::{self, Placeholder, Template};
use super::types::Step;
use super::values::Values;
use crate::catalog::{Code, Fact, facts};
use crate::finding::Finding;
use crate::verdict::Verdict;

/// From this Kubernetes minor, the API serves EndpointSlices as `discovery.k8s.io/v1`.
const ENDPOINT_SLICES_SINCE: u8 = 21;
/// A step repeats no more findings than this.
const MAX_FAULTS: usize = 5;

pub struct Runbook<'a> {
    situation: &'a Situation<'a>,
    entries: Vec<Entry>,
    values: Values,
    pub stages: Vec<Stage<'a>>,
}

struct Entry {
    template: &'static Template,
    /// The index of the stage that it carries out.
    stage: Option<usize>,
}

impl<'a> Runbook<'a> {
    pub fn new(situation: &'a Situation<'a>) -> Self {
        let stages = Stage::all(situation);
        Self { situation, entries: Vec::new(), values: Values::new(situation, &stages), stages }
    }

    pub fn add(&mut self, templates: &[&'static Template]) {
        for &template in templates {
            if template.each_stage {
                self.entries.extend((0..self.stages.len()).map(|index| Entry { template, stage: Some(index) }));
            } else {
                self.entries.push(Entry { template, stage: None });
            }
        }
    }

    /// The file that the steps leave in place.
    pub fn corefile(&self) -> Option<&str> {
        objects_after(&self.stages, &self.situation.before).corefile.as_deref()
    }

    /// `value` must be safe wherever the catalog puts the placeholder.
    pub fn set(&mut self, placeholder: Placeholder, value: &str) {
        self.values.set(placeholder, value);
    }

    /// The whole runbook, where nothing but the operator changes CoreDNS.
    pub fn by_hand(&mut self) {
        self.add(&[&steps::LOOK, &steps::BACKUP]);
        self.prepare();
        self.change();
        self.add(&[&steps::VERIFY, &steps::ROLLBACK]);
    }

    /// Grants what the new pods need. None of it disturbs the old ones.
    pub fn prepare(&mut self) {
        let Situation { from, to, .. } = *self.situation;
        let watches_api = self.situation.new_plugins.as_ref().is_none_or(|plugins| plugins.may_watch_api);
        let crosses = |fact: &Fact| fact.releases.contains(to) && !fact.releases.contains(from);
        let slices_arrive =
            self.situation.passes(ENDPOINT_SLICES_SINCE) && facts::ENDPOINT_SLICES.releases.contains(to);
        if watches_api && (crosses(&facts::ENDPOINT_SLICES) || slices_arrive) {
            self.add(&[&steps::PERMISSIONS]);
        }
        if crosses(&facts::IMAGE_NON_ROOT) && self.situation.platform.images != Images::NodeLocal {
            self.add(&[&steps::CAPABILITY]);
        }
    }

    /// The probe, the file and the image, in the order in which every pod can start at every moment.
    pub fn change(&mut self) {
        let Situation { before, old_plugins, new_plugins, .. } = self.situation;
        let old_ready = old_plugins.as_ref().and_then(|plugins| plugins.ready);
        let new_ready = new_plugins.as_ref().and_then(|plugins| plugins.ready);
        let probes_ready = before.workload.as_ref().is_none_or(|workload| workload.probes_ready);
        if old_ready.is_some()
            && new_ready.is_none()
            && probes_ready
            && let Some(health) = new_plugins.as_ref().and_then(|plugins| plugins.health)
        {
            self.move_probe(health);
        }
        for (index, stage) in self.stages.iter().enumerate() {
            let templates: &[&Template] = match (&stage.file, stage.moves_image) {
                (None, _) => const { &[&steps::IMAGE] },
                (Some(_), true) => const { &[&steps::TOGETHER, &steps::SETTLE] },
                // The change of image that follows restarts the pods.
                (Some(_), false) if index + 1 < self.stages.len() => const { &[&steps::COREFILE] },
                (Some(_), false) => const { &[&steps::COREFILE, &steps::RESTART] },
            };
            self.entries.extend(templates.iter().map(|&template| Entry { template, stage: Some(index) }));
        }
        if old_ready.is_none()
            && let Some(ready) = new_ready
        {
            self.move_probe(ready);
        }
    }

    pub fn finish(mut self, findings: &[Finding]) -> Vec<Step> {
        let is_backup = |entry: &Entry| entry.template.id == steps::BACKUP.id;
        let after_backup = self.entries.iter().position(is_backup).map_or(0, |at| at + 1);
        if self.situation.report.as_ref().is_some_and(|report| !report.files.is_empty()) {
            self.entries.insert(after_backup, Entry { template: &steps::IMPORTS, stage: None });
        }
        if let Some(faults) = self.left_to_mend(findings) {
            self.set(Placeholder::Faults, &faults);
            self.entries.insert(after_backup, Entry { template: &steps::MEND, stage: None });
        }
        match self.situation.report.as_ref().map(|report| report.verdict) {
            Some(Verdict::Fails) => {
                self.entries.retain(is_backup);
                self.add(&[&steps::REPAIR]);
            }
            Some(Verdict::Unknown) => {
                self.entries.insert(after_backup, Entry { template: &steps::CONFIRM, stage: None })
            }
            _ => {}
        }
        let fill = |entry: &Entry| {
            let mut values = self.values.clone();
            if let Some(index) = entry.stage {
                values.set_stage(self.situation, &self.stages, index);
            }
            values.fill(entry.template)
        };
        self.entries.iter().map(fill).collect()
    }

    /// The messages of what would keep pods from becoming ready, and has no step of its own.
    fn left_to_mend(&self, findings: &[Finding]) -> Option<String> {
        let moves_probe = self.entries.iter().any(|entry| entry.template.id == steps::PROBE.id);
        let is_left = |code: Code| code.must_be_mended_first() && !(moves_probe && code == Code::ProbeNeedsReady);
        let left = findings.iter().filter(|finding| is_left(finding.kind)).take(MAX_FAULTS);
        Some(left.map(|finding| &*finding.message).collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
    }

    fn move_probe(&mut self, endpoint: Endpoint) {
        self.set(Placeholder::ProbePath, &format!("/{}", endpoint.plugin));
        self.set(Placeholder::ProbePort, &endpoint.port.to_string());
        self.add(&[&steps::PROBE]);
    }
}
