//! The fields of kubeadm's `ClusterConfiguration` that select the target image.

use super::preview::stock_tag;
use super::upgrade::Upgrade;
use crate::catalog::Code;
use crate::cluster::runbook::Runbook;
use crate::cluster::steps::Placeholder;
use crate::cluster::types::{Plan, Setting};
use crate::finding::Severity::{Info, Warning};
use crate::image::registry::KUBERNETES_REGISTRY;

/// Names the settings that select the target image. True if they differ from kubeadm's own choice.
pub fn select_image(Upgrade { situation, kubeadm, .. }: &Upgrade, plan: &mut Plan, runbook: &mut Runbook) -> bool {
    let Some(reference) = situation.target_image().map(|image| image.reference) else { return true };
    // kubeadm 1.21.0 and 1.21.1 ask every registry for the nested path.
    let path = if kubeadm.minor == 21 && kubeadm.patch < 2 { "/coredns/coredns" } else { "/coredns" };
    let name = format!("{}/{}", reference.registry, reference.repository);
    let Some(repository) = name.strip_suffix(path) else {
        let message = format!(
            "kubeadm adds `{path}` to `dns.imageRepository`, so it cannot name `{name}`. Copy the image to a repository that ends in `{path}`."
        );
        plan.say(Code::ImageNameUnusable, Warning, &message);
        return false;
    };
    let tag = [reference.tag, reference.digest].into_iter().flatten().collect::<Vec<_>>().join("@");
    // A kubeadm that is not known may choose any release.
    let own_tag = tag != stock_tag(kubeadm.coredns) || !kubeadm.known;
    if !own_tag && reference.registry == KUBERNETES_REGISTRY {
        let message = format!(
            "kubeadm {} chooses CoreDNS {tag} itself. Leave `dns.imageRepository` and `dns.imageTag` unset, and remove an old `dns.imageTag`, which would keep the old release running.",
            kubeadm.label
        );
        plan.say(Code::KubeadmDefaultImage, Info, &message);
        return false;
    }
    let mut set = |placeholder, name: &str, value: &str| {
        runbook.set(placeholder, value);
        plan.settings.push(Setting { name: name.into(), value: value.into() });
    };
    set(Placeholder::Repository, "dns.imageRepository", repository);
    if own_tag {
        set(Placeholder::CustomTag, "dns.imageTag", &tag);
    }
    true
}
