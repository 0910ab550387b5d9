//! Settles what a plan starts from: the platform, the two releases, the two images and the migrated file.

use std::ops::Range;

use corefile_syntax::Locator;

use super::distribution::{Distribution, Images, Route};
use super::pasted::Pasted;
use super::plan::PlanOptions;
use super::text::shown;
use super::versions::{KUBERNETES, KubernetesVersion, loose_version, read_kubernetes};
use crate::catalog::Code;
use crate::document::MAX_INPUT_BYTES;
use crate::error::Error;
use crate::finding::Finding;
use crate::finding::Severity::{Info, Warning};
use crate::image::facts::{KUBERNETES_REGISTRY, after_flat_path};
use crate::image::version::read_version;
use crate::image::{self, Image, Publisher};
use crate::model::Build;
use crate::options::Options;
use crate::release::Release;
use crate::report::Report;
use crate::report::{image_in, migrate};

pub struct Situation<'a> {
    pub text: &'a str,
    pub platform: &'static Distribution,
    pub from: Release,
    pub to: Release,
    pub from_kubernetes: Option<KubernetesVersion>,
    pub to_kubernetes: Option<KubernetesVersion>,
    pub cluster_api: Option<[u8; 3]>,
    /// The image that runs today, if it was given. It is well formed.
    pub running: Option<String>,
    pub target: Option<String>,
    pub before: Pasted,
    /// The same objects in the migrated document.
    pub after: Pasted,
    /// Absent if there is nothing to migrate.
    pub report: Option<Report>,
}

impl<'a> Situation<'a> {
    pub fn new(text: &'a str, options: &PlanOptions, findings: &mut Vec<Finding>) -> Result<Self, Error> {
        if text.len() > MAX_INPUT_BYTES {
            return Err(Error::new("The input is larger than the limit of 10 MiB."));
        }
        let before = Pasted::read(text);
        let running = running_image(text, options, &before)?;
        let image = running.as_deref().and_then(|running| Image::read(running).ok());
        let kubernetes = |text: &Option<String>, name| {
            given(text).map(read_kubernetes).transpose().map_err(|error| error.in_argument(name))
        };
        let pasted_kubernetes = || read_kubernetes(before.control_plane.as_ref()?.kubernetes.as_deref()?).ok();
        let unreadable = || Error::new("cluster-api: give a release such as 1.9 or v1.9.4.");
        let cluster_api = given(&options.cluster_api).map(|text| loose_version(text).ok_or_else(unreadable));
        let mut situation = Self {
            text,
            platform: platform(options, image.as_ref(), &before)?,
            from: Release::LATEST,
            to: Release::LATEST,
            from_kubernetes: kubernetes(&options.from_kubernetes, "from-kubernetes")?.or_else(pasted_kubernetes),
            to_kubernetes: kubernetes(&options.to_kubernetes, "to-kubernetes")?,
            cluster_api: cluster_api.transpose()?,
            running: running.clone(),
            target: None,
            before,
            after: Pasted::default(),
            report: None,
        };
        situation.choose_releases(&options.migration, image.as_ref(), findings)?;
        situation.choose_image(&options.migration.to, findings)?;
        situation.migrate(&options.migration, findings)?;
        Ok(situation)
    }

    /// Whether the move goes up to this Kubernetes minor, or past it.
    pub fn passes(&self, minor: u8) -> bool {
        let from = |to: KubernetesVersion| self.from_kubernetes.map_or(to.minor - 1, |from| from.minor);
        self.to_kubernetes.is_some_and(|to| from(to) < minor && minor <= to.minor)
    }

    pub fn running_image(&self) -> Option<Image<'_>> {
        Image::read(self.running.as_deref()?).ok()
    }

    pub fn target_image(&self) -> Option<Image<'_>> {
        Image::read(self.target.as_deref()?).ok()
    }

    /// `finding`, placed at these bytes of the pasted text.
    pub fn place(locator: &mut Locator, finding: Finding, span: Range<usize>) -> Finding {
        let at = locator.locate(span.start);
        let id = format!("{}:{}:{}", finding.code, at.line, at.column);
        Finding { id, line: at.line, column: at.column, span: Some(span), ..finding }
    }

    fn choose_releases(
        &mut self,
        options: &Options,
        image: Option<&Image>,
        findings: &mut Vec<Finding>,
    ) -> Result<(), Error> {
        let mut read = |text: Option<&str>, name| {
            let read = text.map(read_version).transpose().map_err(|error| error.in_argument(name))?;
            findings.extend(read.as_ref().and_then(|read| read.remark()));
            Ok::<_, Error>(read.map(|read| read.release))
        };
        let (from, to) =
            (read(given(&options.from), "from")?, read(Some(options.to.trim()).filter(|to| !to.is_empty()), "to")?);
        let in_image =
            image.and_then(|image| read_version(&image.version()?.to_string()).ok()).map(|read| read.release);
        let expected = from.or_else(|| self.from_kubernetes.map(|version| self.ships(version, &mut Vec::new())));
        self.from = match (from.or(in_image), self.from_kubernetes) {
            (Some(release), _) => release,
            (None, Some(version)) => self.ships(version, findings),
            (None, None) => return Err(Error::new("from: give today's Kubernetes version, CoreDNS release or image.")),
        };
        if let Some((expected, found)) = expected.zip(in_image).filter(|(expected, found)| expected != found) {
            let message = format!(
                "The image holds CoreDNS {found}, where {expected} was expected. The plan starts from {}.",
                self.from
            );
            findings.push(Finding::new(Code::SourceDiffers, if from.is_some() { Warning } else { Info }, message));
        }
        self.to =
            to.or_else(|| self.to_kubernetes.map(|version| self.ships(version, findings))).unwrap_or(Release::LATEST);
        Ok(())
    }

    /// The CoreDNS release of a Kubernetes version on this platform, with any doubt about it.
    fn ships(&self, version: KubernetesVersion, findings: &mut Vec<Finding>) -> Release {
        let (title, minor) = (self.platform.title, version.minor);
        let mut say = |code: Code, severity, message: String| {
            findings.push(Finding {
                id: format!("{}:{}", code.name(), findings.len()),
                ..Finding::new(code, severity, message)
            });
        };
        if let Some(release) = self.platform.ships(minor) {
            say(
                Code::ReleaseAssumed,
                Info,
                format!("{title} usually runs CoreDNS {release} with Kubernetes 1.{minor}. Check your own cluster."),
            );
            return release;
        }
        if self.platform.route == Route::Own {
            let message = format!(
                "CoreDNS {} is what kubeadm ships with Kubernetes 1.{minor}. That {title} has the same is unverified: give the release if it differs.",
                version.coredns
            );
            say(Code::ReleaseAssumed, Warning, message);
        }
        if let Some(other) = KUBERNETES.iter().find(|row| row.minor == minor && row.coredns != version.coredns) {
            let message = format!(
                "The plan takes Kubernetes {}, with CoreDNS {}. For {}, kubeadm ships {}.",
                version.label, version.coredns, other.label, other.coredns
            );
            say(Code::KubernetesPatch, Info, message);
        }
        if let Some(note) = version.note {
            say(Code::KubernetesUnverified, Info, format!("Kubernetes 1.{minor}: {note}"));
        }
        version.coredns
    }

    fn choose_image(&mut self, to: &str, findings: &mut Vec<Finding>) -> Result<(), Error> {
        let (chosen, images) = (Image::read(to).ok().filter(|_| is_reference(to)), self.platform.images);
        if let Some(chosen) = chosen {
            findings.extend(image::inspect(to, None)?.findings.into_iter().chain(image::changes(self.from, self.to)));
            self.target = Some(chosen.reference.pullable());
        } else if let Some(running) = &self.running {
            let report = image::inspect(running, Some(self.to.version()))?;
            // The cluster has pulled this image, whatever the catalog says.
            let advice = |finding: Finding| Finding { severity: finding.severity.max(Warning), ..finding };
            findings.extend(report.findings.into_iter().map(advice));
            self.target = report.target;
        } else if let Images::Kubernetes | Images::Hub = images {
            let on_hub = images == Images::Hub;
            self.target = image::best_official(self.to, on_hub).map(|official| official.reference());
            findings
                .extend(image::availability(self.to, !on_hub).into_iter().chain(image::changes(self.from, self.to)));
        } else {
            let message = "This platform has images of its own. Give the one that runs today for advice on the next.";
            findings.push(Finding::new(Code::TargetAskVendor, Info, message));
        }
        // Cluster API takes no digest, and kubeadm before 1.30 reads one as the version.
        let reads_digests = self.to_kubernetes.is_none_or(|version| version.minor >= 30);
        if let Some(target) = &mut self.target
            && (self.platform.route == Route::ClusterApi || self.platform.route == Route::Kubeadm && !reads_digests)
        {
            target.truncate(target.find('@').unwrap_or(target.len()));
        }
        Ok(())
    }

    fn migrate(&mut self, options: &Options, findings: &mut Vec<Finding>) -> Result<(), Error> {
        let only_cluster_api = self.before.control_plane.is_some() || !self.before.retry_joins.is_empty();
        if self.before.corefile.is_none() {
            let message = "The main Corefile was not given, so it was not checked. The plan takes it for the platform's default: paste yours to be sure.";
            findings.push(Finding::new(Code::NoCorefile, Warning, message));
            if only_cluster_api || self.text.trim().is_empty() {
                return Ok(());
            }
        }
        let mut options = Options { from: Some(self.from.version().into()), ..options.clone() };
        if !is_reference(&options.to) {
            options.to = self.to.version().into();
        }
        let node_local = (self.platform.images == Images::NodeLocal).then(|| "k8s-dns-node-cache".into());
        options.image = options.image.or_else(|| self.running.clone()).or(node_local);
        let mut report = migrate(self.text, &options)?;
        self.after = Pasted::read(report.output.as_deref().unwrap_or_default());
        let external = report.findings.iter().find(|finding| finding.kind == Code::ExternalPlugin);
        if let Some(plugin) = external.and_then(|finding| finding.plugin.as_deref())
            && let Some(stock) = self.target.take_if(|target| image::build_of(target) == Build::Stock)
        {
            let message = format!(
                "`{}` is an external plugin, and the stock image `{stock}` will not start with it. Build an image of CoreDNS {} that has it.",
                shown(plugin),
                self.to
            );
            findings.push(Finding::new(Code::TargetExternalPlugins, Warning, message));
        }
        let said: Vec<&str> = findings.iter().map(|finding| finding.code).collect();
        let is_news = |finding: &Finding| finding.severity != Info && !said.contains(&finding.code);
        findings.extend(std::mem::take(&mut report.findings).into_iter().filter(is_news));
        self.report = Some(report);
        Ok(())
    }
}

fn is_reference(version: &str) -> bool {
    version.contains(['/', ':', '@'])
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn running_image(text: &str, options: &PlanOptions, pasted: &Pasted) -> Result<Option<String>, Error> {
    if let Some(reference) = given(&options.image) {
        Image::read(reference)
            .map_err(|fault| Error::new(format!("image: this is not an image reference: {fault}.")))?;
        return Ok(Some(reference.into()));
    }
    let in_control_plane = || {
        let plane = pasted.control_plane.as_ref()?;
        let (repository, tag) = (plane.repository.as_deref().unwrap_or(KUBERNETES_REGISTRY), plane.tag.as_deref()?);
        let official = [KUBERNETES_REGISTRY, image::facts::FROZEN_REGISTRY].contains(&repository);
        let nested = official && read_version(tag).is_ok_and(|read| after_flat_path(read.release));
        Some(format!("{repository}{}/coredns:{tag}", if nested { "/coredns" } else { "" }))
    };
    let as_source = given(&options.migration.from).filter(|from| is_reference(from)).map(String::from);
    Ok(as_source
        .or_else(|| image_in(text))
        .or_else(in_control_plane)
        .filter(|reference| Image::read(reference).is_ok()))
}

fn platform(options: &PlanOptions, image: Option<&Image>, pasted: &Pasted) -> Result<&'static Distribution, Error> {
    Distribution::named(match image.map(|image| image.publisher) {
        _ if !options.platform.trim().is_empty() => &options.platform,
        _ if pasted.control_plane.is_some() || options.cluster_api.is_some() => "cluster-api",
        Some(Publisher::Vendor(vendor)) => vendor.platform,
        Some(Publisher::NodeLocal) => "node-local-dns",
        _ => "kubeadm",
    })
}
