//! Says which security advisories a move fixes, leaves open or brings in, and which of them this file is exposed to.

use corefile_syntax::Order;
use serde::Serialize;

use super::risks::{Risks, regressions};
use crate::catalog::{AdvisorySeverity, FLAWS, FLAWS_CHECKED, Flaw, Origin};
use crate::model::{Model, Survey};
use crate::release::{Release, Releases};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Advisory {
    /// The CVE, where there is one.
    pub id: &'static str,
    pub aliases: Vec<&'static str>,
    pub origin: Origin,
    /// Null where the advisory gives none.
    pub severity: Option<AdvisorySeverity>,
    /// The first release without the flaw. Null while there is no fix.
    pub fixed_in: Option<Release>,
    pub status: AdvisoryStatus,
    /// Whether this file uses what the flaw needs. Null where that cannot be told.
    pub exposed: Option<bool>,
    /// This file is not exposed, or the flaw is in Go or a dependency, or has no fix. It decides nothing.
    pub folded: bool,
    pub message: &'static str,
    pub link: String,
}

/// What the move does to a flaw. The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum AdvisoryStatus {
    /// The target has it, and the source does not.
    Introduced,
    /// Both have it. In a check, the release has it.
    Open,
    Fixed,
}

/// What the advisories add up to.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Security {
    /// The date of the data, as `YYYY-MM-DD`.
    pub checked: &'static str,
    /// The lowest release that closes every advisory which this file is or may be exposed to. Null if there is no such
    /// advisory on the source or the target.
    pub closed_in: Option<Release>,
}

/// Those that are not folded come first, and the worst first among them.
pub fn advisories(model: &Model, from: Option<Release>, to: Release) -> (Vec<Advisory>, Security, Risks) {
    let survey = Survey::new(model, to);
    let is_all_seen = model.is_all_seen();
    let (mut advisories, mut unsafe_releases) = (Vec::new(), Releases::NONE);
    for flaw in if model.servers.is_empty() { &[] } else { FLAWS } {
        let fixed_in = flaw.releases.last().and_then(Release::next);
        let can_be_told = flaw.origin == Origin::Coredns && fixed_in.is_some();
        let is_met = can_be_told && survey.first_line(flaw.needs).is_some();
        let folded = !can_be_told || !is_met && is_all_seen;
        if !folded {
            unsafe_releases |= flaw.releases;
        }
        let Some(status) = status(flaw, from, to) else { continue };
        advisories.push(Advisory {
            id: flaw.id,
            aliases: flaw.aliases.split_terminator(' ').collect(),
            origin: flaw.origin,
            severity: flaw.severity,
            fixed_in,
            status,
            exposed: (can_be_told && (is_met || is_all_seen)).then_some(is_met),
            folded,
            message: flaw.says,
            link: flaw.link.map_or_else(|| format!("https://www.cve.org/CVERecord?id={}", flaw.id), String::from),
        });
    }
    advisories.order_by_key(|it| (it.folded, it.exposed.is_none(), it.status, it.severity.is_none(), it.severity));
    let exposed_on = [Some(to), from].into_iter().flatten().find(|&release| unsafe_releases.contains(release));
    let safe_later = exposed_on.map_or(Releases::NONE, Releases::since) - unsafe_releases;
    let closed_in = safe_later.iter().find(|release| release.avoid().is_none());
    let risks = Risks { regressions: regressions(model, &survey), advisories: unsafe_releases };
    (advisories, Security { checked: FLAWS_CHECKED, closed_in }, risks)
}

fn status(flaw: &Flaw, from: Option<Release>, to: Release) -> Option<AdvisoryStatus> {
    match (flaw.releases.contains(from.unwrap_or(to)), flaw.releases.contains(to)) {
        (true, true) => Some(AdvisoryStatus::Open),
        (true, false) => Some(AdvisoryStatus::Fixed),
        (false, true) => Some(AdvisoryStatus::Introduced),
        (false, false) => None,
    }
}
