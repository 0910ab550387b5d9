//! Edits that kubeadm overlooks when it takes a Corefile for its default, and how to make it see them.

use super::preview::{Preview, stock_tag};
use crate::cluster::kubeadm_library::{Line, outline};
use crate::cluster::text::shown;
use crate::cluster::types::Fate;
use crate::cluster::versions::KubernetesVersion;

/// The lines of a default-looking file that kubeadm itself would not have written.
pub fn overlooked_edits(corefile: &str) -> Vec<String> {
    let servers = outline(corefile).unwrap_or_default();
    let plugins = servers.first().map_or(&[][..], |server| &server.children);
    let is_edit = |(index, line): &(usize, &Line)| match &*line.name {
        name if plugins[..*index].iter().any(|earlier| earlier.name == name) => true,
        "forward" | "proxy" => line.arguments.last().is_some_and(|upstream| upstream != "/etc/resolv.conf"),
        "kubernetes" => !line.matches("kubernetes * in-addr.arpa ip6.arpa"),
        _ => false,
    };
    let written = |(_, line): (usize, &Line)| shown(&[&*line.name, &line.arguments.join(" ")].join(" "));
    plugins.iter().enumerate().filter(is_edit).map(written).collect()
}

/// The same file with `reload`'s usual interval spelled out, which no default has. None if no edit is at risk.
pub fn protected(kubeadm: KubernetesVersion, corefile: &str) -> Option<String> {
    // A kubeadm that is not known may well do as the last known one does.
    let fate = Preview::new(KubernetesVersion { known: true, ..kubeadm }, &stock_tag(kubeadm.coredns), corefile).fate;
    if fate != Fate::Overwritten || overlooked_edits(corefile).is_empty() {
        return None;
    }
    let end = outline(corefile)?.first()?.child("reload")?.end;
    Some([&corefile[..end], " 30s", &corefile[end..]].concat())
}
