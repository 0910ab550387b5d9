//! The steps that move CoreDNS by hand while Cluster API is kept away, and then record the new image.

use super::preview::Preview;
use crate::catalog::Code;
use crate::cluster::runbook::Runbook;
use crate::cluster::situation::Situation;
use crate::cluster::steps::{self, Placeholder};
use crate::cluster::types::{Plan, Setting};
use crate::finding::Severity::Warning;

const DNS_FIELDS: &str = "spec.kubeadmConfigSpec.clusterConfiguration.dns";

pub fn add_steps(situation: &Situation, preview: &Preview, plan: &mut Plan, runbook: &mut Runbook) {
    let has_settings = settings(situation, plan, runbook);
    name_control_plane(situation, runbook);
    runbook.add(&[&steps::LOOK, &steps::BACKUP, &steps::HOLD_CONTROLLER]);
    runbook.prepare();
    runbook.change();
    runbook.add(&[&steps::VERIFY]);
    if has_settings && preview.can_record_target {
        runbook.add(&[&steps::CONTROL_PLANE]);
        if !preview.skips {
            runbook.add(&[&steps::RELEASE_CONTROLLER]);
        }
    } else {
        plan.say(
            Code::ClusterApiStaysSkipped,
            Warning,
            "This image cannot be recorded in the KubeadmControlPlane, so the steps leave the skip annotation on.",
        );
    }
    runbook.set(
        Placeholder::BeforeRollback,
        "First set the skip annotation again, and keep it until the KubeadmControlPlane names the old image.",
    );
    runbook.add(&[&steps::ROLLBACK]);
}

/// False if the target cannot be put into the object's fields.
fn settings(situation: &Situation, plan: &mut Plan, runbook: &mut Runbook) -> bool {
    let Some(reference) = situation.target_image().map(|image| image.reference) else { return false };
    // The controller keeps the last part of the running image's name.
    let name = format!("{}/{}", reference.registry, reference.repository);
    let (repository, tag) = (name.rsplit_once('/').map_or("", |(before, _)| before), reference.tag.unwrap_or_default());
    let setting = |field: &str, value: &str| Setting { name: format!("{DNS_FIELDS}.{field}"), value: value.into() };
    plan.settings = vec![setting("imageRepository", repository), setting("imageTag", tag)];
    runbook.set(Placeholder::Repository, repository);
    runbook.set(Placeholder::Image, &format!("{name}:{tag}"));
    true
}

fn name_control_plane(situation: &Situation, runbook: &mut Runbook) {
    let plane = situation.before.control_plane.as_ref();
    let namespace = plane.map_or(r#""${NAMESPACE:?set it to that of the KubeadmControlPlane}""#, |plane| {
        plane.namespace.as_deref().unwrap_or("default")
    });
    let name = plane.and_then(|plane| plane.name.as_deref()).unwrap_or(r#""${CONTROL_PLANE:?set it to its name}""#);
    runbook.set(Placeholder::Management, &format!(r#"kubectl --context "${{MANAGEMENT:?}}" -n {namespace}"#));
    runbook.set(Placeholder::ControlPlane, &format!("kubeadmcontrolplane {name}"));
}
