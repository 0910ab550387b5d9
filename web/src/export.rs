//! The result as a patch and as a Markdown report.

use corefile_migrate::markup::{fenced, inline};
use corefile_migrate::{Finding, Section, Ticket};

use crate::analysis::Analysis;
use crate::state::State;
use crate::{sections, summary};

/// For `patch -p1` or `git apply`.
pub fn patch(analysis: &Analysis) -> String {
    analysis.documents.iter().map(|document| document.diff.patch(document.name.trim_start_matches('/'))).collect()
}

/// All that the page's report shows.
pub fn markdown(state: &State, analysis: &Analysis) -> String {
    let (mut report, banner) = (analysis.report.clone(), summary::banner(state, &analysis.report));
    let mut page = format!("# CoreDNS {} to {}\n\n", report.from.unwrap_or(report.to), report.to);
    page += &format!("**{}.** {}\n\n", banner.headline, banner.advice);
    let plan = sections::cluster_plan(state).map(|planned| &planned.plan);
    for check in plan.iter().flat_map(|plan| &plan.preflight).filter(|check| !check.passes) {
        page += &format!("The preflight check `{}` fails:\n\n{}\n\n", check.name, fenced("text", &check.message));
    }
    let in_its_section = |(section, finding): (Section, &Finding)| {
        let mut finding = finding.clone();
        finding.causes_verdict = section == Section::Blocks;
        finding
    };
    report.findings = sections::all(state).into_iter().map(in_its_section).collect();
    let describe_fix = |finding: &Finding| {
        finding.fix.as_ref().map(|fix| if fix.applied { summary::label(finding) } else { "Not applied" }.into())
    };
    let image = analysis.settled.image.as_ref().map(|image| format!("`{image}`"));
    if let Some(image) = &image {
        page += &format!("Image: {}\n\n", inline(image));
    }
    page +=
        &Ticket { heading: "##", image: None, diff: &patch(analysis), describe_fix: &describe_fix }.sections(&report);
    page + &plan.map(|plan| plan.runbook_markdown()).unwrap_or_default()
}
