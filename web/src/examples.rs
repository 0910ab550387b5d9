//! The examples that the page offers. It opens on the first.

use corefile_migrate::Release;

use crate::work::Work;

pub struct Example {
    pub title: &'static str,
    from: &'static str,
    /// None for the latest release.
    to: Option<&'static str>,
    /// Empty to let the engine tell.
    platform: &'static str,
    pub text: &'static str,
}

pub static EXAMPLES: [Example; 6] = [
    Example {
        title: "Today's cluster",
        from: "1.11.3",
        to: None,
        platform: "kubernetes",
        text: include_str!("../samples/cluster.Corefile"),
    },
    Example {
        title: "Old kubeadm cluster",
        from: "1.2.6",
        to: None,
        platform: "",
        text: include_str!("../samples/kubeadm.Corefile"),
    },
    Example {
        title: "EKS ConfigMap",
        from: "v1.6.6-eksbuild.1",
        to: Some("1.11.4"),
        platform: "eks",
        text: include_str!("../samples/eks.yaml"),
    },
    Example {
        title: "k3s with custom servers",
        from: "1.6.3",
        to: None,
        platform: "k3s",
        text: include_str!("../samples/k3s.yaml"),
    },
    Example {
        title: "Authoritative server",
        from: "1.6.9",
        to: None,
        platform: "docker",
        text: include_str!("../samples/authoritative.Corefile"),
    },
    Example {
        title: "Rollback",
        from: "1.12.0",
        to: Some("1.9.3"),
        platform: "",
        text: include_str!("../samples/rollback.Corefile"),
    },
];

impl Example {
    pub fn work(&self) -> Work {
        Work {
            text: self.text.into(),
            from: self.from.into(),
            from_is_assumed: true,
            to: self.to.unwrap_or(Release::LATEST.version()).into(),
            platform: self.platform.into(),
            platform_is_assumed: true,
            ..Work::default()
        }
    }
}
