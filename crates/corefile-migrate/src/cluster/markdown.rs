//! A plan as a Markdown document.

use super::types::Plan;
use crate::finding::{Finding, Severity};
use crate::markup::{fenced, inline};
use crate::report::{Section, ticket};

pub fn markdown(plan: &Plan, platform: &str) -> String {
    let mut page = format!("# CoreDNS {} to {}: {platform}\n\n{}\n\n", plan.from, plan.to, plan.corefile.advice());
    for check in &plan.preflight {
        page += &format!("`{}` {}.\n\n", check.name, if check.passes { "passes" } else { "fails" });
        if !check.passes {
            page += &block("text", &check.message);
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
    for &section in Section::ALL {
        let mut body = ticket::findings(section, &plan.findings, &describe_fix);
        match (section, &plan.security) {
            (Section::Security, Some(security)) => body += &ticket::advisories(&plan.advisories, security),
            (Section::Rollout, _) => body += &ticket::assumptions(&plan.assumes),
            _ => {}
        }
        body += &ticket::folded_findings(section, &plan.findings);
        if !body.is_empty() {
            page += &format!("## {}\n\n{body}", section.title(true));
        }
    }
    page + &plan.runbook_markdown()
}

impl Plan {
    /// The steps alone, as they end [`Plan::markdown`].
    pub fn runbook_markdown(&self) -> String {
        let mut page = String::new();
        for (index, step) in self.steps.iter().enumerate() {
            page += &format!("## {}. {}\n\n{}\n\n", index + 1, inline(&step.title), inline(&step.text));
            page.extend(step.yaml.iter().map(|yaml| block("yaml", yaml)));
            page.extend(step.commands.iter().map(|command| block("sh", command)));
        }
        page.pop();
        page
    }
}

fn describe_fix(finding: &Finding) -> Option<String> {
    let state = if finding.fix.as_ref()?.applied { "applied" } else { "not applied" };
    Some(format!("`{}` is {state}", finding.id))
}

fn item(finding: &Finding) -> String {
    let label = match finding.severity {
        Severity::Error => "**Error**",
        Severity::Warning => "**Warning**",
        Severity::Info => "Note",
    };
    let line = finding.span.as_ref().map_or_else(String::new, |_| format!(" (line {})", finding.line));
    format!("- {label}{line}: {}\n", inline(&finding.message))
}

fn block(language: &str, code: &str) -> String {
    fenced(language, code) + "\n\n"
}
