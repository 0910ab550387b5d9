//! Chooses the steps of a runbook, and their order.

use super::distribution::Images;
use super::plugins::Endpoint;
use super::situation::Situation;
use super::steps::{self, Placeholder, Template};
use super::types::Step;
use super::values::Values;
use crate::catalog::{Fact, facts};
use crate::verdict::{Order, Verdict};

/// From this Kubernetes minor, the API serves EndpointSlices as `discovery.k8s.io/v1`.
const ENDPOINT_SLICES_SINCE: u8 = 21;

pub struct Runbook<'a> {
    situation: &'a Situation<'a>,
    templates: Vec<&'static Template>,
    values: Values,
    /// The file that the steps leave in place.
    pub corefile: Option<String>,
    pub order: Order,
}

impl<'a> Runbook<'a> {
    pub fn new(situation: &'a Situation<'a>) -> Self {
        Self {
            situation,
            templates: Vec::new(),
            values: Values::new(situation),
            corefile: situation.after.corefile.clone(),
            order: situation.report.as_ref().and_then(|report| report.order).unwrap_or(Order::ImageOnly),
        }
    }

    pub fn add(&mut self, templates: &[&'static Template]) {
        self.templates.extend(templates);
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
        let Situation { before, from, to, running, target, old_plugins, new_plugins, .. } = self.situation;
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
        let new_file = self.corefile != before.corefile
            || !self.situation.changed_entries().is_empty()
            || self.values.get(Placeholder::MorePatches).is_some();
        let new_image = from != to || (running.is_some() && target.is_some() && running != target);
        self.add(match (new_file, new_image, self.order) {
            (false, false, _) => &[],
            (false, true, _) => const { &[&steps::IMAGE] },
            (true, false, _) => const { &[&steps::COREFILE, &steps::RESTART] },
            (true, true, Order::ImageOnly | Order::BeforeImage) => const { &[&steps::COREFILE, &steps::IMAGE] },
            (true, true, Order::AfterImage) => const { &[&steps::IMAGE, &steps::COREFILE, &steps::RESTART] },
            (true, true, Order::WithImage) => const { &[&steps::TOGETHER, &steps::SETTLE] },
        });
        if old_ready.is_none()
            && let Some(ready) = new_ready
        {
            self.move_probe(ready);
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
        self.explain_order();
        if let Some(corefile) = &self.corefile {
            self.values.set_corefile(self.situation, corefile);
        }
        self.templates.iter().map(|template| self.values.fill(template)).collect()
    }

    fn move_probe(&mut self, endpoint: Endpoint) {
        self.set(Placeholder::ProbePath, &format!("/{}", endpoint.plugin));
        self.set(Placeholder::ProbePort, &endpoint.port.to_string());
        self.add(&[&steps::PROBE]);
    }

    fn explain_order(&mut self) {
        let Situation { from, to, report, .. } = self.situation;
        let order = if report.is_some() { self.order.advice() } else { "" };
        self.set(Placeholder::Order, order);
        if self.values.get(Placeholder::FileReason).is_none() {
            self.set(Placeholder::FileReason, if from == to { "The release stays the same." } else { order });
        }
    }
}
