//! The result as a patch and as a Markdown report.

use corefile_migrate::markup::inline;
use corefile_migrate::{Finding, Ticket};

use crate::analysis::Analysis;
use crate::summary;

/// For `patch -p1` or `git apply`.
pub fn patch(analysis: &Analysis) -> String {
    analysis.documents.iter().map(|document| document.diff.patch(&document.name)).collect()
}

pub fn markdown(analysis: &Analysis, image: Option<&str>) -> String {
    let report = &analysis.report;
    let mut page = format!("# CoreDNS {} to {}\n\n", report.from.unwrap_or(report.to), report.to);
    page += &format!("**{}.** {}\n\n", summary::headline(report), summary::advice(report));
    if let Some(image) = image {
        page += &format!("Image: {}\n\n", inline(&format!("`{image}`")));
    }
    let describe_fix = |finding: &Finding| {
        finding.fix.as_ref().map(|fix| if fix.applied { summary::label(finding) } else { "Not applied" }.into())
    };
    page + &Ticket { heading: "##", image: None, diff: &patch(analysis), describe_fix: &describe_fix }.sections(report)
}
