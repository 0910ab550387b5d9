//! Reads a CoreDNS version as people have it: bare, with a `v`, with a vendor's suffix, or in an image reference.

use semver::Version;

use super::identity::Image;
use super::reference::{is_reference, version_in_tag};
use crate::catalog::Code;
use crate::error::Error;
use crate::finding::{Finding, Severity};
use crate::release::{Release, Releases, WITHDRAWN};

/// The release that `text` names, such as `1.8.4`, `v1.8.7-eksbuild.21`, `latest` or an image reference.
pub fn read_version(text: &str) -> Result<ReadVersion, Error> {
    let text = text.trim();
    let known = if text == "latest" { Some(Release::LATEST) } else { Release::named(text) };
    if let Some(release) = known {
        return Ok(ReadVersion { release, asked: None });
    }
    let unreadable = |hint: &str| Error::new(format!("`{text}` is not a CoreDNS release. {hint}"));
    let version = if is_reference(text) {
        let inside = Image::read(text).ok().and_then(|image| image.version());
        inside
            .ok_or_else(|| unreadable("No version can be read from that image reference: give the release itself."))?
    } else {
        version_in_tag(text).ok_or_else(|| unreadable("Give three numbers, such as 1.11.3, or an image reference."))?
    };
    let name = version.to_string();
    if let Some(release) = Release::named(&name) {
        return Ok(ReadVersion { release, asked: None });
    }
    if let Some(release) = read_withdrawn(&name) {
        return Ok(ReadVersion { release, asked: Some(name) });
    }
    let older = |release: &Release| Version::parse(release.version()).is_ok_and(|known| known < version);
    let release = match Releases::ALL.iter().rfind(older) {
        None => Release::OLDEST,
        Some(Release::LATEST) => Release::LATEST,
        Some(before) => return Err(unreadable(&format!("The last one before it is {before}."))),
    };
    Ok(ReadVersion { release, asked: Some(name) })
}

/// As [`read_version`], for the release to move to: a minor version, such as `1.14`, names its newest patch.
pub fn read_target(text: &str) -> Result<ReadVersion, Error> {
    let Some(minor) = as_minor(text) else { return read_version(text) };
    let prefix = [minor, "."].concat();
    match Releases::ALL.iter().rfind(|release| release.version().starts_with(&prefix)) {
        Some(release) => Ok(ReadVersion { release, asked: None }),
        None => Err(Error::new(format!("No CoreDNS {minor} is known. The latest release is {}.", Release::LATEST))),
    }
}

/// As [`read_version`], for the release that runs today.
pub(crate) fn read_source(text: &str) -> Result<ReadVersion, Error> {
    let Some(minor) = as_minor(text) else { return read_version(text) };
    Err(Error::new(format!(
        "`{minor}` does not say which patch runs today, and patches differ in what they accept. \
         Give three numbers, such as 1.11.3, or an image reference."
    )))
}

/// Two numbers, without their `v`.
fn as_minor(text: &str) -> Option<&str> {
    let text = text.trim().trim_start_matches(['v', 'V']);
    let (major, minor) = text.split_once('.')?;
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (is_number(major) && is_number(minor)).then_some(text)
}

/// The release that stands in for `version`, if that was withdrawn.
pub(super) fn read_withdrawn(version: &str) -> Option<Release> {
    WITHDRAWN.iter().find(|&&(withdrawn, _)| withdrawn == version).map(|&(_, stand_in)| stand_in)
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadVersion {
    pub release: Release,
    /// The version that was asked for, when the catalog lacks it and `release` stands in.
    pub asked: Option<String>,
}

impl ReadVersion {
    /// The warning that goes with a stand-in.
    pub fn remark(&self) -> Option<Finding> {
        let (asked, release) = (self.asked.as_deref()?, self.release);
        let (code, why) = match release {
            _ if read_withdrawn(asked).is_some() => (Code::ReleaseWithdrawn, "was withdrawn and has no official image"),
            Release::OLDEST => (Code::ReleaseOlderThanCatalog, "is older than any release that this tool knows"),
            _ => (Code::ReleaseNewerThanCatalog, "is newer than any release that this tool knows"),
        };
        let message =
            format!("CoreDNS {asked} {why}, so it was read as {release}. Check the release notes for what differs.");
        Some(Finding { release: Some(release), ..Finding::new(code, Severity::Warning, message) })
    }
}
