//! What is wrong with a reference, or worth knowing about it.

use super::facts::*;
use super::identity::{Image, Publisher, named};
use super::target::{Official, best_official};
use crate::catalog::Code;
use crate::finding::Finding;
use crate::finding::Severity;
use crate::finding::Severity::{Error, Info, Warning};
use crate::image::version::read_version;
use crate::release::{Release, WITHDRAWN};

pub(super) fn findings(image: &Image) -> Vec<Finding> {
    let mut review = Review { image, findings: Vec::new() };
    review.form();
    review.contents();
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
                "This is a staging registry. Clusters should use `registry.k8s.io`.",
            );
        }
        Publisher::NodeLocal | Publisher::KubeDns | Publisher::Nobody => {}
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
    fn advice(&self) -> String {
        let withdrawn = || read_version(&self.image.version()?.to_string()).ok().map(|read| read.release);
        let release = self.image.release().or_else(|| withdrawn().filter(|_| self.is_withdrawn()));
        let release = release.map(|release| release.avoid().map_or(release, |(_, instead)| instead));
        let on_hub = matches!(self.image.publisher, Publisher::Hub);
        let official = release.and_then(|release| best_official(release, on_hub));
        official.map_or_else(String::new, |official| format!(" Use `{}`.", official.reference()))
    }

    fn is_withdrawn(&self) -> bool {
        self.image.version().is_some_and(|version| WITHDRAWN.iter().any(|row| row.0 == version.to_string()))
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
                self.say(Code::ImageNotCoredns, Warning, "This is kube-dns, not CoreDNS, whatever its tag looks like.");
            }
            (Publisher::NodeLocal, version) => {
                let inside =
                    version.map_or("a CoreDNS release that this tool cannot tell".into(), |v| format!("CoreDNS {v}"));
                let rebuilt =
                    if image.suffix().is_some() { " That this rebuild keeps them is unverified." } else { "" };
                let plugins = node_local_plugins(image.numbers.as_ref()).join(", ");
                let message = format!(
                    "This is node-local-dns, whose tag is not a CoreDNS version. It holds {inside}, with only these plugins: {plugins}.{rebuilt}"
                );
                self.say(Code::ImageNodeLocal, if image.by_tag.is_some() { Info } else { Warning }, &message);
            }
            (Publisher::Nobody, version) => {
                let message = "A digest alone cannot be pulled. If it is the image ID that a runtime prints, no registry knows it: take the pod's `image` or `imageID`.";
                self.say(Code::ImageDigestAlone, if version.is_some() { Warning } else { Error }, message);
            }
            (_, None) => {
                let message = "No CoreDNS version can be read from this reference. Give the release yourself: CoreDNS prints it as it starts.";
                self.say(Code::ImageNoVersion, Warning, message);
            }
            (_, Some(version)) => match read_version(&version.to_string()) {
                Ok(read) => self.findings.extend(read.remark()),
                Err(_) => self.say(Code::ImageNoSuchRelease, Warning, &format!("CoreDNS has no release {version}.")),
            },
        }
        if let Some((why, instead)) = image.release().and_then(Release::avoid) {
            self.say(Code::ImageReleaseToAvoid, Warning, &format!("Prefer CoreDNS {instead} to this release. {why}"));
        }
        let (tag, pinned) = (image.reference.tag, image.reference.digest.is_some());
        if tag == Some("latest") || (tag.is_none() && !pinned) {
            let moving = if pinned { "" } else { " It moves with every release, so a restart can become an upgrade." };
            let subject = if tag.is_some() { "The tag is `latest`" } else { "Without a tag, `latest` is implied" };
            if matches!(image.publisher, Publisher::Kubernetes) {
                self.wrong_tag(
                    Code::ImageLatest,
                    &format!("{subject}, which this registry does not have. Name a release."),
                );
            } else {
                self.say(
                    Code::ImageLatest,
                    Warning,
                    &format!("{subject}, which kubeadm refuses.{moving} Name a release."),
                );
            }
        }
    }

    fn digest(&mut self) {
        let image = self.image;
        match (image.by_digest, &image.by_tag) {
            (Some(digest), Some(tagged)) if named(tagged) != Some(digest.release) => {
                let message = format!(
                    "The tag says {tagged}, but the digest is that of CoreDNS {0}. The digest wins: {0} runs, while kubeadm and Cluster API go by the tag.",
                    digest.release
                );
                self.say(Code::ImageTagDigestMismatch, Warning, &message);
            }
            (Some(digest), _) => {
                let verified = digest.pin_on_hub || digest.pin_on_kubernetes;
                let doubt = if verified {
                    ""
                } else {
                    " It may cover one processor architecture only, so prefer another for pinning."
                };
                let message = format!("The digest is an official one of CoreDNS {}.{doubt}", digest.release);
                self.say(Code::ImageDigestOfficial, Info, &message);
            }
            (None, _) if image.reference.digest.is_some() && !matches!(image.publisher, Publisher::Nobody) => {
                let message = "The digest is not one of the official ones known here. That is normal for a mirror, a custom build or a single architecture's manifest.";
                self.say(Code::ImageDigestUnknown, Info, message);
            }
            (None, _) => {}
        }
    }

    fn on_kubernetes_registry(&mut self) {
        let (repository, release) = (self.image.reference.repository, self.image.release());
        let advice = self.advice();
        match (repository, release) {
            (NESTED_PATH, _) => {
                let by_hub_digest =
                    self.image.by_digest.is_some_and(|digest| digest.pin_on_hub && !digest.pin_on_kubernetes);
                self.published(release.map(|release| Official::Nested(release).exists()));
                if by_hub_digest && release.is_some_and(|release| Official::Nested(release).exists()) {
                    self.say(
                        Code::ImageDigestElsewhere,
                        Warning,
                        "The digest is known from Docker Hub only, so this registry may lack it.",
                    );
                }
                self.plain_tag("v");
            }
            (FLAT_PATH, Some(release)) if !after_flat_path(release) => {
                if !Official::Flat(release).exists() {
                    let message = format!("Whether {release} was ever pushed to this path is unverified.{advice}");
                    self.say(Code::ImageUnverified, Warning, &message);
                }
                self.plain_tag("");
            }
            (FLAT_PATH, _) if self.image.version().is_some() => {
                let message = format!(
                    "The flat path `coredns` ends at 1.7.0. Later releases are under `coredns/coredns`, with a `v` in the tag.{advice}"
                );
                self.say(Code::ImageFlatPath, Error, &message);
            }
            (FLAT_PATH, _) => {}
            _ => {
                let message = format!(
                    "The path has one `coredns` too many: kubeadm adds the last one to `dns.imageRepository` itself.{advice}"
                );
                self.say(Code::ImageWrongPath, Error, &message);
            }
        }
    }

    fn on_hub(&mut self) {
        if self.image.reference.repository != NESTED_PATH {
            let message = format!("On Docker Hub the repository is `coredns/coredns`.{}", self.advice());
            return self.say(Code::ImageWrongPath, Error, &message);
        }
        self.published(self.image.release().map(|release| Official::Hub(release).exists()));
        self.plain_tag("");
    }

    /// `exists` is absent for a version that the catalog lacks.
    fn published(&mut self, exists: Option<bool>) {
        let Some(version) = self.image.version() else { return };
        if !exists.unwrap_or_else(|| !self.is_withdrawn() && read_version(&version.to_string()).is_ok()) {
            let message = format!(
                "CoreDNS {version} was never published on `{}`.{}",
                self.image.reference.registry,
                self.advice()
            );
            self.say(Code::ImageNotPublished, Error, &message);
        }
    }

    /// Official tags are `prefix` and three numbers, and nothing else.
    fn plain_tag(&mut self, prefix: &str) {
        self.prefix(prefix, &self.advice());
        let tag = self.image.reference.tag.unwrap_or("latest");
        if let Some(suffix) = self.image.suffix() {
            let message =
                format!("Official tags have no build suffix, so there is none with `{suffix}` here.{}", self.advice());
            self.wrong_tag(Code::ImageSuffix, &message);
        } else if self.image.numbers.is_none() && tag.trim_start_matches('v').starts_with("1.") {
            self.wrong_tag(
                Code::ImageShortTag,
                &format!("Official tags have three numbers, so there is no `{tag}` here."),
            );
        }
    }

    fn prefix(&mut self, wanted: &str, advice: &str) {
        let Some(tag) = self.image.reference.tag.filter(|_| self.image.numbers.is_some()) else { return };
        let written = &tag[..tag.len() - tag.trim_start_matches(['v', 'V']).len()];
        let (code, fault) = match (written, wanted) {
            _ if written == wanted => return,
            ("", _) => (Code::ImageMissingV, "The tag lacks its `v`: tags in this repository open with one."),
            (_, "") => (Code::ImageExtraV, "The tag has an extra `v`: tags in this repository have none."),
            _ => (Code::ImageExtraV, "Tags in this repository open with exactly one `v`, in lower case."),
        };
        self.wrong_tag(code, &format!("{fault}{advice}"));
    }

    fn of_vendor(&mut self, vendor: &Vendor) {
        if let Some(suffix) = self.image.suffix().filter(|_| vendor.v.is_some()) {
            let message = format!(
                "`{suffix}` marks a build by {}, and was ignored: the CoreDNS release is the number before it.",
                vendor.name
            );
            self.say(Code::ImageVendorBuild, Info, &message);
        }
        if !vendor.hosts(&self.image.reference) {
            return;
        }
        if let Some((v, release)) = vendor.v.zip(self.image.by_tag.as_ref().and_then(named)) {
            if vendor.platform != "kubeadm" {
                self.prefix(if v.contains(release) { "v" } else { "" }, "");
            }
            if let Some(mark) = self.image.reference.tag.and_then(|tag| vendor.misses_mark(tag)) {
                self.say(
                    Code::ImageSuffix,
                    Warning,
                    &format!("Tags of {} end in `{mark}N`, except the oldest.", vendor.name),
                );
            }
        }
    }

    fn elsewhere(&mut self) {
        let reference = self.image.reference;
        if let Some(suffix) = self.image.suffix().filter(|_| self.image.by_tag.is_some()) {
            let message = format!(
                "The suffix `{suffix}` was ignored. Cluster API ignores it too, but kubeadm refuses to upgrade from such a tag."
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
