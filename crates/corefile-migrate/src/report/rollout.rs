//! Cuts a migration into stages, so that the file and the image change one at a time wherever they can.

use corefile_syntax::Order as _;

use super::types::{Report, Stage, StageChange};
use crate::catalog::{Code, Grade, Topic};
use crate::document::consent::Withheld;
use crate::finding::Finding;
use crate::verdict::Order;

/// `beside` are the codes of the applied fixes outside the Corefile, such as the image's tag. They go with the image.
/// `migrate_without` runs the same migration without some fixes. It gives None where that passes a limit.
pub fn rollout(
    given: &str,
    report: &Report,
    beside: &[Code],
    migrate_without: &dyn Fn(Withheld) -> Option<Report>,
) -> Vec<Stage> {
    let Some(order) = report.order else { return Vec::new() };
    let planner = Planner { given, report, beside, migrate_without };
    if report.from == Some(report.to) {
        let is_changed = report.output.as_deref() != Some(given) || !report.files.is_empty();
        return Vec::from_iter(is_changed.then(|| planner.last(StageChange::Corefile)));
    }
    let stages = match order {
        Order::ImageOnly => Some(vec![planner.last(StageChange::Image)]),
        Order::BeforeImage => planner.file_first(report, &[]),
        Order::AfterImage => planner.image_first(),
        Order::WithImage => planner.through_bridge(),
    };
    stages.unwrap_or_else(|| vec![planner.last(StageChange::Both)])
}

struct Planner<'a> {
    given: &'a str,
    report: &'a Report,
    beside: &'a [Code],
    migrate_without: &'a dyn Fn(Withheld) -> Option<Report>,
}

impl Planner<'_> {
    /// `bridge` lacks the fixes `withheld`, and works on both releases.
    fn file_first(&self, bridge: &Report, withheld: &[Code]) -> Option<Vec<Stage>> {
        let image = self.stage(StageChange::Image, bridge, Withheld::These(withheld));
        let first = match self.beside {
            [] => Stage { change: StageChange::Corefile, ..image.clone() },
            beside => self.without(StageChange::Corefile, Withheld::These(&[withheld, beside].concat()))?,
        };
        Some(vec![first, image])
    }

    fn image_first(&self) -> Option<Vec<Stage>> {
        let (change, withheld) = (StageChange::Image, Withheld::AllBut(self.beside));
        let first = match self.beside {
            [] => Stage { change, output: self.given.into(), files: Vec::new(), skip: self.ids(withheld) },
            _ => self.without(change, withheld)?,
        };
        Some(self.finished(vec![first]))
    }

    /// Neither the input nor the output works on both releases, but the output without the fixes that can wait may.
    fn through_bridge(&self) -> Option<Vec<Stage>> {
        let mut deferrable: Vec<Code> = self.report.findings.iter().filter(can_wait).map(|it| it.kind).collect();
        deferrable.retain(|code| !self.beside.contains(code));
        deferrable.order();
        deferrable.dedup();
        let deferrable = &deferrable;
        let harms_source = |finding: &Finding| {
            finding.fix.as_ref().is_some_and(|fix| fix.applied && fix.differs_on_source) && !can_wait(&finding)
        };
        if deferrable.is_empty() || self.report.findings.iter().any(harms_source) {
            return None;
        }
        let bridge = (self.migrate_without)(Withheld::These(deferrable))?;
        if bridge.order != Some(Order::BeforeImage) || bridge.verdict > self.report.verdict {
            return None;
        }
        Some(self.finished(self.file_first(&bridge, deferrable)?))
    }

    /// Adds the stage that brings the output, unless the last has brought it.
    fn finished(&self, mut stages: Vec<Stage>) -> Vec<Stage> {
        let output = self.last(StageChange::Corefile);
        if stages.last().is_none_or(|last| last.output != output.output || last.files != output.files) {
            stages.push(output);
        }
        stages
    }

    fn last(&self, change: StageChange) -> Stage {
        self.stage(change, self.report, Withheld::NONE)
    }

    fn without(&self, change: StageChange, withheld: Withheld) -> Option<Stage> {
        Some(self.stage(change, &(self.migrate_without)(withheld)?, withheld))
    }

    fn stage(&self, change: StageChange, migrated: &Report, withheld: Withheld) -> Stage {
        let (output, files) = (migrated.output.clone().unwrap_or_default(), migrated.files.clone());
        Stage { change, output, files, skip: self.ids(withheld) }
    }

    fn ids(&self, withheld: Withheld) -> Vec<String> {
        let waits =
            |finding: &&Finding| withheld.contains(finding.kind) && finding.fix.as_ref().is_some_and(|fix| fix.applied);
        self.report.findings.iter().filter(waits).map(|finding| finding.id.clone()).collect()
    }
}

/// The target needs it neither to start nor to keep its answers.
fn can_wait(finding: &&Finding) -> bool {
    let is_needless = |grade| grade == Grade::Optional || finding.topic == Topic::Deprecation;
    finding.fix.as_ref().is_some_and(|fix| fix.applied && is_needless(fix.grade))
}
