//! What a caller can ask of a plan.

use crate::options::Options;

/// Start from `default()` and set fields: more may be added.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanOptions {
    /// A name from `cluster::platforms`. Empty means the one that the image or the document shows, or else kubeadm.
    pub platform: String,
    pub from_kubernetes: Option<String>,
    pub to_kubernetes: Option<String>,
    /// The image that runs today. Without it, the one in the document.
    pub image: Option<String>,
    /// The release of Cluster API. Without it, the newest known.
    pub cluster_api: Option<String>,
    /// The source release, where nothing else tells it.
    pub assumed_from: Option<String>,
    /// How to migrate the file. Its `from` and `to`, if set, outrank the image and the Kubernetes versions.
    pub migration: Options,
}

/// The value of an option, unless it is blank.
pub(super) fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
