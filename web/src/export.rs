//! The result as a patch and as a Markdown report.

use std::fmt::Write;

use crate::analysis::{Analysis, Group};
use crate::summary;

/// For `patch -p1` or `git apply`.
pub fn patch(analysis: &Analysis) -> String {
    analysis.documents.iter().map(|document| document.diff.patch(&document.name)).collect()
}

pub fn markdown(analysis: &Analysis, image: Option<&str>) -> String {
    let report = &analysis.report;
    let mut page = format!("# CoreDNS {} to {}\n\n", report.from.unwrap_or(report.to), report.to);
    _ = writeln!(page, "**{}.** {}", summary::headline(report), summary::advice(report));
    if let Some(image) = image {
        _ = writeln!(page, "\nImage: {}", inline(&format!("`{image}`")));
    }
    for group in Group::ALL {
        for (index, finding) in analysis.group(group, &[]).into_iter().enumerate() {
            if index == 0 {
                _ = writeln!(page, "\n## {}\n", group.title());
            }
            let place = summary::place(finding).map(|place| format!(" ({})", inline(&place))).unwrap_or_default();
            let link = finding.link.map(|link| format!(" [Source]({link})")).unwrap_or_default();
            _ = writeln!(page, "- **{}**{place}: {}{link}", summary::label(finding), inline(&finding.message));
        }
    }
    let patch = patch(analysis);
    if !patch.is_empty() {
        let longest = patch.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        _ = write!(page, "\n## Diff\n\n{fence}diff\n{patch}{fence}\n");
    }
    page
}

/// A message on one line, with its code spans kept and nothing else that Markdown would act on.
fn inline(message: &str) -> String {
    let mut line = String::new();
    for (is_code, part) in crate::text::code_spans(message) {
        let part = part.replace(['\r', '\n'], " ");
        if is_code {
            _ = write!(line, "`{part}`");
            continue;
        }
        for c in part.chars() {
            line.extend("\\`*_[]<>&~|".contains(c).then_some('\\'));
            line.push(c);
        }
    }
    line
}
