//! What a cluster's own upgrade does to CoreDNS, and the steps to take around it.

#[allow(dead_code)]
pub mod kubeadm_library;
mod text;
#[allow(dead_code)]
mod versions;

/// The catalog's tables, as macros for the modules that declare their types.
pub(crate) mod tables {
    include!(concat!(env!("OUT_DIR"), "/platforms.rs"));
}

pub use versions::{KubernetesVersion, ReleaseInfo, kubernetes_versions, read_kubernetes, releases};
