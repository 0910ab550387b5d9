//! Suggests a release to move to.

use super::types::Report;
use crate::release::{Release, Releases};
use crate::verdict::Verdict;

impl Report {
    /// The release nearest to the target that has no known risk and is not known to refuse the file: the target itself,
    /// if it is one. An upgrade stays an upgrade, and a downgrade a downgrade.
    pub fn nearest_good_target(&self) -> Option<Release> {
        let from = self.from.unwrap_or(self.to);
        let risky = self.risks.regressions | self.risks.advisories;
        let is_good = |&release: &Release| {
            let runs =
                [self.input_releases, self.output_releases].iter().any(|it| it.verdict(release) != Verdict::Fails);
            let keeps_direction = from == self.to || release.cmp(&from) == self.to.cmp(&from);
            runs && keeps_direction && !risky.contains(release) && release.avoid().is_none()
        };
        let distance =
            |&release: &Release| Releases::between(release.min(self.to), release.max(self.to)).iter().count();
        Releases::ALL.iter().rev().filter(is_good).min_by_key(distance)
    }
}
