//! CoreDNS releases, and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub};

use serde::{Serialize, Serializer};

/// A tagged CoreDNS release. Later releases compare as greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct Release(u8);

/// A set of releases. In JSON it is a list of versions, oldest first.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "Array<string>"))]
pub struct Releases(u128);

struct Row {
    version: &'static str,
    date: &'static str,
    avoid: Option<(&'static str, Release)>,
}

include!(concat!(env!("OUT_DIR"), "/releases.rs"));

impl Release {
    pub const OLDEST: Self = Self(0);
    pub const LATEST: Self = Self(COUNT as u8 - 1);

    pub(crate) const fn at(index: u8) -> Self {
        Self(index)
    }

    /// The release with exactly this version. [`crate::read_version`] takes looser spellings.
    pub fn named(version: &str) -> Option<Self> {
        RELEASES.iter().position(|row| row.version == version).map(|index| Self(index as u8))
    }

    pub fn version(self) -> &'static str {
        self.row().version
    }

    /// The date of its tag, as `YYYY-MM-DD`.
    pub fn date(self) -> &'static str {
        self.row().date
    }

    /// Why nobody should move to this release, and the nearest good one.
    pub fn avoid(self) -> Option<(&'static str, Release)> {
        self.row().avoid
    }

    /// False if what is known of it was read from its source, and never held to runs of the release.
    pub fn was_run(self) -> bool {
        !NOT_RUN.contains(self)
    }

    pub(crate) fn next(self) -> Option<Self> {
        (self < Self::LATEST).then(|| Self(self.0 + 1))
    }

    fn row(self) -> &'static Row {
        &RELEASES[usize::from(self.0)]
    }
}

impl Releases {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << COUNT) - 1);

    pub(crate) const fn from_bits(bits: u128) -> Self {
        Self(bits)
    }

    /// `release` and every later one.
    pub fn since(release: Release) -> Self {
        !Self((1 << release.0) - 1)
    }

    /// Both ends are included.
    pub(crate) fn between(first: Release, last: Release) -> Self {
        Self::since(first) - last.next().map_or(Self::NONE, Self::since)
    }

    pub fn contains(self, release: Release) -> bool {
        // Shifting all 128 bits is a library call in wasm.
        let half = if release.0 < 64 { self.0 as u64 } else { (self.0 >> 64) as u64 };
        half >> (release.0 % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn first(self) -> Option<Release> {
        (!self.is_empty()).then(|| Release(self.0.trailing_zeros() as u8))
    }

    pub fn last(self) -> Option<Release> {
        self.0.checked_ilog2().map(|index| Release(index as u8))
    }

    /// Oldest first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Release> {
        (0..COUNT as u8).map(Release).filter(move |&release| self.contains(release))
    }

    /// The releases whose membership differs from that of the release before.
    pub(crate) fn changes(self) -> Self {
        Self((self.0 ^ (self.0 << 1)) & Self::ALL.0 & !1)
    }

    /// The release that put `at` into or out of the set: on the way from `from` if there is one, else the last before.
    pub(crate) fn change_near(self, at: Release, from: Option<Release>) -> Option<Release> {
        let later = Self::since(at) - at.into();
        let (before, after) = ((self.changes() - later).last(), (self.changes() & later).first());
        if from.is_some_and(|from| from > at) { after.or(before) } else { before.or(after) }
    }

    /// The unbroken runs of the set, each as its first and last release.
    pub fn runs(self) -> impl Iterator<Item = (Release, Release)> {
        let firsts = Self(self.0 & !(self.0 << 1));
        let lasts = Self(self.0 & !(self.0 >> 1));
        firsts.members().zip(lasts.members())
    }

    /// As `iter`, but it steps from member to member instead of trying every release.
    fn members(mut self) -> impl Iterator<Item = Release> {
        std::iter::from_fn(move || self.first().inspect(|&member| self = self - member.into()))
    }
}

impl From<Release> for Releases {
    fn from(release: Release) -> Self {
        Self(1 << release.0)
    }
}

impl BitOr for Releases {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Releases {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOrAssign for Releases {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAndAssign for Releases {
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

impl Sub for Releases {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Not for Releases {
    type Output = Self;
    fn not(self) -> Self {
        Self::ALL - self
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.version())
    }
}

/// For a sentence: `1.0.6 to 1.4.0, 1.8.4, 1.9.4 and later`.
impl fmt::Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NONE => return f.write_str("no release"),
            Self::ALL => return f.write_str("every release"),
            _ => {}
        }
        for (index, (first, last)) in self.runs().enumerate() {
            write!(f, "{}{first}", if index == 0 { "" } else { ", " })?;
            match last {
                Release::LATEST => f.write_str(" and later")?,
                _ if last != first => write!(f, " to {last}")?,
                _ => {}
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Release {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.version())
    }
}

impl Serialize for Releases {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.members())
    }
}
