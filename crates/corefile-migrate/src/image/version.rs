//! Reads a CoreDNS version as people have it: bare, with a `v`, with a vendor's suffix, or in an image reference.

use semver::Version;

use crate::catalog::Code;
use crate::error::Error;
use crate::finding::Finding;
use crate::finding::Severity;
use crate::release::{Release, Releases, WITHDRAWN};

/// The release that `text` names, such as `1.8.4`, `v1.8.7-eksbuild.21`, `latest` or an image reference.
pub fn read_version(text: &str) -> Result<ReadVersion, Error> {
    let text = text.trim();
    if text == "latest" {
        return Ok(ReadVersion { release: Release::LATEST, asked: None });
    }
    let unreadable = |hint: &str| Error::new(format!("`{text}` is not a CoreDNS release. {hint}"));
    let version = if text.contains(['/', ':', '@']) {
        let inside = crate::image::version_inside(text);
        inside
            .ok_or_else(|| unreadable("No version can be read from that image reference: give the release itself."))?
    } else {
        version_in_tag(text).ok_or_else(|| unreadable("Give three numbers, such as 1.11.3, or an image reference."))?
    };
    let name = version.to_string();
    if let Some(release) = Release::named(&name) {
        return Ok(ReadVersion { release, asked: None });
    }
    let older = |release: &Release| Version::parse(release.version()).is_ok_and(|known| known < version);
    let release = match (WITHDRAWN.iter().find(|row| row.0 == name), Releases::ALL.iter().rfind(older)) {
        (Some(&(_, release)), _) | (None, Some(release @ Release::LATEST)) => release,
        (None, None) => Release::OLDEST,
        (None, Some(before)) => return Err(unreadable(&format!("The last one before it is {before}."))),
    };
    Ok(ReadVersion { release, asked: Some(name) })
}

/// The three numbers that open a tag. What follows is a vendor's build, never a pre-release.
pub(crate) fn version_in_tag(tag: &str) -> Option<Version> {
    let tag = tag.trim_start_matches(['v', 'V']);
    Version::parse(tag.split(['-', '+', '_']).next()?).ok()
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
            _ if WITHDRAWN.iter().any(|row| row.0 == asked) => {
                (Code::ReleaseWithdrawn, "was withdrawn and has no official image")
            }
            Release::OLDEST => (Code::ReleaseOlderThanCatalog, "is older than any release that this tool knows"),
            _ => (Code::ReleaseNewerThanCatalog, "is newer than any release that this tool knows"),
        };
        let message =
            format!("CoreDNS {asked} {why}, so it was read as {release}. Check the release notes for what differs.");
        Some(Finding { release: Some(release), ..Finding::new(code, Severity::Warning, message) })
    }
}
