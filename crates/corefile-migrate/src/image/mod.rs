//! Container image references: which release one holds, and which to use for a target.
//!
//! No registry is contacted: everything comes from the catalog.
//!
//! ```
//! let report = corefile_migrate::image::inspect("k8s.gcr.io/coredns:1.7.0", Some("1.8.0"))?;
//! assert_eq!(report.release.as_deref(), Some("1.7.0"));
//! assert_eq!(report.target.as_deref(), Some("registry.k8s.io/coredns/coredns:v1.8.0"));
//! # Ok::<(), corefile_migrate::Error>(())
//! ```

pub(crate) mod facts;
mod identity;
mod inspection;
mod official;
mod reference;
pub(crate) mod registry;
mod review;
mod target;
pub(crate) mod version;

pub(crate) use identity::{Image, Publisher, build_of};
pub use inspection::{ImageReport, inspect};
pub use official::{OfficialImage, OfficialImages, official};
pub(crate) use official::{Registry, availability, best_official};
pub(crate) use reference::{is_reference, version_in_tag};
pub(crate) use target::changes;
pub use target::is_container_change;
