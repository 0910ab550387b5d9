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
    if !version.known || platform.route == Route::Own {
        let (release, why) = match version.known {
            true => (version.coredns, "which kubeadm ships"),
            false => (Release::LATEST, "the newest that this tool knows"),
        };
        let message = format!(
            "Which CoreDNS goes with Kubernetes 1.{minor} on this platform is not known. The plan assumes {release}, {why}: check that, and give the release if it differs."
        );
        say(Code::ReleaseAssumed, Warning, message);
    }
    if !version.known {
        return Release::LATEST;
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
