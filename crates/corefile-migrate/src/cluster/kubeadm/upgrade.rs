//! The upgrade that is previewed: which kubeadm runs, and what it makes of today's cluster.

use super::preview::{Preview, installed_version, stock_tag};
use crate::catalog::Code;
use crate::cluster::situation::Situation;
use crate::cluster::types::Plan;
use crate::cluster::versions::{KUBERNETES, KubernetesVersion};
use crate::finding::Severity::Info;
use crate::release::Release;

pub struct Upgrade<'a> {
    pub situation: &'a Situation<'a>,
    pub kubeadm: KubernetesVersion,
    /// What that kubeadm does if none of the steps are taken.
    pub today: Preview,
}

impl<'a> Upgrade<'a> {
    pub fn new(situation: &'a Situation<'a>, plan: &mut Plan) -> Self {
        let kubeadm = situation.to_kubernetes.unwrap_or_else(|| assumed_kubeadm(situation.to, plan));
        let corefile = situation.before.corefile.as_deref().unwrap_or_default();
        let tag = situation
            .running_image()
            .map_or_else(|| stock_tag(situation.from), |image| installed_version(&image, kubeadm));
        Self { situation, kubeadm, today: Preview::new(kubeadm, &tag, corefile) }
    }

    /// How many minor versions Kubernetes goes up by. Negative for a downgrade.
    pub fn minors(&self) -> i16 {
        self.situation.from_kubernetes.map_or(1, |from| i16::from(self.kubeadm.minor) - i16::from(from.minor))
    }
}

/// The newest kubeadm that ships `to`, or else the first that ships something later.
fn assumed_kubeadm(to: Release, plan: &mut Plan) -> KubernetesVersion {
    let exact = KUBERNETES.iter().rfind(|row| row.coredns == to);
    let row =
        exact.or_else(|| KUBERNETES.iter().find(|row| row.coredns > to)).unwrap_or(&KUBERNETES[KUBERNETES.len() - 1]);
    plan.say(
        Code::KubernetesAssumed,
        Info,
        &format!("No target Kubernetes version was given, so this previews kubeadm {}.", row.label),
    );
    *row
}
