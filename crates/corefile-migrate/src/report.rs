//! What `migrate` and `check` answer. The JSON form of these types is a stable interface.

use std::borrow::Cow;
use std::ops::Range;

use corefile_syntax::Edit;
use serde::Serialize;

use crate::release::{Release, Releases};

/// The value of every report's `schema` field.
pub const SCHEMA: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Report {
    pub schema: u32,
    /// What the document was recognised as.
    pub form: Form,
    /// Absent from a check, and when none was given for a document that holds no Corefile.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub from: Option<Release>,
    pub to: Release,
    /// About the output, on the target.
    pub verdict: Verdict,
    /// The whole migrated document. Absent from a check.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub output: Option<String>,
    /// Errors, then warnings, then notes; each group in the order of the document.
    pub findings: Vec<Finding>,
    /// When to apply the output. Null for a check, and when the verdict is `fails`.
    pub order: Option<Order>,
    /// Where the document starts as it was given.
    pub input_releases: Compatibility,
    /// Where the output starts. For a check, the same as `input_releases`.
    pub output_releases: Compatibility,
    /// The further files that the migration changed.
    pub files: Vec<ChangedFile>,
    /// Imports that no supplied file answers.
    pub missing_imports: Vec<MissingImport>,
    /// Every import of files, answered or not. A glob that some supplied file answers may match more on disk.
    #[serde(skip)]
    pub imports: Vec<MissingImport>,
    /// The edits that turn the document into `output`, in order.
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

/// What holds the document's first Corefile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Form {
    Corefile,
    ConfigMap,
    HelmValues,
    EksAddon,
    Kops,
    KubectlDescribe,
    /// In Terraform, or in a shell script.
    HereDocument,
    /// No Corefile was found.
    Other,
}

impl Form {
    /// For a label such as "Read as: ConfigMap".
    pub fn label(self) -> &'static str {
        match self {
            Self::Corefile => "Corefile",
            Self::ConfigMap => "ConfigMap",
            Self::HelmValues => "Helm values",
            Self::EksAddon => "EKS add-on values",
            Self::Kops => "kops cluster spec",
            Self::KubectlDescribe => "kubectl describe output",
            Self::HereDocument => "here-document",
            Self::Other => "no Corefile",
        }
    }
}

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

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Finding {
    /// Its code and its place in the pasted text: what `accept` and `skip` take.
    pub id: String,
    pub code: &'static str,
    pub severity: Severity,
    pub plugin: Option<Cow<'static, str>>,
    pub option: Option<Cow<'static, str>>,
    /// The release that brought the change.
    pub release: Option<Release>,
    /// The further file that it is in; null for the document itself.
    pub file: Option<String>,
    /// From 1, in the text as pasted. A finding about the whole document stands at line 1, column 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// Plain text, with names from the file between backticks.
    pub message: Cow<'static, str>,
    /// The upstream commit or page that shows it.
    pub link: Option<&'static str>,
    pub fix: Option<Fix>,
    /// Bytes of the pasted text. None when the finding is about the whole document.
    #[serde(skip)]
    pub span: Option<Range<usize>>,
}

impl Finding {
    /// A finding about no place in particular, with no fix.
    pub(crate) fn new(code: &'static str, severity: Severity, message: impl Into<Cow<'static, str>>) -> Self {
        Self { id: code.into(), ..Self::unplaced(code, severity, message) }
    }

    /// A finding whose id and position are still to be filled in.
    pub(crate) fn unplaced(code: &'static str, severity: Severity, message: impl Into<Cow<'static, str>>) -> Self {
        let (id, message) = (String::new(), message.into());
        let (plugin, option, release, file, link, fix, span) = Default::default();
        Self { id, code, severity, plugin, option, release, file, line: 1, column: 1, message, link, fix, span }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Fix {
    pub grade: Grade,
    pub applied: bool,
    /// The bytes of the pasted text that it changes, or would change.
    #[serde(skip)]
    pub spans: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// The same answers as before. Applied.
    Safe,
    /// Needed to start; tuning or diagnostics differ. Applied.
    Review,
    /// Would lose names, routes, access control or transport security. Applied only when accepted.
    Manual,
    /// Not needed to start: a new default, or a deprecation that still works.
    Optional,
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

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ChangedFile {
    pub name: String,
    pub output: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct MissingImport {
    /// The path or glob as written.
    pub pattern: String,
    /// The further file that imports it; null for the document itself.
    pub file: Option<String>,
}
