//! The plan for a cluster that kubeadm upgrades.

mod explain;
mod preview;
mod reset;
mod sequence;
mod settings;
mod upgrade;

use upgrade::Upgrade;

use super::runbook::Runbook;
use super::situation::Situation;
use super::types::{Fate, Plan};

pub fn plan<'a>(situation: &'a Situation<'a>, plan: &mut Plan, runbook: &mut Runbook<'a>) {
    let upgrade = Upgrade::new(situation, plan);
    plan.preflight = upgrade.today.checks.clone();
    plan.corefile = if upgrade.today.failed_checks().is_empty() { upgrade.today.fate } else { Fate::Blocked };
    explain::explain(&upgrade, plan);
    let needs_settings = settings::select_image(&upgrade, plan, runbook);
    sequence::add_steps(&upgrade, needs_settings, plan, runbook);
}
