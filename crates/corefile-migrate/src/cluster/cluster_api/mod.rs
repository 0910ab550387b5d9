//! The plan for a cluster whose control plane is a KubeadmControlPlane of Cluster API.

mod explain;
mod preview;
mod sequence;

pub use explain::retry_join;
use preview::Preview;

use super::runbook::Runbook;
use super::situation::Situation;
use super::types::Plan;

pub fn plan(situation: &Situation, plan: &mut Plan, runbook: &mut Runbook) {
    let preview = Preview::new(situation);
    plan.corefile = preview.fate;
    plan.preflight = preview.checks.clone();
    explain::explain(situation, &preview, plan);
    sequence::add_steps(situation, &preview, plan, runbook);
}
