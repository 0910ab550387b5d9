//! What is wrong with a reference, or worth knowing about it.

use super::facts::{Vendor, after_flat_path, node_local_plugins};
use super::identity::{Image, Publisher, as_release};
use super::official::{Official, Registry, best_official};
use super::registry::{FLAT_PATH, FROZEN_REGISTRY, NESTED_PATH};
use super::version::{read_version, read_withdrawn};
use crate::catalog::Code;
use crate::finding::Severity::{Error, Info, Warning};
use crate::finding::{Finding, Severity};
use crate::release::Release;

pub(super) fn review(image: &Image) -> Vec<Finding> {
    let mut review = Review { image, findings: Vec::new() };
    review.form();
    review.contents();
    review.latest_tag();
    review.digest();
    match image.publisher {
        Publisher::Kubernetes => review.on_kubernetes_registry(),
        Publisher::Hub => review.on_hub(),
        Publisher::Vendor(vendor) => review.of_vendor(vendor),
        Publisher::Other => review.elsewhere(),
        Publisher::Staging => {
            review.say(
                Code::ImageStaging,
                Warning,
                "This is a staging registry, which is not meant for clusters. Use `registry.k8s.io`.",
            );
        }
        Publisher::NodeLocal | Publisher::KubeDns | Publisher::DigestAlone => {}
    }
    review.findings
}

struct Review<'a> {
    image: &'a Image<'a>,
    findings: Vec<Finding>,
}

impl Review<'_> {
    fn say(&mut self, code: Code, severity: Severity, message: &str) {
        self.findings.push(Finding::new(code, severity, message.to_owned()));
    }

    /// A wrong tag stops a pull only where no digest stands beside it.
    fn wrong_tag(&mut self, code: Code, message: &str) {
        self.say(code, if self.image.reference.digest.is_some() { Warning } else { Error }, message);
    }

    /// Names the official image of the same release, for the end of a message.
    fn suggestion(&self) -> String {
        let Some(release) = self.image.release().or_else(|| self.stand_in()) else { return String::new() };
        let release = release.avoid().map_or(release, |(_, instead)| instead);
        let registry =
            if matches!(self.image.publisher, Publisher::Hub) { Registry::Hub } else { Registry::Kubernetes };
        best_official(release, registry)
            .map_or_else(String::new, |official| format!(" Use `{}`.", official.reference()))
    }

    /// The release to use instead, if the image's own was withdrawn.
    fn stand_in(&self) -> Option<Release> {
        read_withdrawn(&self.image.version()?.to_string())
    }

    fn form(&mut self) {
        let reference = self.image.reference;
        match reference.scheme {
            Some("docker-pullable" | "docker" | "containerd" | "cri-o") => {
                let message =
                    "This is how a pod's status names an image. Leave out everything up to `://` in an `image` field.";
                self.say(Code::ImageId, Info, message);
            }
            Some(scheme) => {
                self.say(Code::ImageUrlScheme, Error, &format!("A reference has no URL scheme: remove `{scheme}://`."))
            }
            None => {}
        }
        if reference.registry == FROZEN_REGISTRY {
            let message =
                "`k8s.gcr.io` was frozen in April 2023 and works only through a redirect. Use `registry.k8s.io`.";
            self.say(Code::ImageRegistryFrozen, Warning, message);
        }
        if reference.registry.contains(".region-code.") {
            self.say(
                Code::ImagePlaceholder,
                Error,
                "`region-code` is a placeholder from the AWS guide: put your region there.",
            );
        }
    }

    fn contents(&mut self) {
        let image = self.image;
        match (image.publisher, image.version()) {
            (Publisher::KubeDns, _) => {
                self.say(
                    Code::ImageNotCoredns,
                    Warning,
                    "This is kube-dns, not CoreDNS, so its tag is not a CoreDNS version.",
                );
            }
            (Publisher::NodeLocal, version) => {
                let inside =
                    version.map_or("a CoreDNS release that this tool cannot tell".into(), |v| format!("CoreDNS {v}"));
                let rebuilt = if image.suffix().is_some() {
                    " Whether this vendor's build has the same plugins is unverified."
                } else {
                    ""
                };
                let plugins = node_local_plugins(image.numbers.as_ref()).join(", ");
                let message = format!(
                    "This is node-local-dns, whose tag is not a CoreDNS version. It holds {inside}, with only these plugins: {plugins}.{rebuilt}"
                );
                self.say(Code::ImageNodeLocal, if image.by_tag.is_some() { Info } else { Warning }, &message);
            }
            (Publisher::DigestAlone, version) => {
                let message = "A digest without a repository cannot be pulled. Use the whole reference, from the pod's `image` or `imageID`.";
                self.say(Code::ImageDigestAlone, if version.is_some() { Warning } else { Error }, message);
            }
            (_, None) => {
                let message = "No CoreDNS version can be read from this reference. Give the release yourself: CoreDNS prints it as it starts.";
                self.say(Code::ImageNoVersion, Warning, message);
            }
            (_, Some(version)) => match read_version(&version.to_string()) {
                Ok(read) => self.findings.extend(read.remark()),
                Err(_) => self.say(
                    Code::ImageNoSuchRelease,
                    Warning,
                    &format!("CoreDNS has no release {version}. Check the tag."),
                ),
            },
        }
        if let Some((why, instead)) = image.release().and_then(Release::avoid) {
            self.say(Code::ImageReleaseToAvoid, Warning, &format!("Prefer CoreDNS {instead} to this release. {why}"));
        }
    }

    fn latest_tag(&mut self) {
        let is_pinned = self.image.reference.digest.is_some();
        let subject = match self.image.reference.tag {
            Some("latest") => "The tag is `latest`",
            None if !is_pinned => "Without a tag, `latest` is implied",
            _ => return,
        };
        if matches!(self.image.publisher, Publisher::Kubernetes) {
            let message = format!("{subject}, which this registry does not have. Use the tag of a release.");
            return self.wrong_tag(Code::ImageLatest, &message);
        }
        let moving = if is_pinned { "" } else { " It moves with every release, so a restart can become an upgrade." };
        let message = format!("{subject}, which kubeadm refuses.{moving} Use the tag of a release.");
        self.say(Code::ImageLatest, Warning, &message);
    }

    fn digest(&mut self) {
        let image = self.image;
        match (image.by_digest, &image.by_tag) {
            (Some(digest), Some(tagged)) if as_release(tagged) != Some(digest.release) => {
                let message = format!(
                    "The tag says {tagged}, but the digest is that of CoreDNS {0}. The digest decides, so {0} runs, but kubeadm and Cluster API read the tag. Make the two agree.",
                    digest.release
                );
                self.say(Code::ImageTagDigestMismatch, Warning, &message);
            }
            (Some(digest), _) => {
                let verified = digest.pin_on_hub || digest.pin_on_kubernetes;
                let doubt = if verified {
                    ""
                } else {
                    " It may cover one processor architecture only, so pin the digest that the registry gives for the tag instead."
                };
                let message = format!("The digest is an official one of CoreDNS {}.{doubt}", digest.release);
                self.say(Code::ImageDigestOfficial, Info, &message);
            }
            (None, _) if image.reference.digest.is_some() && !matches!(image.publisher, Publisher::DigestAlone) => {
                let message = "The digest is not one of the official ones known here. That is normal for a mirror, a custom build or a single architecture's manifest.";
                self.say(Code::ImageDigestUnknown, Info, message);
            }
            (None, _) => {}
        }
    }

    fn on_kubernetes_registry(&mut self) {
        let (repository, release) = (self.image.reference.repository, self.image.release());
        let suggestion = self.suggestion();
        match (repository, release) {
            (NESTED_PATH, _) => {
                let by_hub_digest =
                    self.image.by_digest.is_some_and(|digest| digest.pin_on_hub && !digest.pin_on_kubernetes);
                self.published(Official::Nested);
                if by_hub_digest && release.is_some_and(|release| Official::Nested(release).exists()) {
                    self.say(
                        Code::ImageDigestElsewhere,
                        Warning,
                        "The digest is known from Docker Hub only, so this registry may lack it. Check that the image can be pulled.",
                    );
                }
                self.plain_tag("v");
            }
            (FLAT_PATH, Some(release)) if !after_flat_path(release) => {
                if !Official::Flat(release).exists() {
                    let message =
                        format!("CoreDNS {release} is not known to be published under this path.{suggestion}");
                    self.say(Code::ImageUnverified, Warning, &message);
                }
                self.plain_tag("");
            }
            (FLAT_PATH, _) if self.image.version().is_some() => {
                let message = format!(
                    "The repository `coredns` has no release after 1.7.0. Later ones are under `coredns/coredns`, with a `v` in the tag.{suggestion}"
                );
                self.say(Code::ImageFlatPath, Error, &message);
            }
            (FLAT_PATH, _) => {}
            _ => {
                let message = format!(
                    "The path has one `coredns` too many: kubeadm adds the last one to `dns.imageRepository` itself.{suggestion}"
                );
                self.say(Code::ImageWrongPath, Error, &message);
            }
        }
    }

    fn on_hub(&mut self) {
        if self.image.reference.repository != NESTED_PATH {
            let message = format!("On Docker Hub the repository is `coredns/coredns`.{}", self.suggestion());
            return self.say(Code::ImageWrongPath, Error, &message);
        }
        self.published(Official::Hub);
        self.plain_tag("");
    }

    fn published(&mut self, place: fn(Release) -> Official) {
        let Some(version) = self.image.version() else { return };
        let may_exist = match self.image.release() {
            Some(release) => place(release).exists(),
            // A version from before or after the catalog gets the benefit of the doubt.
            None => self.stand_in().is_none() && read_version(&version.to_string()).is_ok(),
        };
        if !may_exist {
            let message = format!(
                "CoreDNS {version} was never published on `{}`.{}",
                self.image.reference.registry,
                self.suggestion()
            );
            self.say(Code::ImageNotPublished, Error, &message);
        }
    }

    /// Official tags are `prefix` and three numbers, and nothing else.
    fn plain_tag(&mut self, prefix: &str) {
        self.prefix(prefix, &self.suggestion());
        let tag = self.image.reference.tag.unwrap_or("latest");
        if let Some(suffix) = self.image.suffix() {
            let message = format!(
                "Official tags have no build suffix, so this registry has no tag with `{suffix}`.{}",
                self.suggestion()
            );
            self.wrong_tag(Code::ImageSuffix, &message);
        } else if self.image.numbers.is_none() && tag.trim_start_matches('v').starts_with("1.") {
            self.wrong_tag(
                Code::ImageShortTag,
                &format!(
                    "Official tags have three numbers, so this registry has no `{tag}`. Give the patch number too."
                ),
            );
        }
    }

    fn prefix(&mut self, wanted: &str, suggestion: &str) {
        let Some(tag) = self.image.numbered_tag() else { return };
        let written = &tag[..tag.len() - tag.trim_start_matches(['v', 'V']).len()];
        let (code, message) = match (written, wanted) {
            _ if written == wanted => return,
            ("", _) => (Code::ImageMissingV, "The tag lacks its `v`: tags in this repository start with one."),
            (_, "") => (Code::ImageExtraV, "The tag has an extra `v`: tags in this repository have none."),
            _ => (Code::ImageExtraV, "Tags in this repository start with exactly one `v`, in lower case."),
        };
        self.wrong_tag(code, &format!("{message}{suggestion}"));
    }

    fn of_vendor(&mut self, vendor: &Vendor) {
        if let Some(suffix) = self.image.suffix()
            && vendor.v_prefix.is_some()
        {
            let message = format!(
                "`{suffix}` marks a build by {}, and was ignored: the CoreDNS release is the number before it.",
                vendor.name
            );
            self.say(Code::ImageVendorBuild, Info, &message);
        }
        if !vendor.hosts(&self.image.reference) {
            return;
        }
        let Some(with_v) = vendor.v_prefix else { return };
        let Some(release) = self.image.by_tag.as_ref().and_then(as_release) else { return };
        if vendor.platform != "kubeadm" {
            self.prefix(if with_v.contains(release) { "v" } else { "" }, "");
        }
        if let Some(mark) = self.image.reference.tag.and_then(|tag| vendor.missing_mark(tag)) {
            let message = format!(
                "All but the oldest tags of {} end in `{mark}N`, and this one does not. Check that it exists.",
                vendor.name
            );
            self.say(Code::ImageSuffix, Warning, &message);
        }
    }

    fn elsewhere(&mut self) {
        let reference = self.image.reference;
        if let Some(suffix) = self.image.suffix()
            && self.image.by_tag.is_some()
        {
            let message = format!(
                "The suffix `{suffix}` was ignored in reading the release. Cluster API ignores it too, but kubeadm refuses to upgrade from such a tag."
            );
            self.say(Code::ImageVendorBuild, Info, &message);
        }
        if reference.path_ends_with("google_containers/coredns/coredns") {
            let message = "kubeadm 1.21.0 and 1.21.1 ask for this nested path, which is widely reported missing on the mirror. Use `google_containers/coredns`.";
            self.say(Code::ImageWrongPath, Warning, message);
        } else if !reference.repository.contains("coredns") && self.image.by_digest.is_none() {
            self.say(
                Code::ImageNotCoredns,
                Warning,
                "Nothing in the name says that this is CoreDNS. Check that its tag is a CoreDNS version.",
            );
        }
    }
}
