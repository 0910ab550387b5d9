//! The recorded runs that neither confirm nor refute `check`, listed by name so that no further one goes unnoticed.

use std::collections::BTreeSet;

use anyhow::Result;
use corefile_migrate::Verdict;

use crate::agreement::predict;
use crate::results::Results;

pub const LIST: &str = "results/unjudged.txt";

/// A line for each case and cause: `inconclusive` or `unknown`, the case, and the releases, between tabs.
pub fn lines(recorded: &Results) -> Result<BTreeSet<String>> {
    let mut lines = BTreeSet::new();
    for (case, runs) in &recorded.cases {
        let predicted = predict(case)?;
        let (mut inconclusive, mut unknown) = (Vec::new(), Vec::new());
        for (&release, outcome) in runs {
            if outcome.starts().is_none() {
                inconclusive.push(release.version());
            } else if predicted.verdict(release) == Verdict::Unknown {
                unknown.push(release.version());
            }
        }
        for (cause, releases) in [("inconclusive", inconclusive), ("unknown", unknown)] {
            if !releases.is_empty() {
                lines.insert(format!("{cause}\t{case}\t{}", releases.join(" ")));
            }
        }
    }
    Ok(lines)
}
