//! The names under which the CoreDNS project publishes its images.

pub(crate) const KUBERNETES_REGISTRY: &str = "registry.k8s.io";
pub(crate) const FROZEN_REGISTRY: &str = "k8s.gcr.io";
pub(crate) const DOCKER_HUB: &str = "docker.io";
pub(crate) const NESTED_PATH: &str = "coredns/coredns";
pub(crate) const FLAT_PATH: &str = "coredns";
