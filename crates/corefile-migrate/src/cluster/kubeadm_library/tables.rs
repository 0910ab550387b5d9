//! The Go library's own tables, as catalog/platforms/library.toml records them.

use std::ops::RangeInclusive;

use crate::release::{Release, Releases};

crate::catalog::platforms::library_tables!();

/// The library's release v1.0.`patch`, and the newest CoreDNS release that it knows.
pub(crate) struct LibraryRelease {
    pub patch: u8,
    pub newest: Release,
}

/// Something that the library holds true of a plugin, or of the options listed, in some releases.
pub(crate) struct Belief {
    pub plugin: &'static str,
    pub options: &'static [&'static str],
    pub releases: Releases,
    pub libraries: RangeInclusive<u8>,
}

pub(crate) struct DefaultCorefile {
    pub plugins: &'static [DefaultPlugin],
    pub libraries: RangeInclusive<u8>,
}

/// The patterns that a plugin's line and its options must match.
pub(crate) struct DefaultPlugin {
    pub line: &'static str,
    pub options: &'static [&'static str],
}
