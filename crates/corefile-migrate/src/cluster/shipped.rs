//! The CoreDNS release that a platform runs with a Kubernetes version, and how sure that is.

use super::distribution::{Distribution, Route};
use super::versions::{KUBERNETES, KubernetesVersion};
use crate::catalog::Code;
use crate::finding::Finding;
use crate::finding::Severity::{Info, Warning};
use crate::release::Release;

/// Any doubt about the answer is added to `findings`.
pub fn shipped(platform: &Distribution, version: KubernetesVersion, findings: &mut Vec<Finding>) -> Release {
    let (title, minor) = (platform.title, version.minor);
    let mut say = |code: Code, severity, message: String| {
        findings.push(Finding {
            id: format!("{}:{}", code.name(), findings.len()),
            ..Finding::new(code, severity, message)
        });
    };
    if let Some(release) = platform.ships(minor) {
        say(
            Code::ReleaseAssumed,
            Info,
            format!("{title} usually runs CoreDNS {release} with Kubernetes 1.{minor}. Check your own cluster."),
        );
        return release;
    }
    if platform.route == Route::Own {
        let message = format!(
            "CoreDNS {} is what kubeadm ships with Kubernetes 1.{minor}. {title} may run another release: check your cluster, and give the release if it differs.",
            version.coredns
        );
        say(Code::ReleaseAssumed, Warning, message);
    }
    if let Some(other) = KUBERNETES.iter().find(|row| row.minor == minor && row.coredns != version.coredns) {
        let message = format!(
            "The plan assumes Kubernetes {}, whose kubeadm ships CoreDNS {}. For {} it ships {}: give the patch version if that is yours.",
            version.label, version.coredns, other.label, other.coredns
        );
        say(Code::KubernetesPatch, Info, message);
    }
    if let Some(note) = version.note {
        say(Code::KubernetesUnverified, Info, format!("Kubernetes 1.{minor}: {note}"));
    }
    version.coredns
}
