//! Whether a file starts, on one release or on all, and in which order to roll it out.

use serde::Serialize;

use crate::release::{Release, Releases};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing in the text stops the release.
    Starts,
    /// It depends on something unseen, which a finding names.
    Unknown,
    /// The release refuses it, and an error says where and why.
    Fails,
}

/// When to apply the output, relative to the change of image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Order {
    /// The file needs no change, and serves both releases.
    ImageOnly,
    /// The output also works on the source release.
    BeforeImage,
    /// Neither file works on both releases.
    WithImage,
    /// The output does not work on the source release, but the file as it is starts on the target.
    AfterImage,
}

impl Order {
    /// What to do, in one sentence.
    pub fn advice(self) -> &'static str {
        match self {
            Self::ImageOnly => "The Corefile needs no change: only the image changes.",
            Self::BeforeImage => {
                "Apply the new Corefile first, then change the image: the new file works on both releases."
            }
            Self::WithImage => "Change the image together with the Corefile: neither file works on both releases.",
            Self::AfterImage => {
                "Change the image first, then apply this Corefile: it does not work on the old release."
            }
        }
    }
}

/// The verdict on all releases at once. A release in neither set refuses the file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Compatibility {
    pub starts: Releases,
    pub unknown: Releases,
}

impl Compatibility {
    pub(crate) fn new(fails: Releases, unknown: Releases) -> Self {
        Self { starts: !(fails | unknown), unknown: unknown - fails }
    }

    pub fn fails(self) -> Releases {
        !(self.starts | self.unknown)
    }

    pub fn verdict(self, release: Release) -> Verdict {
        match (self.starts.contains(release), self.unknown.contains(release)) {
            (true, _) => Verdict::Starts,
            (_, true) => Verdict::Unknown,
            _ => Verdict::Fails,
        }
    }
}
