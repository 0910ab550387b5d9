//! A plan as a Markdown document.

use super::text::{markdown_block, markdown_line};
use super::types::Plan;
use crate::finding::{Finding, Severity};

pub fn markdown(plan: &Plan, platform: &str) -> String {
    let mut page = format!("# CoreDNS {} to {}: {platform}\n\n{}\n\n", plan.from, plan.to, plan.corefile.advice());
    for check in &plan.preflight {
        page += &format!("`{}` {}.\n\n", check.name, if check.passes { "passes" } else { "fails" });
        if !check.passes {
            page += &markdown_block("text", &check.message);
        }
    }
    if !plan.settings.is_empty() {
        page += "## Settings\n\n";
        page.extend(plan.settings.iter().map(|setting| format!("- `{}`: `{}`\n", setting.name, setting.value)));
        page += "\n";
    }
    if !plan.hops.is_empty() {
        page += "## On the way\n\n";
        for hop in &plan.hops {
            page += &format!("- {}\n", hop.summary());
            page.extend(hop.findings.iter().map(|finding| format!("  {}", item(finding))));
        }
        page += "\n";
    }
    page += "## Before you start\n\n";
    page.extend(plan.findings.iter().map(item));
    page += "\n";
    for (index, step) in plan.steps.iter().enumerate() {
        page += &format!("## {}. {}\n\n{}\n\n", index + 1, markdown_line(&step.title), markdown_line(&step.text));
        page.extend(step.yaml.iter().map(|yaml| markdown_block("yaml", yaml)));
        page.extend(step.commands.iter().map(|command| markdown_block("sh", command)));
    }
    page.pop();
    page
}

fn item(finding: &Finding) -> String {
    let label = match finding.severity {
        Severity::Error => "**Error**",
        Severity::Warning => "**Warning**",
        Severity::Info => "Note",
    };
    let line = finding.span.as_ref().map_or_else(String::new, |_| format!(" (line {})", finding.line));
    format!("- {label}{line}: {}\n", markdown_line(&finding.message))
}
