//! Checks a CoreDNS Corefile against any release, and migrates it with the fewest edits.
//!
//! The crate does no I/O: callers pass text in and display the [`Report`].
//!
//! ```
//! use corefile_migrate::{Options, Verdict, check};
//!
//! let report = check(".:53 {\n", &Options::on("1.14.7"))?;
//! assert_eq!(report.verdict, Verdict::Fails);
//! # Ok::<(), corefile_migrate::Error>(())
//! ```

pub mod cluster;
mod document;
mod engine;
mod error;
pub mod image;
mod options;
mod release;
mod report;
mod version;

pub use corefile_syntax::Edit;
pub use document::*;
pub use error::Error;
pub use options::*;
pub use release::{Release, Releases};
pub use report::*;
pub use version::{ReadVersion, read_version};
