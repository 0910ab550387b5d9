//! Container image references: which release one holds, and which to use for a target.

use semver::Version;

use crate::version::version_in_tag;

/// The CoreDNS version that a reference holds, if it can be told.
pub(crate) fn version_inside(reference: &str) -> Option<Version> {
    version_in_tag(reference.split('@').next()?.rsplit('/').next()?.split_once(':')?.1)
}
