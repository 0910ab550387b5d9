//! The Kubernetes minors on the way to the target, and what the file meets on each.

use rustc_hash::FxHashSet;

use super::distribution::Route;
use super::situation::Situation;
use super::types::Hop;
use super::versions::KubernetesVersion;
use crate::catalog::Code;
use crate::error::Error;
use crate::finding::{Finding, Severity};
use crate::options::Options;
use crate::report::migrate;

/// Empty unless there are several, and the catalog has the platform's release for each Kubernetes version.
pub fn hops(situation: &Situation, options: &Options) -> Result<Vec<Hop>, Error> {
    let Situation { platform, from_kubernetes: Some(from), to_kubernetes: Some(to), .. } = *situation else {
        return Ok(Vec::new());
    };
    if to.minor.saturating_sub(from.minor) < 2 || platform.route != Route::Kubeadm && !platform.has_releases() {
        return Ok(Vec::new());
    }
    let (mut hops, mut told) = (Vec::<Hop>::new(), FxHashSet::default());
    for minor in from.minor + 1..=to.minor {
        let kubeadm = if minor == to.minor { Some(to) } else { KubernetesVersion::of(minor, u8::MAX) };
        let coredns = match platform.route {
            Route::Kubeadm => kubeadm.filter(|version| version.known).map(|version| version.coredns),
            _ => platform.ships(minor),
        };
        let mut hop = Hop { kubernetes: format!("1.{minor}"), coredns, verdict: None, findings: Vec::new() };
        if let Some(previous) = hops.last().filter(|previous| previous.coredns == coredns) {
            hop.verdict = previous.verdict;
        } else if let (Some(release), Some(_)) = (coredns, &situation.report) {
            let options = Options { to: release.version().into(), ..situation.migration(options) };
            let report = migrate(situation.text, &options)?;
            // An id to accept or skip is one of the plan's own migration.
            let matters = |finding: &Finding| finding.severity != Severity::Info && finding.kind != Code::UnknownId;
            hop.findings = report.findings.into_iter().filter(matters).collect();
            let earlier = std::mem::replace(&mut told, hop.findings.iter().map(|it| it.id.clone()).collect());
            hop.findings.retain(|finding| release != situation.to && !earlier.contains(&finding.id));
            hop.verdict = Some(report.input_releases.verdict(release));
        }
        hops.push(hop);
    }
    Ok(hops)
}
